; RUN: %check-alone gpu

define void @kernel(i64 %n) "omp-spirv-kernel" {
  ; An array of constant length is an ordinary local, and much faster as one.
  ; CHECK: %fixed = alloca i32, i64 4
  %fixed = alloca i32, i64 4
  ; CHECK: [[ROOM:%.*]] = call {{.*}}@__omp_spirv_stack_push(
  %variable = alloca i32, i64 %n
  ; CHECK: @use(ptr %fixed, ptr [[ROOM]])
  ; CHECK-NEXT: @__omp_spirv_stack_restore(
  call void (...) @use(ptr %fixed, ptr %variable)
  ret void
}

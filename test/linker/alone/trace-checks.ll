; RUN: env LINK_OPTION=--sanitize %check-alone cpu

declare void @__omp_spirv_check(ptr, i64, i32, i32, i32, i32, i64, i64, i64, i64)

define void @kernel(ptr %mapped, i64 %index) "omp-spirv-kernel" {
  %own = alloca [4 x i32]
  ; This one is inside its local, and goes.
  ; CHECK-NOT: i32 101,
  %last = getelementptr i32, ptr %own, i64 3
  call void @__omp_spirv_check(ptr %last, i64 4, i32 101, i32 2, i32 0, i32 0, i64 0, i64 0, i64 0, i64 0)
  ; CHECK: @__omp_spirv_outside({{.*}}, i64 4, i32 102, {{.*}}, i64 16)
  %some = getelementptr i32, ptr %own, i64 %index
  call void @__omp_spirv_check(ptr %some, i64 4, i32 102, i32 2, i32 0, i32 0, i64 0, i64 0, i64 0, i64 0)
  ; Nothing is known of this pointer, so its check is left for the table.
  ; CHECK: @__omp_spirv_check(ptr %mapped, i64 4, i32 103, i32 0,
  call void @__omp_spirv_check(ptr %mapped, i64 4, i32 103, i32 0, i32 0, i32 0, i64 0, i64 0, i64 0, i64 0)
  ret void
}

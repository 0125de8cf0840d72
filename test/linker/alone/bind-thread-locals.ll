; RUN: %check-alone gpu

; CHECK: [[STATE:%.*]] = alloca [16 x i8]
define void @kernel() "omp-spirv-kernel" {
  ; CHECK: call {{.*}}@helper(ptr [[STATE]])
  call void @helper()
  ; Each thread of a region has a state of its own, so the fork must not pass this one on.
  ; CHECK-NEXT: call void @region()
  call void @region()
  ret void
}
define internal void @helper() {
  %state = call ptr @__omp_spirv_thread_local(i32 0, i64 16)
  store i32 1, ptr %state
  ret void
}
; CHECK: define internal void @region()
; CHECK-NEXT: alloca [16 x i8]
define internal void @region() "omp-spirv-region" {
  call void @helper()
  ret void
}

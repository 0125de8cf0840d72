; RUN: %check-alone gpu

define void @kernel(ptr %out) "omp-spirv-kernel" {
  ; This callee cannot fail, so nothing is tested after it.
  ; CHECK: call void @safe()
  ; CHECK-NEXT: store i32 1,
  call void @safe()
  store i32 1, ptr %out
  ; CHECK-NEXT: call {{.*}}@fails(
  ; CHECK: br i1
  ; CHECK: store i32 2,
  call void @fails()
  store i32 2, ptr %out
  ret void
}
define internal void @safe() {
  ret void
}
define internal void @fails() {
  call void @__omp_spirv_stop()
  unreachable
}

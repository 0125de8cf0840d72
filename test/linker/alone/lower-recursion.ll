; RUN: %check-alone gpu

define void @kernel() "omp-spirv-kernel" {
  call void @leaf()
  call void @recursive()
  ret void
}
; Reached twice, and from inside the cycle, but no part of it: it needs no frame.
; CHECK-LABEL: define internal void @leaf(
; CHECK-NEXT: store volatile
; CHECK-NEXT: ret void
define internal void @leaf() {
  store volatile i32 1, ptr null
  ret void
}
; CHECK-LABEL: define internal void @recursive(
; CHECK: call {{.*}}@recursive.recursion(
; CHECK: define {{.*}}@recursive.recursion(
; CHECK: call void @leaf()
define internal void @recursive() {
  call void @leaf()
  call void @recursive()
  ret void
}

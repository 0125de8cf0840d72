; RUN: %check-alone gpu

define void @kernel() "omp-spirv-kernel" {
  ; The region waits too, but inlining it would undo the fork.
  ; CHECK: call void @region()
  call void @region()
  ret void
}
; CHECK: define internal void @region()
define internal void @region() "omp-spirv-region" {
  ; CHECK-NEXT: call void @__omp_spirv_barrier()
  call void @waits()
  ; A function that does not wait can stay a function, even if one that waits calls it.
  ; CHECK-NEXT: call void @works()
  ret void
}
define internal void @waits() {
  call void @__omp_spirv_barrier()
  call void @works()
  ret void
}
define internal void @works() {
  ret void
}

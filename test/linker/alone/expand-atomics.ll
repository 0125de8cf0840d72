; RUN: %check-alone gpu

define void @kernel(ptr %p) "omp-spirv-kernel" {
  ; A relaxed update of a whole word needs neither a loop nor a fence, and a plain store no atomic.
  ; CHECK: define
  ; CHECK-NEXT: atomicrmw add ptr %p, i32 1 monotonic
  ; CHECK-NEXT: store i16 2, ptr %p
  atomicrmw add ptr %p, i32 1 monotonic
  store i16 2, ptr %p
  ; CHECK-NEXT: fence seq_cst
  ; CHECK: cmpxchg ptr %{{.*}}, i32
  ; CHECK: fence seq_cst
  atomicrmw add ptr %p, i16 1 seq_cst
  ret void
}

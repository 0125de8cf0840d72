; RUN: %check-alone gpu

define void @kernel(ptr %p) "omp-spirv-kernel" {
  ; CHECK: [[FIELD:%.*]] = load i32, ptr
  %struct = load { i32, i1 }, ptr %p
  %field = extractvalue { i32, i1 } %struct, 0
  ; A swap gives the same type, but is one operation. A vector is no aggregate.
  ; CHECK-NEXT: %swap = cmpxchg ptr %p, i32 0, i32 [[FIELD]]
  ; CHECK-NEXT: %old = extractvalue { i32, i1 } %swap, 0
  ; CHECK-NEXT: %vector = load <2 x i32>
  %swap = cmpxchg ptr %p, i32 0, i32 %field monotonic monotonic
  %old = extractvalue { i32, i1 } %swap, 0
  %vector = load <2 x i32>, ptr %p
  ret void
}

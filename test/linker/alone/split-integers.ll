; RUN: %check-alone gpu

define void @kernel(ptr %p, i1 %flag) "omp-spirv-kernel" {
  ; Three bytes are written, and not the fourth.
  ; CHECK: store i16 1,
  ; CHECK: store i8 0,
  store i24 1, ptr %p
  ; SPIR-V has this width, and logic on booleans. It only lacks their arithmetic.
  ; CHECK-NEXT: store i16 2, ptr %p
  ; CHECK-NEXT: %logic = xor i1 %flag, true
  ; CHECK: add i8
  store i16 2, ptr %p
  %logic = xor i1 %flag, true
  %arithmetic = add i1 %flag, true
  ret void
}

; RUN: %check-alone gpu

define void @kernel(i65 %wide, i64 %word) "omp-spirv-kernel" {
  ; CHECK: call {{.*}}@__omp_spirv_float_from_words(
  %a = uitofp i65 %wide to float
  ; SPIR-V converts and divides one word itself, and a later pass splits a product.
  ; CHECK: %b = uitofp i64 %word to float
  ; CHECK-NEXT: %c = udiv i64 7, %word
  ; CHECK-NEXT: %d = mul i65 %wide, %wide
  %b = uitofp i64 %word to float
  %c = udiv i64 7, %word
  %d = mul i65 %wide, %wide
  ret void
}

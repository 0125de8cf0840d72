; RUN: %check-alone program

define void @f(x86_fp80 %x, fp128 %quad) {
  ; CHECK: call {{.*}}@__omp_spirv_x87_add(
  %sum = fadd x86_fp80 %x, %x
  ; Another format would get wrong bits from the same call.
  ; CHECK: %other = fadd fp128
  %other = fadd fp128 %quad, %quad
  ; The runtime converts to 64 bits only, and this must be refused rather than cut short.
  ; CHECK-NEXT: %wide = fptosi x86_fp80 %x to i128
  %wide = fptosi x86_fp80 %x to i128
  ret void
}

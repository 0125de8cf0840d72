; RUN: %check-alone gpu

define void @kernel(float %x, double %y) "omp-spirv-kernel" {
  ; CHECK: call {{.*}}native_sin
  %allowed = call afn float @llvm.sin.f32(float %x)
  ; No flag allows it.
  ; CHECK-NEXT: %exact = call float @llvm.sin.f32
  %exact = call float @llvm.sin.f32(float %x)
  ; A GPU's quick instructions have a float's precision.
  ; CHECK-NEXT: %wide = call afn double @llvm.sin.f64
  %wide = call afn double @llvm.sin.f64(double %y)
  ; This may be approximate, but may not go through a reciprocal.
  ; CHECK-NEXT: %quotient = fdiv afn float
  %quotient = fdiv afn float 3.0, %x
  ; Both operations must allow their fusion.
  ; CHECK: %sum = fadd contract float %product
  %product = fmul float %x, %x
  %sum = fadd contract float %product, %x
  call void (...) @use(float %allowed, float %exact, double %wide, float %quotient, float %sum)
  ret void
}

; RUN: %check-alone gpu

define void @kernel(double %y, <2 x float> %x, i32 %n) "omp-spirv-kernel" {
  ; CHECK: %[[SQUARE:.*]] = fmul double %y, %y
  ; CHECK: %[[CUBE:.*]] = fmul double %{{.*}}, %[[SQUARE]]
  ; CHECK: fdiv double 1.000000e+00, %[[CUBE]]
  %known = call double @llvm.powi.f64.i32(double %y, i32 -3)
  ; CHECK: phi <2 x float> [ %x,
  ; CHECK: fdiv <2 x float>
  %unknown = call <2 x float> @llvm.powi.v2f32.i32(<2 x float> %x, i32 %n)
  ; Its exponent need not be whole.
  ; CHECK: %real = call double @llvm.pow.f64
  %real = call double @llvm.pow.f64(double %y, double 3.0)
  call void (...) @use(double %known, <2 x float> %unknown, double %real)
  ret void
}

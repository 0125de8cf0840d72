; RUN: %check-alone cpu

declare <2 x float> @_Z18__spirv_ocl_tgammaDv2_f(<2 x float>)

define void @kernel(<2 x float> %x) "omp-spirv-kernel" {
  ; CHECK: call spir_func <2 x float> @__omp_spirv_exp_float2(
  %own = call <2 x float> @llvm.exp.v2f32(<2 x float> %x)
  ; Its result is exact, so every form of the driver's gives the same.
  ; CHECK-NEXT: %exact = call <2 x float> @llvm.floor.v2f32
  %exact = call <2 x float> @llvm.floor.v2f32(<2 x float> %x)
  ; We have none, and the driver's vector form could round differently.
  ; CHECK-COUNT-2: call spir_func float @_Z18__spirv_ocl_tgammaf(
  %lanes = call <2 x float> @_Z18__spirv_ocl_tgammaDv2_f(<2 x float> %x)
  call void (...) @use(<2 x float> %own, <2 x float> %exact, <2 x float> %lanes)
  ret void
}

; RUN: %check-alone gpu

define void @kernel(float %x, <2 x i32> %pair) "omp-spirv-kernel" {
  ; CHECK: call {{.*}}__spirv_ocl_fma
  %fused = call float @llvm.fmuladd.f32(float %x, float %x, float %x)
  ; Written as two operations, it must round twice.
  ; CHECK-NEXT: %product = fmul float %x, %x
  ; CHECK-NEXT: %sum = fadd float %product, %x
  %product = fmul float %x, %x
  %sum = fadd float %product, %x
  ; This cast keeps its lanes, which every driver can do. The next regroups them.
  ; CHECK-NEXT: %same = bitcast <2 x i32> %pair to <2 x float>
  ; CHECK-NEXT: extractelement <2 x i32> %pair
  %same = bitcast <2 x i32> %pair to <2 x float>
  %regrouped = bitcast <2 x i32> %pair to i64
  ; Only the second must stay within the integer's range.
  ; CHECK: %plain = fptosi float %x to i32
  ; CHECK: select i1 %{{.*}}, i32 2147483647
  %plain = fptosi float %x to i32
  %saturated = call i32 @llvm.fptosi.sat.i32.f32(float %x)
  ret void
}

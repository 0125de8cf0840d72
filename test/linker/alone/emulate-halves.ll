; RUN: %check-alone cpu

define void @kernel(ptr %p, i1 %first, float %x) "omp-spirv-kernel" {
  ; What only moves a half needs no conversion.
  ; CHECK: %loaded = load <2 x i16>, ptr %p
  ; CHECK-NEXT: %chosen = select i1 %first, <2 x i16> %loaded, <2 x i16> splat (i16 15360)
  ; CHECK-NEXT: store <2 x i16> %chosen
  %loaded = load <2 x half>, ptr %p
  %chosen = select i1 %first, <2 x half> %loaded, <2 x half> splat (half 1.0)
  store <2 x half> %chosen, ptr %p
  ; CHECK-NEXT: %other = fadd float %x, %x
  %other = fadd float %x, %x
  ; CHECK: fcmp olt <2 x float>
  %less = fcmp olt <2 x half> %loaded, %chosen
  call void (...) @use(float %other, <2 x i1> %less)
  ret void
}

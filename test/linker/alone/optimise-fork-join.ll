; RUN: %check-alone gpu

define void @kernel(ptr %out, float %x) "omp-spirv-kernel" {
  ; The fork stays, though it is the region's only call.
  ; CHECK: call void @region(
  call void @region(ptr %out, float %x)
  ret void
}
define internal void @region(ptr %out, float %x) noinline "omp-spirv-region" {
  ; The helper is inlined. Adding 3 at once would round differently.
  ; CHECK: [[FIRST:%.*]] = fadd float %x, 1.0
  ; CHECK-NEXT: fadd float [[FIRST]], 2.0
  %first = call float @add(float %x, float 1.0)
  %second = call float @add(float %first, float 2.0)
  store float %second, ptr %out
  ret void
}
define internal float @add(float %a, float %b) {
  %sum = fadd float %a, %b
  ret float %sum
}

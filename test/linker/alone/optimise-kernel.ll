; RUN: %check-alone cpu
; RUN: %check-alone gpu

define void @kernel(ptr %out, float %x) "omp-spirv-kernel" {
  ; CHECK: fadd reassoc nsz float %x, 3.0
  %a = fadd reassoc nsz float %x, 1.0
  %free = fadd reassoc nsz float %a, 2.0
  store volatile float %free, ptr %out
  ; Without leave to reorder, a sum rounds after each step. And both volatile stores happen.
  ; CHECK-NEXT: store volatile
  ; CHECK-NEXT: %b = fadd float %x, 4.0
  ; CHECK-NEXT: %ordered = fadd float %b, 5.0
  ; CHECK-NEXT: store volatile
  %b = fadd float %x, 4.0
  %ordered = fadd float %b, 5.0
  store volatile float %ordered, ptr %out
  ret void
}

; RUN: %check-alone program

define void @f(float %single, half %half) {
  ; CHECK: call {{.*}}float @frexpf(float %single, ptr
  call { float, i32 } @llvm.frexp.f32.i32(float %single)
  ; The runtime has no function for this type, and `frexp` would read it as a double.
  ; CHECK: call { half, i32 } @llvm.frexp.f16.i32(
  call { half, i32 } @llvm.frexp.f16.i32(half %half)
  ret void
}

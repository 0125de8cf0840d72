; RUN: %check-alone program

define void @f() {
  call double @sin(double 1.0)
  call float @cos(float 1.0)
  call double @tan(double 1.0)
  ret void
}
; CHECK: define internal double @sin(
; CHECK: @llvm.sin.f64(
declare double @sin(double)
; With this type it is not libm's function.
; CHECK: declare float @cos(float)
declare float @cos(float)
; The program's own function stays.
; CHECK: define double @tan(
; CHECK-NEXT: ret double %x
define double @tan(double %x) {
  ret double %x
}

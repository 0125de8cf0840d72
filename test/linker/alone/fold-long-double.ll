; RUN: %check-alone program

declare x86_fp80 @logl(x86_fp80)
declare x86_fp80 @powl(x86_fp80, x86_fp80)
define void @f(x86_fp80 %x) {
  ; The logarithm of 1 is 0.
  ; CHECK: @use(x86_fp80 0xK00000000000000000000)
  %known = call x86_fp80 @logl(x86_fp80 0xK3FFF8000000000000000)
  call void (...) @use(x86_fp80 %known)
  ; Only the first argument is a constant.
  ; CHECK-NEXT: %unknown = call x86_fp80 @powl(
  ; CHECK-NEXT: @use(x86_fp80 %unknown)
  %unknown = call x86_fp80 @powl(x86_fp80 0xK40008000000000000000, x86_fp80 %x)
  call void (...) @use(x86_fp80 %unknown)
  ret void
}

; RUN: %check-alone program

define void @f() {
  ; CHECK: define
  ; CHECK-NEXT: fence acq_rel
  call void asm sideeffect "# a landmark", "~{memory}"()
  ; An instruction follows the comment, and dropping it would change the program.
  ; CHECK-NEXT: call void asm sideeffect "# a landmark\0Anop"
  call void asm sideeffect "# a landmark\0Anop", "~{memory}"()
  ret void
}

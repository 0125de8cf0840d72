; RUN: env LINK_OPTION=--sanitize %check-alone program

; CHECK-LABEL: define {{.*}}@accesses
define void @accesses(ptr %p) {
  ; An adapter's own access has no mark.
  ; CHECK-NEXT: store i16 1,
  store i16 1, ptr %p
  ; CHECK: @__omp_spirv_check(ptr %p, i64 4, i32 {{[0-9]+}}, i32 0,
  ; CHECK-NEXT: load i32
  %value = load i32, ptr %p, !omp_spirv.site !0
  ; Setting a bit-field counts as a write alone.
  ; CHECK: @__omp_spirv_check(ptr %p, i64 1, i32 {{[0-9]+}}, i32 2,
  ; CHECK-NEXT: load i8
  %old = load i8, ptr %p, !omp_spirv.site !0
  %others = and i8 %old, 7
  %new = or i8 %others, 16
  store i8 %new, ptr %p
  ret void
}
!0 = !{!"x.c:1:2\0Aaccesses\0Ap"}

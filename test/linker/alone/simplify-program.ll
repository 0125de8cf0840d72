; RUN: %check-alone program

define void @f(ptr %flag) {
  ; CHECK: define
  ; CHECK-NEXT: %a = load i32
  %a = load i32, ptr %flag
  %b = load i32, ptr %flag
  ; Another thread may write between two volatile reads.
  ; CHECK-NEXT: %c = load volatile i32
  ; CHECK-NEXT: %d = load volatile i32
  ; CHECK-NEXT: @use(i32 %a, i32 %a, i32 %c, i32 %d)
  %c = load volatile i32, ptr %flag
  %d = load volatile i32, ptr %flag
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

; RUN: %check-alone program

declare void @variadic(i32, ...)
declare void @fixed(i32, i32)
define void @f() {
  ; The named argument stays an argument, at its own width.
  ; CHECK: [[SLOTS:%.*]] = alloca [8 x i8]
  ; CHECK: store i64 2,
  ; CHECK-NEXT: call void @variadic(i32 1, ptr [[SLOTS]])
  call void (i32, ...) @variadic(i32 1, i32 2)
  ; CHECK-NEXT: call void @fixed(i32 1, i32 2)
  call void @fixed(i32 1, i32 2)
  ret void
}

; RUN: %check-alone program

define void @f(ptr %p, i8 %x) {
  %swap = cmpxchg ptr %p, i8 0, i8 %x monotonic monotonic
  %swapped = extractvalue { i8, i1 } %swap, 1
  ; CHECK: zext i1 %swapped to i32
  %result = sext i1 %swapped to i32
  ; The old value is a signed number, and no outcome.
  ; CHECK: sext i8 %old to i32
  %old = extractvalue { i8, i1 } %swap, 0
  %number = sext i8 %old to i32
  ; Nor is this flag a comparison's.
  ; CHECK: sext i1 %overflowed to i32
  %sum = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 1)
  %overflowed = extractvalue { i8, i1 } %sum, 1
  %mask = sext i1 %overflowed to i32
  ret void
}

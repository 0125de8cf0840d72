; RUN: %check-alone program

@allocated = internal global i32 undef
@static = internal global i32 0
@visible = global i32 undef
define void @f() {
  ; CHECK: [[LOCAL:%.*]] = alloca i32
  ; CHECK: store i32 1, ptr [[LOCAL]]
  store i32 1, ptr @allocated
  ; One must keep its value from call to call, and other files can see the other.
  ; CHECK-NEXT: store i32 2, ptr @static
  ; CHECK-NEXT: store i32 3, ptr @visible
  store i32 2, ptr @static
  store i32 3, ptr @visible
  ret void
}

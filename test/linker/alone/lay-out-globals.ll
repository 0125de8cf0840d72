; RUN: %check-alone program

; Another library's copy may take this variable's place, so kernels read its address from a cell.
@exported = global i32 1
; A constant is the same in every library, and no other library sees an internal variable.
@table = constant i32 2
@own = internal global i32 3
define void @f() {
  call void (...) @use(ptr @exported, ptr @table, ptr @own)
  ret void
}
; CHECK-NOT: .address
; CHECK: @exported.address = internal constant ptr @exported
; CHECK-NOT: .address

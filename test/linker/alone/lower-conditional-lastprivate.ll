; RUN: %check-alone program

@pl_cond_x = global i32 0
@"_pl_cond_x$iv" = global i32 0
@_gomp_critical_user_pl_cond_x = global i32 0
@pl_cond_mine = global i32 0
@_gomp_critical_user_mine = global i32 0
declare void @__kmpc_critical(ptr, i32, ptr)

define void @f() {
  ; CHECK: define
  ; CHECK-NOT: __kmpc_critical
  ; CHECK: store i32 1, ptr %
  call void @__kmpc_critical(ptr null, i32 0, ptr @_gomp_critical_user_pl_cond_x)
  store i32 1, ptr @pl_cond_x
  ; The user's own critical section, and a variable that is only named like clang's.
  ; CHECK-NEXT: @__kmpc_critical({{.*}}@_gomp_critical_user_mine)
  ; CHECK-NEXT: store i32 2, ptr @pl_cond_mine
  call void @__kmpc_critical(ptr null, i32 0, ptr @_gomp_critical_user_mine)
  store i32 2, ptr @pl_cond_mine
  ret void
}

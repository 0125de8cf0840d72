; RUN: %check-alone gpu

@counter = global i32 0
; The kernel gains one parameter, for the buffer of globals.
; CHECK: define void @omp_spirv_kernel(i64 %argument, i64 [[GLOBALS:%[0-9]+]])
define void @kernel(i64 %argument) "omp-spirv-kernel" {
  ; CHECK: call {{.*}}@counts(i64 [[GLOBALS]])
  call void @counts()
  ; A function that reaches no global needs no address.
  ; CHECK-NEXT: call void @plain()
  call void @plain()
  ret void
}
define internal void @counts() {
  store i32 1, ptr @counter
  call void @plain()
  ret void
}
define internal void @plain() {
  ret void
}

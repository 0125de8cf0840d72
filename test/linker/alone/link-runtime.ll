; RUN: %check-alone program

declare i32 @strcmp(ptr, ptr)
define i32 @f(ptr %text) {
  call i64 @strlen(ptr %text)
  %order = call i32 @strcmp(ptr %text, ptr %text)
  ret i32 %order
}
; CHECK-DAG: define internal {{.*}}@strcmp(
; The runtime has this function too, but the program's own wins.
; CHECK-DAG: define internal i64 @strlen(ptr %mine)
define i64 @strlen(ptr %mine) {
  ret i64 42
}

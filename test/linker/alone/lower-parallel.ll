; RUN: %check-alone program

; An ordinary kernel's code runs once a team, so it must not be forked.
; CHECK: define void @ordinary(
; CHECK-NEXT: store i32 1, ptr %out
; CHECK-NEXT: ret void
define void @ordinary(ptr %out) "omp-spirv-kernel" {
  store i32 1, ptr %out
  ret void
}
; All the threads of a bare kernel run it from its first line.
; CHECK: define {{.*}}@bare(
; CHECK: call {{.*}}@bare.region(
define void @bare(ptr %out) "omp-spirv-kernel" "omp-spirv-bare"="1" {
  store i32 1, ptr %out
  ret void
}

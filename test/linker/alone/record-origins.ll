; RUN: %check-alone program

declare void @elsewhere()
define void @caller() {
  ; CHECK: call void @elsewhere(), !omp_spirv.origin ![[ORIGIN:[0-9]+]]
  call void @elsewhere()
  ; A function with a body is never refused, so its calls need no note.
  ; CHECK-NEXT: call void @here(){{$}}
  call void @here()
  ret void
}
define void @here() {
  ret void
}
; CHECK: ![[ORIGIN]] = !{!"caller"}

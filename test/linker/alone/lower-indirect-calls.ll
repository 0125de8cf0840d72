; RUN: %check-alone program

define void @f(ptr %pointer) {
  call void (...) @use(ptr @taken, ptr @other_type)
  ; CHECK: call {{.*}}@dispatch(i64 %{{.*}}, i32 1)
  call void %pointer(i32 1)
  ; CHECK-NEXT: call void @only_called(i32 2)
  call void @only_called(i32 2)
  ret void
}
define void @taken(i32 %x) { ret void }
; The pointer can lead to neither of these, and a kernel would pay for each that it might call.
define void @only_called(i32 %x) { ret void }
define void @other_type(i64 %x) { ret void }

; CHECK: define {{.*}}@dispatch(
; CHECK: switch {{.*}} [{{$}}
; CHECK-NEXT: i64 {{.*}}, label
; CHECK-NEXT: ]
; CHECK: call {{.*}}@taken(

; RUN: %check-alone program

%item = type { i32, ptr, ptr }
@llvm.global_ctors = appending global [3 x %item] [
  %item { i32 200, ptr @second, ptr null },
  %item { i32 200, ptr @first, ptr null },
  %item { i32 100, ptr @urgent, ptr null }]
declare void @first()
declare void @second()
declare void @urgent()

; Constructors of one priority keep the order of the list. Nothing is destroyed, so there is no
; second kernel to launch.
; CHECK: define
; CHECK: call {{.*}}@urgent()
; CHECK-NEXT: call {{.*}}@second()
; CHECK-NEXT: call {{.*}}@first()
; CHECK-NOT: define

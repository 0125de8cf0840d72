; RUN: %check-alone cpu

define void @kernel(ptr %a, i32 %width, i32 %height, i32 %depth, i32 %n) "omp-spirv-kernel" {
entry:
  ; Short rows keep the flat loop.
  ; CHECK: icmp {{u[gl]t}} i32 %width, 3{{[12]}}
  ; CHECK: row:
  ; CHECK: udiv i32 %{{.*}}, %width
  ; CHECK: loop:
  ; CHECK-NOT: %width
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %quotient = udiv i32 %i, %width
  store volatile i32 %quotient, ptr %a
  ; This one does not count in ones.
  ; CHECK: urem i32 %{{.*}}, %height
  %thrice = mul i32 %i, 3
  %apart = urem i32 %thrice, %height
  store volatile i32 %apart, ptr %a
  %flag = load volatile i32, ptr %a
  %skips = icmp eq i32 %flag, 0
  br i1 %skips, label %latch, label %sometimes
sometimes:
  ; The branch may keep a divisor of 0 away.
  ; CHECK: sometimes:
  ; CHECK-NEXT: urem i32 %{{.*}}, %depth
  %guarded = urem i32 %i, %depth
  store volatile i32 %guarded, ptr %a
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

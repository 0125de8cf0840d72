; RUN: %check-alone gpu

; Lanes that skip the first use only go on to their end, and all meet again after a loop of their own
; lengths. Neither needs a vote. test/hip/warps.hip has lanes that do.
; CHECK-LABEL: define {{.*}}@omp_spirv_kernel
; CHECK-NOT: call {{.*}}lanes
; CHECK: store volatile i32 -1, ptr %out
define void @kernel(ptr %out, i32 %count) "omp-spirv-kernel" {
entry:
  %thread = call i32 @__omp_spirv_thread_number()
  %isUsed = icmp ult i32 %thread, %count
  br i1 %isUsed, label %loop, label %end
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %round, ptr %out
  %next = add i32 %round, 1
  %goesOn = icmp ult i32 %next, %thread
  br i1 %goesOn, label %loop, label %use
use:
  %mask = call i32 @__omp_spirv_active_lanes()
  store volatile i32 %mask, ptr %out
  br label %end
end:
  ret void
}
declare i32 @__omp_spirv_active_lanes()
declare i32 @__omp_spirv_thread_number()

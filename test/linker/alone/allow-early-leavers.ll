; RUN: %check-alone gpu

define void @kernel(i32 %count) "omp-spirv-kernel" "omp-spirv-bare"="1" {
  call void @even(i32 %count)
  call void @uneven(i32 %count)
  ret void
}

; All threads of a team take the first branch alike, and the second's paths meet before the barrier.
; CHECK-LABEL: define {{.*}}@even
; CHECK-NOT: part_ways
define void @even(i32 %count) "omp-spirv-region" {
  call void @__omp_spirv_region_size(i32 0, i32 0)
  %team = call i32 @__omp_spirv_team_number()
  %thread = call i32 @__omp_spirv_thread_number()
  %isUsed = icmp ult i32 %team, %count
  br i1 %isUsed, label %used, label %end
used:
  %isFirst = icmp eq i32 %thread, 0
  br i1 %isFirst, label %first, label %meet
first:
  br label %meet
meet:
  call void @__omp_spirv_barrier()
  br label %end
end:
  ret void
}

; CHECK-LABEL: define {{.*}}@uneven
; CHECK: call {{.*}}@__omp_spirv_part_ways
define void @uneven(i32 %count) "omp-spirv-region" {
  call void @__omp_spirv_region_size(i32 0, i32 0)
  %thread = call i32 @__omp_spirv_thread_number()
  %isUsed = icmp ult i32 %thread, %count
  br i1 %isUsed, label %meet, label %end
meet:
  call void @__omp_spirv_barrier()
  br label %end
end:
  ret void
}
declare i32 @__omp_spirv_thread_number()

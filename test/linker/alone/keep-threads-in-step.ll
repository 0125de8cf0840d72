; RUN: %check-alone gpu plan-regions,mark-independent-loops
; CHECK: call spir_func void @__omp_spirv_barrier

; With an iteration peeled off, a thread has fewer left than the loop's size promises.
; RUN: sed 's/!"no-hint"/!"llvm.loop.peeled.count"/' %s | cat %prelude - | %spirv-link - --shape=gpu \
; RUN:   --run-pass=plan-regions,mark-independent-loops,keep-threads-in-step | \
; RUN:   FileCheck %s --check-prefix=PEELED --implicit-check-not='call spir_func void @__omp_spirv_barrier'
; PEELED: !"omp-spirv-overlapped"
define void @kernel(ptr %a, i64 %count) "omp-spirv-kernel" "omp-spirv-free-geometry"="1" {
  call void @region(ptr %a, i64 %count)
  %counters = call i64 @__omp_spirv_launch_field(i32 11)
  ret void
}
define internal void @region(ptr %a, i64 %count) "omp-spirv-region" "omp-spirv-anonymous" "omp-spirv-combined" {
start:
  call void @__omp_spirv_region_size(i32 0, i32 0)
  call void @__omp_spirv_loop_size(i64 %count)
  br label %loop
loop:
  %i = phi i64 [ 1, %start ], [ %next, %loop ]
  %element = getelementptr i64, ptr %a, i64 %i
  %old = load i64, ptr %element
  %new = add i64 %old, 1
  store i64 %new, ptr %element
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %count
  br i1 %ends, label %end, label %loop, !llvm.loop !0
end:
  ret void
}
declare void @__omp_spirv_loop_size(i64) memory(inaccessiblemem: readwrite)
!0 = distinct !{!0, !1, !2}
!1 = !{!"omp-spirv-shared-out", i32 1}
!2 = !{!"no-hint", i32 1}

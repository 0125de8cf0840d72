; RUN: %check-alone cpu

define void @kernel(ptr %out, i32 %threads) "omp-spirv-kernel" {
  call void @all(ptr %out)
  call void @maybe_one(ptr %out, i32 %threads)
  ret void
}
define internal void @all(ptr %out) "omp-spirv-region" "omp-spirv-anonymous" {
  call void @__omp_spirv_region_size(i32 0, i32 0)
  br label %loop
loop:
  ; CHECK: store i32 1, ptr %out, align 4, !llvm.access.group
  store i32 1, ptr %out
  %more = call i1 @again()
  br i1 %more, label %loop, label %end, !llvm.loop !0
end:
  ret void
}
; The number of threads may turn out to be 1, and then an iteration may use an earlier one's result.
define internal void @maybe_one(ptr %out, i32 %threads) "omp-spirv-region" "omp-spirv-anonymous" {
  call void @__omp_spirv_region_size(i32 0, i32 %threads)
  br label %loop
loop:
  ; CHECK: store i32 2, ptr %out, align 4{{$}}
  store i32 2, ptr %out
  %more = call i1 @again()
  br i1 %more, label %loop, label %end, !llvm.loop !1
end:
  ret void
}
!0 = distinct !{!0, !{!"omp-spirv-shared-out", i32 1}}
!1 = distinct !{!1, !{!"omp-spirv-shared-out", i32 1}}

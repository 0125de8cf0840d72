; RUN: %check-alone gpu plan-regions
; RUN: sed 's/region_size(i32 0, i32 0)/region_size(i32 0, i32 1)/' %prelude %s \
; RUN:   | %spirv-link - --run-pass=plan-regions,order-collapsed-loops --shape=gpu \
; RUN:   | FileCheck %s --check-prefix=ONE-THREAD

define void @kernel(ptr %array) "omp-spirv-kernel" {
  call void @region(ptr %array)
  ret void
}
; The outer counter walks through memory in small steps, so it should vary fastest.
; CHECK: [[OUTER:%.*]] = urem i64 %n, 10
; CHECK: getelementptr [1000 x float], ptr %array, i64 %{{.*}}, i64 [[OUTER]]
; With `num_threads(1)` the program may count on the order that it wrote.
; ONE-THREAD: [[OUTER:%.*]] = udiv i64 %n, 20
; ONE-THREAD: getelementptr [1000 x float], ptr %array, i64 %{{.*}}, i64 [[OUTER]]
define internal void @region(ptr %array) "omp-spirv-region" "omp-spirv-anonymous" {
entry:
  call void @__omp_spirv_region_size(i32 0, i32 0)
  br label %loop
loop:
  %n = phi i64 [ 0, %entry ], [ %next, %loop ]
  %outer = call i64 @__omp_spirv_loop_index(i64 %n, i32 0, i64 10, i64 20, i64 1, i64 1, i64 1)
  %inner = call i64 @__omp_spirv_loop_index(i64 %n, i32 1, i64 10, i64 20, i64 1, i64 1, i64 1)
  %element = getelementptr [1000 x float], ptr %array, i64 %inner, i64 %outer
  store float 0.0, ptr %element
  %next = add i64 %n, 1
  %more = icmp ult i64 %next, 200
  br i1 %more, label %loop, label %end
end:
  ret void
}

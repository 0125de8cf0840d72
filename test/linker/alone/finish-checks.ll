; RUN: env LINK_OPTION=--sanitize %check-alone cpu

declare void @__omp_spirv_check(ptr, i64, i32, i32, i32, i32, i64, i64, i64, i64)

; A write that only some iterations make must not mark the whole range, so it gets no test before
; the loop.
; CHECK-NOT: @__omp_spirv_try_range({{.*}}, i32 102,
; CHECK:     call {{.*}}@__omp_spirv_try_range({{.*}}, i32 101,
; CHECK-NOT: @__omp_spirv_try_range({{.*}}, i32 102,
; CHECK:     call {{.*}}@__omp_spirv_check_address({{.*}}, i32 102,
define void @kernel(ptr %in, ptr %out, i64 %count) "omp-spirv-kernel" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  call void @__omp_spirv_check(ptr %from, i64 4, i32 101, i32 0, i32 0, i32 0, i64 0, i64 0, i64 0, i64 0)
  %value = load i32, ptr %from
  %wanted = icmp sgt i32 %value, 0
  br i1 %wanted, label %write, label %latch
write:
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  call void @__omp_spirv_check(ptr %to, i64 4, i32 102, i32 2, i32 0, i32 0, i64 0, i64 0, i64 0, i64 0)
  store i32 %value, ptr %to
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}

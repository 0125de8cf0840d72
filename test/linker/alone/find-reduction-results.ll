; RUN: %check-alone program

; Every team reads the second argument too, so only the first is touched once in a launch.
; CHECK: "omp-spirv-reduction-results"="1"
define void @kernel(ptr %result, ptr %also_read) "omp-spirv-kernel" {
  %start = load i32, ptr %also_read
  %turn = call i32 @__omp_spirv_reduce_teams(ptr null, i64 8, ptr null, ptr null, ptr null)
  %updates = icmp eq i32 %turn, 1
  br i1 %updates, label %update, label %end
update:
  store i32 %start, ptr %result
  store i32 %start, ptr %also_read
  br label %end
end:
  ret void
}

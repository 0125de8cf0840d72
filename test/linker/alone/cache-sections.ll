; RUN: %check-alone gpu plan-regions

define void @kernel(ptr %bins) "omp-spirv-kernel" {
  call void @region(ptr %bins)
  ret void
}
; Not every thread is sure to reach this region's end, where a cache would be added to the original.
; CHECK-NOT: {{call.*(barrier|local_memory|add_to_section)}}
; CHECK: atomicrmw add
; CHECK-NOT: {{call.*(barrier|local_memory|add_to_section)}}
define internal void @region(ptr %bins) "omp-spirv-region" "omp-spirv-anonymous" "omp-spirv-may-stop" {
  call void @__omp_spirv_region_size(i32 0, i32 0)
  call void @__omp_spirv_add_to_section(i32 0, ptr %bins, i64 0, i64 9, i64 2, i64 1)
  ret void
}
declare void @__omp_spirv_add_to_section(i32, ptr, i64, i64, i64, i64)

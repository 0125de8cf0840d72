; RUN: %check-alone gpu plan-regions

define void @kernel(ptr %out) "omp-spirv-kernel" {
  ; The second region must see what the first wrote.
  ; CHECK: store i32 1, ptr %out
  ; CHECK-NEXT: @__omp_spirv_group_barrier()
  call void @region(ptr %out, i32 1)
  ; Nothing follows the last, so its threads need not wait for each other.
  ; CHECK: store i32 2, ptr %out
  ; CHECK-NEXT: ret void
  call void @region(ptr %out, i32 2)
  ret void
}
define internal void @region(ptr %out, i32 %value) "omp-spirv-region" "omp-spirv-anonymous" {
  call void @__omp_spirv_region_size(i32 0, i32 0)
  store i32 %value, ptr %out
  ret void
}

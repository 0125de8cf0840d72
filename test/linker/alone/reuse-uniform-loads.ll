; RUN: %check-alone gpu

define void @kernel(ptr %table, ptr %out) "omp-spirv-kernel" {
  call void @region(ptr %table, ptr %out)
  ret void
}
define internal void @region(ptr %table, ptr %out) "omp-spirv-region" {
  call void @__omp_spirv_region_size(i32 0, i32 0)
  %first = load i32, ptr %table
  ; CHECK: store i32 %first,
  ; CHECK-NEXT: store i32 %first,
  store i32 %first, ptr %out
  %second = load i32, ptr %table
  store i32 %second, ptr %out
  ; With a barrier in between, a thread may have written the table without a race.
  ; CHECK: store i32 %third,
  call void @__omp_spirv_barrier()
  %third = load i32, ptr %table
  store i32 %third, ptr %out
  ret void
}

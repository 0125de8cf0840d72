; RUN: %check-alone gpu plan-regions

; The number of iterations comes from memory, where the plugin cannot see it.
define void @kernel(ptr %count) "omp-spirv-kernel" "omp-spirv-free-geometry"="1" {
  call void @region(ptr %count)
  ret void
}
define internal void @region(ptr %count) "omp-spirv-region" "omp-spirv-anonymous" {
  call void @__omp_spirv_region_size(i32 0, i32 0)
  %trips = load i64, ptr %count
  call void @__omp_spirv_loop_size(i64 %trips)
  %covers = call i1 @__omp_spirv_covers_loop()
  ; CHECK: @use(i1 false)
  call void (...) @use(i1 %covers)
  ret void
}
declare void @__omp_spirv_loop_size(i64) memory(inaccessiblemem: readwrite)
declare i1 @__omp_spirv_covers_loop() nounwind willreturn memory(none)

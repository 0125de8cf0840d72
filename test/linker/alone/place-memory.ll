; RUN: %check-alone gpu

define void @kernel() "omp-spirv-kernel" {
  %shared = alloca i32
  ; No thread of the region gets this one's address, so it stays in private memory.
  ; CHECK: %own = alloca i32
  %own = alloca i32
  ; CHECK: call {{.*}}@__omp_spirv_local_memory()
  ; CHECK: store i32 1, ptr %own
  store i32 1, ptr %own
  ; CHECK: call void @region(ptr %{{[0-9]+}})
  call void @region(ptr %shared)
  ret void
}
define internal void @region(ptr %shared) "omp-spirv-region" {
  store i32 2, ptr %shared
  ret void
}
; CHECK: "localBytes":{{ ?}}4,

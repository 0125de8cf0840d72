; RUN: %check-alone gpu

define void @kernel() "omp-spirv-kernel" {
  ; Without warps, a thread that waits must still let the others run.
  ; CHECK: call void @__omp_spirv_yield()
  ; CHECK-NEXT: call void @__omp_spirv_barrier()
  call void @__omp_spirv_yield()
  call void @__omp_spirv_barrier()
  ; CHECK-NEXT: call {{.*}}@__omp_spirv_yield()
  call void @__omp_spirv_part_ways()
  ret void
}
declare void @__omp_spirv_part_ways()

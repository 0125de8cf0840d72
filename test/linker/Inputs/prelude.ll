; What every hand-made module needs. The linker drops the declarations that a test does not use.
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"

; Stand for any code that the linker cannot see into.
declare void @use(...)
declare i1 @again() memory(none)

declare void @__omp_spirv_region_size(i32, i32) memory(inaccessiblemem: readwrite)
declare void @__omp_spirv_barrier() convergent
declare void @__omp_spirv_yield()
declare void @__omp_spirv_stop()
declare i32 @__omp_spirv_team_number() memory(none)
declare i64 @__omp_spirv_launch_field(i32) memory(none)
declare ptr @__omp_spirv_thread_local(i32, i64) memory(none)
declare i64 @__omp_spirv_loop_index(i64, i32, i64, i64, i64, i64, i64) memory(none)
declare i32 @__omp_spirv_cyclic_32(ptr, ptr, ptr, ptr)
declare i32 @__omp_spirv_reduce_teams(ptr, i64, ptr, ptr, ptr)

declare void @__kmpc_for_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)
declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)

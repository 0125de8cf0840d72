; RUN: %check-alone program

declare ptr @__kmpc_omp_task_alloc(ptr, i32, i32, i64, i64, ptr)
declare i32 @__kmpc_omp_task(ptr, i32, ptr)
declare void @__kmpc_omp_task_begin_if0(ptr, i32, ptr)
declare void @__kmpc_omp_task_complete_if0(ptr, i32, ptr)
declare i32 @entry(i32, ptr)
define void @f() {
  ; CHECK: @__omp_spirv_run_task(i32 1, {{.*}}@entry, i1 false)
  %deferred = call ptr @__kmpc_omp_task_alloc(ptr null, i32 0, i32 1, i64 40, i64 8, ptr @entry)
  call i32 @__kmpc_omp_task(ptr null, i32 0, ptr %deferred)
  ; With `if(0)` clang calls the task itself. That call stays, and nothing runs it again.
  ; CHECK-NEXT: @__omp_spirv_init_task(
  ; CHECK-NEXT: @__omp_spirv_begin_task(
  ; CHECK-NEXT: call i32 @entry(
  ; CHECK-NEXT: @__omp_spirv_end_task(
  ; CHECK-NEXT: ret void
  %undeferred = call ptr @__kmpc_omp_task_alloc(ptr null, i32 0, i32 1, i64 40, i64 8, ptr @entry)
  call void @__kmpc_omp_task_begin_if0(ptr null, i32 0, ptr %undeferred)
  call i32 @entry(i32 0, ptr %undeferred)
  call void @__kmpc_omp_task_complete_if0(ptr null, i32 0, ptr %undeferred)
  ret void
}

; RUN: %check-alone program

declare void @__kmpc_barrier(ptr, i32)
declare ptr @malloc(i64)
declare void @free(ptr)

define void @region_omp_outlined(ptr %shared) "omp-spirv-flang" {
  ; CHECK: alloca [64 x i8]
  %small = call ptr @malloc(i64 64)
  ; One is too large, and the other outlives the function.
  ; CHECK: %large = call ptr @malloc
  ; CHECK-NEXT: %kept = call ptr @malloc
  %large = call ptr @malloc(i64 4096)
  %kept = call ptr @malloc(i64 64)
  ; A store to shared memory follows this barrier, and the region's end the next.
  ; CHECK-NEXT: @__kmpc_barrier
  ; CHECK-NOT: @__kmpc_barrier
  ; CHECK: ret void
  call void @__kmpc_barrier(ptr null, i32 0)
  store ptr %kept, ptr %shared
  call void (...) @use(ptr %small, ptr %large)
  call void @free(ptr %small)
  call void @free(ptr %large)
  call void @__kmpc_barrier(ptr null, i32 0)
  ret void
}

; Its caller goes on.
; CHECK: @orphaned()
; CHECK-NEXT: @__kmpc_barrier
define void @orphaned() "omp-spirv-flang" {
  call void @__kmpc_barrier(ptr null, i32 0)
  ret void
}

; RUN: %check-alone program

declare void @__kmpc_barrier(ptr, i32)

define void @region_omp_outlined(ptr %shared) "omp-spirv-flang" {
  ; A store to shared memory follows this barrier, and the region's end the next.
  ; CHECK: call void @__kmpc_barrier
  ; CHECK-NOT: @__kmpc_barrier
  ; CHECK: ret void
  call void @__kmpc_barrier(ptr null, i32 0)
  store ptr null, ptr %shared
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

; RUN: %check-alone program

declare void @__kmpc_for_static_fini(ptr, i32)
declare void @__kmpc_doacross_fini(ptr, i32)
define void @f(ptr %p) {
  ; Schedule 34 has no chunk, whatever clang passes for one.
  ; CHECK: @__omp_spirv_share_among_threads_32({{.*}}, i32 0)
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 34, ptr %p, ptr %p, ptr %p, ptr %p, i32 1, i32 7)
  ; Schedule 33 has one, which must stay.
  ; CHECK-NEXT: @__omp_spirv_share_among_threads_32({{.*}}, i32 7)
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %p, ptr %p, ptr %p, ptr %p, i32 1, i32 7)
  call void @__kmpc_for_static_fini(ptr null, i32 0)
  ; This end of a loop is the runtime's to handle.
  ; CHECK-NEXT: call void @__kmpc_doacross_fini(
  call void @__kmpc_doacross_fini(ptr null, i32 0)
  ret void
}

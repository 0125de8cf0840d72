; RUN: %check-alone gpu

define void @kernel(ptr %to, ptr %from) "omp-spirv-kernel" {
  ; CHECK: load i64
  ; CHECK: store i64
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 8, i1 false)
  ; The source is less aligned, so the pieces stay narrow. The two may overlap, so both loads come
  ; before the first store. And volatile stays volatile.
  ; CHECK: load volatile i32
  ; CHECK-NOT: store
  ; CHECK: load volatile i32
  ; CHECK-COUNT-2: store volatile i32
  call void @llvm.memmove.p0.p0.i64(ptr align 8 %to, ptr align 4 %from, i64 8, i1 true)
  ret void
}

; RUN: %check-alone gpu

define void @kernel() "omp-spirv-kernel" {
  ; CHECK: alloca [132 x i8], align 8
  %beyond = alloca i32, align 128
  ; Scratch memory has exactly this alignment, so the local needs no room to spare.
  ; CHECK: %limit = alloca i32, align 64
  %limit = alloca i32, align 64
  ; CHECK: @use(ptr %{{[0-9]+}}, ptr %limit)
  call void (...) @use(ptr %beyond, ptr %limit)
  ret void
}

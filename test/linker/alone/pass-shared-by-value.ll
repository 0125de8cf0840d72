; RUN: %check-alone gpu

define void @kernel(i32 %x) "omp-spirv-kernel" {
  %read = alloca i32
  %written = alloca i32
  store i32 %x, ptr %read
  store i32 %x, ptr %written
  ; The region only reads its second parameter too, but writes that variable through its third.
  ; CHECK: call void @region(i32 %x, ptr {{.*}}%written, ptr {{.*}}%written)
  call void @region(ptr %read, ptr %written, ptr %written)
  ret void
}
define internal void @region(ptr readonly captures(none) %a, ptr readonly captures(none) %b,
                             ptr captures(none) %c) noinline "omp-spirv-region" {
  store i32 0, ptr %c
  call void @__omp_spirv_barrier()
  %first = load i32, ptr %a
  %second = load i32, ptr %b
  call void (...) @use(i32 %first, i32 %second)
  ret void
}

; RUN: %check-alone program

; Only a parameter that is cast at once is a value. The other is used as an address too.
define spir_kernel void @flangs(ptr %value, ptr %address) "omp-spirv-flang" {
  %word = ptrtoint ptr %value to i64
  %bits = ptrtoint ptr %address to i64
  call void (...) @use(i64 %word, i64 %bits, ptr %address)
  ret void
}

; CHECK: spir_kernel void @clangs(ptr %address)
define spir_kernel void @clangs(ptr %address) {
  %bits = ptrtoint ptr %address to i64
  call void (...) @use(i64 %bits)
  ret void
}
; CHECK: spir_kernel void @flangs(i64 %0, ptr %1)

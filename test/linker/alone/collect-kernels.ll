; RUN: cat %prelude %s | %spirv-link - --run-pass=collect-kernels | FileCheck %s
; RUN: sed 's/i64 %%word/i32 %%word/' %prelude %s \
; RUN:   | not %spirv-link - --run-pass=collect-kernels 2>&1 | FileCheck %s --check-prefix=NARROW

; NARROW: kernel does not take the words of its arguments
; CHECK: define spir_func void @kernel(i64 %word)
define spir_func void @kernel(i64 %word) "omp-spirv-kernel" {
  call spir_func void @helper(i32 0)
  ret void
}
; Only a kernel gets its arguments from a launch, so any other function keeps its types.
; CHECK: define spir_func void @helper(i32 %narrow)
define spir_func void @helper(i32 %narrow) {
  ret void
}

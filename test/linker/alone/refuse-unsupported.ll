; RUN: cat %prelude %s | %spirv-link - --run-pass=refuse-unsupported --shape=gpu | FileCheck %s
; RUN: sed 's/freeze fp128/fneg fp128/' %prelude %s \
; RUN:   | not %spirv-link - --run-pass=refuse-unsupported --shape=gpu 2>&1 \
; RUN:   | FileCheck %s --check-prefix=NEGATED

; NEGATED: arithmetic on __float128 is not supported on the device
; Copying a number needs no arithmetic, so a struct that holds one can still be used.
define void @kernel(ptr %from, ptr %to) "omp-spirv-kernel" {
  %number = load fp128, ptr %from
  %copy = freeze fp128 %number
  ; CHECK: store fp128 %copy, ptr %to
  store fp128 %copy, ptr %to
  ret void
}

; RUN: %check-alone cpu
; RUN: sed 's/fadd reassoc/fadd/' %prelude %s | %spirv-link - --run-pass=vectorise --shape=cpu \
; RUN:   | FileCheck %s --check-prefix=ORDERED --implicit-check-not='x float>'

; CHECK: fadd reassoc <16 x float>
; A sum that is no OpenMP reduction's must be added up in the order written.
; ORDERED: fadd float %sum, %value
define void @kernel(ptr %array) "omp-spirv-kernel" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %added, %loop ]
  %element = getelementptr inbounds float, ptr %array, i64 %i
  %value = load float, ptr %element
  %added = fadd reassoc float %sum, %value
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 1024
  br i1 %more, label %loop, label %end
end:
  store float %added, ptr %array
  ret void
}

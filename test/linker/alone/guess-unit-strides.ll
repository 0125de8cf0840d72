; RUN: %check-alone cpu

define void @kernel(ptr %a, i64 %bytes, i64 %elements, i64 %n) "omp-spirv-kernel" {
entry:
  ; The second stride counts elements, which LLVM's vectoriser guesses itself.
  ; CHECK-NOT: freeze i64 %elements
  ; CHECK: [[STRIDE:%.*]] = freeze i64 %bytes
  ; CHECK-NEXT: icmp eq i64 [[STRIDE]], 8
  ; CHECK-NOT: freeze i64 %elements
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %offset = mul i64 %i, %bytes
  %from = getelementptr i8, ptr %a, i64 %offset
  %value = load double, ptr %from
  %index = mul i64 %i, %elements
  %to = getelementptr double, ptr %a, i64 %index
  store double %value, ptr %to
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

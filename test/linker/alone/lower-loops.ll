; RUN: %check-alone program

; CHECK-LABEL: @chunks_of_one(
; CHECK: [[COUNT:%.*]] = call {{.*}}@__omp_spirv_cyclic_32(
; CHECK: icmp ult i32 %{{.*}}, [[COUNT]]
define void @chunks_of_one(ptr %last, ptr %lo, ptr %hi, ptr %step, i1 %more) {
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %last, ptr %lo, ptr %hi,
                                      ptr %step, i32 1, i32 1)
  br label %test
test:
  br i1 %more, label %next, label %end
next:
  load i32, ptr %step
  br label %test
end:
  ret void
}
; Counting chunks as iterations would skip every second one.
; CHECK-LABEL: @chunks_of_two(
; CHECK-NEXT: call void @__kmpc_for_static_init_4(
; CHECK: br i1 %more,
define void @chunks_of_two(ptr %last, ptr %lo, ptr %hi, ptr %step, i1 %more) {
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %last, ptr %lo, ptr %hi,
                                      ptr %step, i32 1, i32 2)
  br label %test
test:
  br i1 %more, label %next, label %end
next:
  load i32, ptr %step
  br label %test
end:
  ret void
}

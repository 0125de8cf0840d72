; RUN: %check-alone gpu

define void @kernel(ptr %flag) "omp-spirv-kernel" {
entry:
  br label %counted
; This loop reads the flag too, but ends whatever it finds. A yield would only slow it.
; CHECK: {{^}}counted:
; CHECK-NOT: @__omp_spirv_yield
counted:
  %i = phi i32 [ 0, %entry ], [ %next, %counted ]
  load atomic i32, ptr %flag monotonic, align 4
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %counted, label %spin
; CHECK: {{^}}spin:
; CHECK: call {{.*}}@__omp_spirv_yield()
spin:
  %seen = load atomic i32, ptr %flag monotonic, align 4
  %unset = icmp eq i32 %seen, 0
  br i1 %unset, label %spin, label %end
end:
  ret void
}

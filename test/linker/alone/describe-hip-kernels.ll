; RUN: %check-alone program

; Clang writes this variable into every HIP file.
@__hip_cuid_1 = addrspace(1) global i8 0

; CHECK-DAG: define {{.*}}@kernel(i64 %0, i64 %1)
define spir_kernel void @kernel(ptr byval([3 x i32]) align 4 %three) {
  ret void
}
; A device function is no kernel, and keeps its parameters.
; CHECK-DAG: define {{.*}}@helper(float %x)
define linkonce_odr spir_func void @helper(float %x) {
  ret void
}
@keep = global ptr @helper

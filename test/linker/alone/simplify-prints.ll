; RUN: %check-alone program

@plain = constant [3 x i8] c"%d\00"
@counts = constant [3 x i8] c"%n\00"
declare i32 @printf(ptr, ...)
define i32 @f(ptr %format, ptr %out) {
  ; CHECK: @__omp_spirv_uncounted_printf(ptr @plain, i32 1)
  call i32 (ptr, ...) @printf(ptr @plain, i32 1)
  ; The count is needed for `%n`, for a format that may hold one, and as the result.
  ; CHECK-NEXT: @printf(ptr @counts,
  ; CHECK-NEXT: @printf(ptr %format,
  ; CHECK-NEXT: @printf(ptr @plain, i32 2)
  call i32 (ptr, ...) @printf(ptr @counts, ptr %out)
  call i32 (ptr, ...) @printf(ptr %format, ptr %out)
  %length = call i32 (ptr, ...) @printf(ptr @plain, i32 2)
  ret i32 %length
}

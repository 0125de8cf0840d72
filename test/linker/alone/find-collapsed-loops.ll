; RUN: %check-alone program

; CHECK-LABEL: @collapsed(
; CHECK: @__omp_spirv_loop_index(i64 %{{.*}}, i32 0, i64 3, i64 10,
; CHECK: @__omp_spirv_loop_index(i64 %{{.*}}, i32 1, i64 3, i64 10,
define void @collapsed(ptr %lo, ptr %hi, ptr %iteration) "omp-spirv-anonymous" {
  store i32 29, ptr %hi
  call i32 @__omp_spirv_cyclic_32(ptr null, ptr %lo, ptr %hi, ptr null)
  %first = load i32, ptr %lo
  store i32 %first, ptr %iteration
  %n = load i32, ptr %iteration
  %row = udiv i32 %n, 10
  %whole = mul i32 %row, 10
  %column = sub i32 %n, %whole
  call void (...) @use(i32 %row, i32 %column)
  ret void
}
; Two quotients are not a row and a column: nothing takes the remainder.
; CHECK-LABEL: @divides(
; CHECK: @use(i32 %tens, i32 %fives)
define void @divides(ptr %lo, ptr %hi, ptr %iteration) "omp-spirv-anonymous" {
  store i32 29, ptr %hi
  call i32 @__omp_spirv_cyclic_32(ptr null, ptr %lo, ptr %hi, ptr null)
  %first = load i32, ptr %lo
  store i32 %first, ptr %iteration
  %n = load i32, ptr %iteration
  %tens = udiv i32 %n, 10
  %fives = udiv i32 %n, 5
  call void (...) @use(i32 %tens, i32 %fives)
  ret void
}

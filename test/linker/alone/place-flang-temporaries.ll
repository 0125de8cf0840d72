; RUN: %check-alone program

declare ptr @malloc(i64)
declare void @free(ptr)

define void @constant(ptr %shared) "omp-spirv-flang" {
  ; CHECK: alloca [64 x i8]
  %small = call ptr @malloc(i64 64)
  ; One is too large, and the other outlives the function.
  ; CHECK: %large = call ptr @malloc
  ; CHECK-NEXT: %kept = call ptr @malloc
  %large = call ptr @malloc(i64 4096)
  %kept = call ptr @malloc(i64 64)
  store ptr %kept, ptr %shared
  call void (...) @use(ptr %small, ptr %large)
  call void @free(ptr %small)
  call void @free(ptr %large)
  ret void
}

; The callee may allocate the array anew, and keep the old one.
; CHECK-LABEL: @reallocated(
; CHECK-NOT: icmp
; CHECK: ret void
define void @reallocated(i64 %bytes) "omp-spirv-flang" {
  %descriptor = alloca { ptr, i64 }
  %array = call ptr @malloc(i64 %bytes)
  %fields = insertvalue { ptr, i64 } zeroinitializer, ptr %array, 0
  store { ptr, i64 } %fields, ptr %descriptor
  call void (...) @use(ptr %descriptor)
  %latest = load ptr, ptr %descriptor
  call void @free(ptr %latest)
  ret void
}

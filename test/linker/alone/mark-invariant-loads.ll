; RUN: %check-alone gpu

; The first two are `restrict`. The second is also stored through, maybe by another thread.
define void @kernel(i64 %read, i64 %written, i64 %plain) "omp-spirv-kernel" "omp-spirv-bare"="1"
    "omp-spirv-restrict-words"="3" {
  %a = inttoptr i64 %read to ptr
  %b = inttoptr i64 %written to ptr
  %c = inttoptr i64 %plain to ptr
  ; CHECK: load i32, ptr %a, align 4, !invariant.load
  ; CHECK-NOT: !invariant.load
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  %z = load i32, ptr %c
  %again = call i1 @again()
  %either = select i1 %again, ptr %a, ptr %c
  %w = load i32, ptr %either
  store i32 %x, ptr %b
  ret void
}

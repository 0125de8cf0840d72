; RUN: %check-alone gpu

define void @kernel(ptr %out, i32 %x) "omp-spirv-kernel" {
  ; CHECK: %frozen = add i32 %x, 1
  ; CHECK-NEXT: store volatile i32 %frozen,
  %frozen = add nsw i32 %x, 1
  %safe = freeze i32 %frozen
  store volatile i32 %safe, ptr %out
  ; No `freeze` guarded this sum, so the driver may still use its promise not to overflow.
  ; CHECK-NEXT: %promised = add nsw i32 %x, 2
  %promised = add nsw i32 %x, 2
  store volatile i32 %promised, ptr %out
  ret void
}

; RUN: %check-alone gpu

define void @kernel() "omp-spirv-kernel" {
  ; A variant that is not for Intel's GPUs counts no cycles.
  %cycles = call i64 @llvm.readcyclecounter()
  ; The runtime never reads this counter, so the program does. It must be refused, and not read 0.
  %steady = call i64 @llvm.readsteadycounter()
  ; CHECK: @use(i64 0, i64 %steady)
  call void (...) @use(i64 %cycles, i64 %steady)
  ret void
}

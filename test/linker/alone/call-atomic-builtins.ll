; RUN: %check-alone gpu

define void @kernel(ptr addrspace(1) %global, ptr %private) "omp-spirv-kernel" {
  ; CHECK: call {{.*}}__spirv_AtomicLoad{{.*}}(ptr addrspace(1) %global, i32 1, i32 0)
  %a = load atomic i32, ptr addrspace(1) %global monotonic, align 4
  ; Volatile is not atomic, and SPIR-V has no atomics on private memory.
  ; CHECK-NEXT: %b = load volatile i32, ptr addrspace(1) %global
  ; CHECK-NEXT: %c = load i32, ptr %private
  %b = load volatile i32, ptr addrspace(1) %global
  %c = load atomic i32, ptr %private monotonic, align 4
  ret void
}

; RUN: %check-alone gpu

define void @kernel(i64 %a, i64 %b, i1 %which) "omp-spirv-kernel" {
  %local = alloca i32
  %first = inttoptr i64 %a to ptr
  %second = inttoptr i64 %b to ptr
  ; CHECK: store i32 1, ptr addrspace(1)
  %global = select i1 %which, ptr %first, ptr %second
  store i32 1, ptr %global
  ; This one may be the local, so it cannot be taken for a global pointer.
  ; CHECK: store i32 2, ptr addrspace(4)
  %either = select i1 %which, ptr %first, ptr %local
  store i32 2, ptr %either
  ; The local's own accesses stay private.
  ; CHECK: store i32 3, ptr %
  store i32 3, ptr %local
  ret void
}

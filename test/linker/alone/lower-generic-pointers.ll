; RUN: %check-alone gpu

define void @kernel(i64 %address) "omp-spirv-kernel" {
  %own = alloca i32
  %generic = addrspacecast ptr %own to ptr addrspace(4)
  %number = ptrtoint ptr addrspace(4) %generic to i64
  ; CHECK: [[TAGGED:%.*]] = add i64 %{{.*}}, 4611686018427387904

  ; A pointer whose space is known needs no branch.
  %global = inttoptr i64 %address to ptr addrspace(1)
  store i64 %number, ptr addrspace(1) %global
  ; CHECK-NOT: switch
  ; CHECK: store i64 [[TAGGED]], ptr addrspace(1) %global

  ; No pointer to team memory became generic, so there is no case for it.
  %unknown = inttoptr i64 %address to ptr addrspace(4)
  store i32 7, ptr addrspace(4) %unknown
  ; CHECK: switch
  ; CHECK-NEXT: i32 1, label
  ; CHECK-NEXT: ]
  ; CHECK: store i32 7, ptr addrspace(1)
  ; CHECK: store i32 7, ptr %
  ret void
}

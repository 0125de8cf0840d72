; RUN: %check-alone program

; The third field is the execution mode, the fifth the most threads, and the last the most teams.
%environment = type { { i8, i8, i8, i32, i32, i32, i32 } }
@spmd = constant %environment { { i8, i8, i8, i32, i32, i32, i32 } { i8 0, i8 0, i8 2, i32 1, i32 256, i32 0, i32 0 } }
@generic = constant %environment { { i8, i8, i8, i32, i32, i32, i32 } { i8 0, i8 0, i8 1, i32 1, i32 255, i32 1, i32 1 } }
declare i32 @__kmpc_target_init(ptr, ptr)

; CHECK: define {{.*}}@free({{.*}}) #[[FREE:[0-9]+]]
define void @free(ptr %launch) "omp-spirv-kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr %launch)
  ret void
}
; A limit other than clang's default is the user's, and generic mode has serial code to keep.
; CHECK: define {{.*}}@bound({{.*}}) #[[BOUND:[0-9]+]]
define void @bound(ptr %launch) "omp-spirv-kernel" {
  call i32 @__kmpc_target_init(ptr @generic, ptr %launch)
  ret void
}
; CHECK: #[[FREE]] = {{.*}}bound-is-assumed"="1"{{.*}}one-team"="0"{{.*}}only-forks"="1"{{.*}}thread-bound"="256"
; CHECK: #[[BOUND]] = {{.*}}bound-is-assumed"="0"{{.*}}one-team"="1"{{.*}}only-forks"="0"{{.*}}thread-bound"="255"

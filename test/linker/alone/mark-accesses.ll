; RUN: env LINK_OPTION=--sanitize %check-alone program

declare void @take(ptr byval([4 x i32]))
define void @accesses(ptr %p, i64 %index) {
  %own = alloca [4 x i32]
  ; This one provably stays inside its local.
  ; CHECK: store i32 1, ptr %last, align 4{{$}}
  %last = getelementptr i32, ptr %own, i64 3
  store i32 1, ptr %last
  ; CHECK: store i32 2, {{.*}} !omp_spirv.site
  %past = getelementptr i32, ptr %own, i64 4
  store i32 2, ptr %past
  ; CHECK: store i32 3, {{.*}} !omp_spirv.site
  %some = getelementptr i32, ptr %own, i64 %index
  store i32 3, ptr %some
  ; Passing a struct by value reads it, but a local one needs no check.
  ; CHECK-NEXT: call void @take({{.*}} %own)
  ; CHECK-NEXT: call void @llvm.memcpy{{.*}} %p, i64 16, {{.*}} !omp_spirv.site
  call void @take(ptr byval([4 x i32]) %own)
  call void @take(ptr byval([4 x i32]) %p)
  ret void
}

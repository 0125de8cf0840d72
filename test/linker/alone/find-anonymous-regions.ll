; RUN: %check-alone program

define void @forks() {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @inside, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @after, ptr null, ptr null, i64 0, i32 0)
  ret void
}
; CHECK: define void @inside({{.*}}) #[[INSIDE:[0-9]+]]
define void @inside(ptr %share, ptr %out) {
  %count = call i32 @__omp_spirv_cyclic_32(ptr %share, ptr %share, ptr %share, ptr %share)
  br label %loop
loop:
  store i32 1, ptr %out
  %more = icmp ult i32 0, %count
  br i1 %more, label %loop, label %end
end:
  ret void
}
; A thread without iterations stores too, so the program can count its threads.
; CHECK: define void @after({{.*}}) #[[AFTER:[0-9]+]]
define void @after(ptr %share, ptr %out) {
  %count = call i32 @__omp_spirv_cyclic_32(ptr %share, ptr %share, ptr %share, ptr %share)
  br label %loop
loop:
  %more = icmp ult i32 0, %count
  br i1 %more, label %loop, label %end
end:
  store i32 1, ptr %out
  ret void
}
; CHECK: #[[INSIDE]] = { "omp-spirv-anonymous" }
; CHECK: #[[AFTER]] = { "omp-spirv-why-not-anonymous"="each thread has effects or state outside

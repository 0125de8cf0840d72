; RUN: %check-alone program

; CHECK: define void @silent() #[[SILENT:[0-9]+]]
define void @silent() "omp-spirv-kernel" {
  call void @silent.body()
  ret void
}
define void @silent.body() {
  call void @silent_omp_outlined(ptr null, ptr null)
  ret void
}
define void @silent_omp_outlined(ptr %unused, ptr %out) {
  %share = alloca i32
  %count = call i32 @__omp_spirv_distribute_32(ptr %share, ptr %share, ptr %share, ptr %share)
  br label %loop
loop:
  store i32 1, ptr %out
  %more = icmp ult i32 0, %count
  br i1 %more, label %loop, label %end
end:
  ret void
}
; A team without iterations stores too, so the program can count its teams.
; CHECK: define void @counts() #[[COUNTS:[0-9]+]]
define void @counts() "omp-spirv-kernel" {
  call void @counts.body()
  ret void
}
define void @counts.body() {
  call void @counts_omp_outlined(ptr null, ptr null)
  ret void
}
define void @counts_omp_outlined(ptr %unused, ptr %out) {
  %share = alloca i32
  %count = call i32 @__omp_spirv_distribute_32(ptr %share, ptr %share, ptr %share, ptr %share)
  br label %loop
loop:
  %more = icmp ult i32 0, %count
  br i1 %more, label %loop, label %end
end:
  store i32 1, ptr %out
  ret void
}
declare i32 @__omp_spirv_distribute_32(ptr, ptr, ptr, ptr)
; CHECK-DAG: #[[SILENT]] = { "omp-spirv-anonymous-teams"="1"
; CHECK-DAG: #[[COUNTS]] = { "omp-spirv-anonymous-teams"="0"

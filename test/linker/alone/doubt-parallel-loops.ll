; RUN: %check-alone cpu

define void @kernel(ptr %array) "omp-spirv-kernel" {
  %local = alloca i32
  br label %loop
loop:
  ; CHECK: store i32 1, ptr %local, align 4{{$}}
  store i32 1, ptr %local, !llvm.access.group !0
  ; `simd` does promise that iterations share nothing here, and vectors depend on that.
  ; CHECK-NEXT: store i32 2, ptr %array, align 4, !llvm.access.group
  store i32 2, ptr %array, !llvm.access.group !0
  %more = call i1 @again()
  br i1 %more, label %loop, label %end, !llvm.loop !1
end:
  ret void
}
; CHECK: !"llvm.loop.parallel_accesses"
!0 = distinct !{}
!1 = distinct !{!1, !{!"llvm.loop.parallel_accesses", !0}, !{!"llvm.loop.vectorize.enable", i1 true}}

! REQUIRES: flang
! RUN: %check-pass program
! The array is an address, and the scalar a word.
! CHECK-DAG: spir_kernel void @{{.*}}fill__l[[#]](ptr %0, ptr %1, i64 %2)
! CHECK-DAG: define {{.*}}_omp_outlined(ptr %0, ptr %1, ptr %2, ptr %3)
subroutine fill(a, x)
  real :: a(8)
  !$omp target parallel map(a)
  a(1) = x
  !$omp end target parallel
end

! REQUIRES: flang
! RUN: %check-pass program
! CHECK-LABEL: define {{.*}}_omp_outlined
! CHECK-NOT: call void @__kmpc_barrier
! CHECK: call {{.*}}parallel_reduce
! CHECK-NOT: call void @__kmpc_barrier
subroutine add(a, total)
  real :: a(800)
  !$omp target parallel do simd reduction(+: total)
  do i = 1, 800
    total = total + a(i)
  end do
end

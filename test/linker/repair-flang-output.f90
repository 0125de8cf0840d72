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

! CHECK-LABEL: define {{.*}}shift{{.*}}_omp_outlined
! CHECK: @omp_spirv.flang.counter
! CHECK-NOT: sext i32 %
! CHECK: store float
subroutine shift(a)
  real :: a(9, 9)
  !$omp target parallel do collapse(2)
  do j = 1, 8
    do i = 1, 8
      a(i + 1, j) = 0
    end do
  end do
end

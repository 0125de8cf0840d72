! REQUIRES: flang
! RUN: %check-pass program
! CHECK-DAG: call {{.*}}@__omp_spirv_spread_64(
! CHECK-DAG: call {{.*}}@__omp_spirv_loop_index(
! CHECK-DAG: "omp-spirv-combined"
subroutine fill(a, n)
  real :: a(n, n)
  !$omp target teams distribute parallel do collapse(2)
  do j = 1, n
    do i = 1, n
      a(i, j) = 1
    end do
  end do
end

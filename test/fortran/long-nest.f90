! A nest of collapsed loops may have more iterations than its counters' type can count.
! RUN: %offload-flang %s -o %t
! RUN: env OMP_TARGET_OFFLOAD=mandatory %t
program nest
  implicit none
  integer(8) :: total
  integer :: i, j, n
  n = 65537
  total = 0
  !$omp target teams distribute parallel do collapse(2) reduction(+: total)
  do j = 1, n
    do i = 1, n
      total = total + 1
    end do
  end do
  if (total /= int(n, 8)**2) error stop
end program

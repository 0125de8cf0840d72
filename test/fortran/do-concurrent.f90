! Stock flang loses a reduction's result, and shares a scalar among all iterations.
! RUN: %offload-flang %s -o %t -fdo-concurrent-to-openmp=device
! RUN: %run %t
program concurrent
  implicit none
  integer, parameter :: n = 5000
  real(8), allocatable :: x(:)
  real(8) :: total, square, grid(20, 30)
  integer :: i, j, found, largest, flag(1)

  ! It is 1 only on the device.
  flag = 1
  !$omp target enter data map(to: flag)
  flag = 0
  allocate(x(n))
  found = -1
  square = 0
  do concurrent (i = 1:n)
    square = real(i, 8)**2
    x(i) = sqrt(square) * flag(1)
    if (square == 49) found = i
  end do
  call expect(all(x == [(i, i = 1, n)]) .and. found == 7, 'scalars')

  total = 1
  largest = 0
  do concurrent (i = 1:n) reduce(+: total) reduce(max: largest)
    total = total + x(i) * flag(1)
    largest = max(largest, int(x(i)))
  end do
  call expect(total == sum(x) + 1 .and. largest == n, 'reduce')

  do concurrent (j = 1:30, i = 1:20) local(square)
    square = i * flag(1)
    grid(i, j) = square + 100 * j
  end do
  call expect(all(grid == reshape([((i + 100 * j, i = 1, 20), j = 1, 30)], [20, 30])), 'nest')
contains
  include 'Inputs/expect.inc'
end program

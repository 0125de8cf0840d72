! Heat spreads through a plate whose edge is kept hot. The plate stays on the device throughout.
!
!   flang -O2 -fopenmp -fopenmp-targets=spirv64 heat.f90 && ./a.out
program heat
  implicit none
  integer, parameter :: n = 64
  real, allocatable :: plate(:, :), next(:, :)
  real :: change
  integer :: steps

  allocate(plate(0:n + 1, 0:n + 1), source=100.0)
  plate(1:n, 1:n) = 0
  next = plate

  !$omp target data map(tofrom: plate) map(to: next)
  do steps = 2, 10000, 2
    call relax(plate, next, change)
    call relax(next, plate, change)
    if (change < 0.01) exit
  end do
  !$omp end target data
  print '(a, i0, a, f0.0, a)', 'after ', steps, ' steps, the middle is at ', plate(n / 2, n / 2), ' degrees'

contains

  subroutine relax(old, new, change)
    real, intent(in) :: old(:, :)
    real, intent(inout) :: new(:, :)
    real, intent(out) :: change
    integer :: i, j
    change = 0
    !$omp target teams distribute parallel do collapse(2) reduction(max: change)
    do j = 2, size(old, 2) - 1
      do i = 2, size(old, 1) - 1
        new(i, j) = (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1)) / 4
        change = max(change, abs(new(i, j) - old(i, j)))
      end do
    end do
  end subroutine
end program

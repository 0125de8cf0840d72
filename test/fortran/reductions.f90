! Reductions of scalars and arrays, at each level, and atomics.
! RUN: %offload-flang %s -o %t
! RUN: %run %t
program reductions
  implicit none
  integer, parameter :: n = 3000
  real(8) :: x(n), total, rows(30)
  complex(8) :: z
  integer :: i, j, largest, bins(0:3), tickets(n), next
  logical :: isPositive

  x = [(mod(i * 37, 101) + 1, i = 1, n)]
  total = 0.5d0
  largest = -1
  isPositive = .true.
  z = (1, 1)
  !$omp target teams distribute parallel do simd &
  !$omp reduction(+: total, z) reduction(max: largest) reduction(.and.: isPositive)
  do i = 1, n
    total = total + x(i)
    z = z + cmplx(1, x(i), 8)
    largest = max(largest, int(x(i)))
    isPositive = isPositive .and. x(i) > 0
  end do
  call expect(total == sum(x) + 0.5d0 .and. z == cmplx(n + 1, sum(x) + 1, 8), 'sums')
  call expect(largest == 101 .and. isPositive, 'others')

  bins = 1
  total = 0
  !$omp target teams distribute parallel do reduction(+: bins, total) num_teams(4) thread_limit(8)
  do i = 1, n
    bins(mod(i, 4)) = bins(mod(i, 4)) + 1
    total = total + 1
  end do
  call expect(all(bins == n / 4 + 1) .and. total == n, 'array')

  largest = 0
  !$omp target teams distribute private(total) reduction(+: largest) map(from: rows)
  do j = 1, 30
    total = 0
    !$omp parallel do reduction(+: total)
    do i = 100 * j - 99, 100 * j
      total = total + x(i)
    end do
    rows(j) = total
    largest = largest + j
  end do
  call expect(all(rows == sum(reshape(x, [100, 30]), 1)) .and. largest == 465, 'rows')

  total = 0
  !$omp target teams reduction(+: total) num_teams(3)
  do j = 1, 2
    !$omp distribute parallel do reduction(+: total)
    do i = 1, n
      total = total + x(i)
    end do
  end do
  !$omp end target teams
  call expect(total == 2 * sum(x), 'twice')

  next = 0
  total = 0
  tickets = 0
  !$omp target parallel do map(next, total) private(j)
  do i = 1, n
    !$omp atomic capture
    next = next + 1
    j = next
    !$omp end atomic
    tickets(j) = 1
    !$omp atomic
    total = total + x(i)
  end do
  call expect(all(tickets == 1) .and. total == sum(x), 'atomics')
contains
  include 'Inputs/expect.inc'
end program

! Worksharing loops keep the clauses and barriers that stock flang drops on a device.
! RUN: %offload-flang %s -o %t
! RUN: %run %t
program loops
  use omp_lib
  implicit none
  integer, parameter :: n = 100
  integer :: a(n), b(n), cube(5, 0:6, -2:9), i, j, k, last, next, none
  integer(8) :: wide

  cube = 0
  !$omp target teams distribute parallel do collapse(3)
  do k = 9, -2, -1
    do j = 0, 6, 2
      do i = 1, 5
        cube(i, j, k) = cube(i, j, k) + i + 10 * j + 100 * k
      end do
    end do
  end do
  call expect(all(cube == reshape([(((merge(i + 10 * j + 100 * k, 0, mod(j, 2) == 0), i = 1, 5), &
                                     j = 0, 6), k = -2, 9)], shape(cube))), 'collapse')

  a = 0
  none = 0
  !$omp target parallel num_threads(4) map(from: b) map(tofrom: next, last)
  !$omp do
  do i = 1, n
    a(i) = i
  end do
  !$omp do schedule(dynamic, 3) lastprivate(last)
  do wide = 1, n
    b(wide) = a(n + 1 - wide)
    last = b(wide)
  end do
  !$omp do
  do i = 1, none
    b(i) = -1
  end do
  !$omp sections
  next = 0
  !$omp section
  a(1) = 0
  !$omp end sections
  !$omp critical
  !$omp task shared(last)
  last = last + 1
  !$omp end task
  !$omp taskwait
  !$omp end critical
  !$omp do ordered schedule(static, 7)
  do i = 1, n
    !$omp ordered
    next = next + 1
    a(i) = next
    !$omp end ordered
  end do
  !$omp end target parallel
  call expect(all(b == [(i, i = n, 1, -1)]) .and. last == 5, 'barrier')
  call expect(all(a == [(i, i = 1, n)]), 'ordered')

  !$omp target teams distribute parallel do num_teams(3) num_threads(2) &
  !$omp dist_schedule(static, 8) schedule(static, 2)
  do i = 1, n
    a(i) = omp_get_team_num()
    b(i) = omp_get_thread_num()
  end do
  call expect(all(a == [(mod(i / 8, 3), i = 0, n - 1)]), 'dist_schedule')
  call expect(all(b == [(mod(i / 2, 2), i = 0, n - 1)]), 'chunks')

  !$omp target parallel do num_threads(4) schedule(static)
  do i = 1, n
    a(i) = omp_get_thread_num()
  end do
  call expect(all(a == [(i / 25, i = 0, n - 1)]), 'blocks')
contains
  include 'Inputs/expect.inc'
end program

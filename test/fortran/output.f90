! A kernel's output is formatted by the host's runtime, and keeps its place. STOP ends the program.
! RUN: %offload-flang %s -o %t
! RUN: (%run %t 2>&1 || echo "status $?") | FileCheck %s
program output
  implicit none
  type pair
    integer :: key = 4
    logical :: flags(2) = [.true., .false.]
  end type
  type(pair) :: p
  integer :: i, a(5) = [1, 2, 3, 4, 5]

  ! CHECK: before
  print *, 'before'
  !$omp target
  ! CHECK-NEXT: list 1.5 (1.,-2.) 1 3 5 4 T F
  print *, 'list', 1.5, (1d0, -2d0), a(::2), p
  ! CHECK-NEXT: 002 2.50E-01|end
  write (*, '(i3.3, es10.2)', advance='no') a(2), 0.25d0
  write (6, 10) 'end'
10 format('|', a)
  !$omp end target
  ! CHECK-NEXT: after
  print *, 'after'

  ! CHECK-COUNT-8: thread [[#]] is whole
  !$omp target parallel do num_threads(8)
  do i = 1, 8
    print *, 'thread', i, 'is whole'
  end do

  ! CHECK-NEXT: Fortran ERROR STOP: code 3
  ! CHECK-NOT: unreachable
  ! CHECK: status 3
  !$omp target
  if (a(3) == 3) error stop 3
  !$omp end target
  print *, 'unreachable'
end program

! Flang's extra code must not cost a region its plan, and what the program does read must stay.
! RUN: %offload-flang -fopenmp-version=52 %s -o %t -Xoffload-linker-spirv64 --report 2>&1 | FileCheck %s
! RUN: %run %t
program plans
  implicit none
  integer, parameter :: rows = 50
  real(8), allocatable :: table(:, :)
  real(8) :: sums(rows), total, weights(0:2), own(3)
  integer :: i, j, length, last

  length = 40
  allocate(table(length, rows), source=1d0)
  ! CHECK-DAG: each iteration gets a few GPU threads, which share its `simd` loops
  !$omp target teams distribute parallel do private(total)
  do j = 1, rows
    total = 0
    !$omp simd reduction(+: total)
    do i = 1, length
      total = total + table(i, j)
    end do
    sums(j) = total
  end do
  call expect(all(sums == 40), 'rows')

  !$omp target map(last)
  !$omp simd
  do i = 1, length
    table(i, 1) = 2
  end do
  last = i
  !$omp end target
  call expect(last == 41, 'a counter that is read')

  weights = [1, 2, 3]
  !$omp target teams distribute parallel do firstprivate(weights) private(own)
  do j = 1, rows
    own = weights
    own(2:3) = own(1:2)
    associate (same => own(3:1:-1))
      own = same
    end associate
    table(1:3, j) = own
  end do
  call expect(all(table(1:3, :) == spread([2, 1, 1], 2, rows)), 'private arrays that overlap')
contains
  include 'Inputs/expect.inc'
end program

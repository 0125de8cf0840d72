! What flang cannot share out runs on one thread, and says so.
! RUN: %offload-flang %s -o %t -fopenmp-version=60 -O1 2>&1 | FileCheck %s
! RUN: %run %t
! RUN: %offload-flang %s -c -o %t.o -fopenmp-version=60 -O0 2>&1 | grep "one thread" | count 2
program work
  implicit none
  integer :: x(50), y(50)
  integer, allocatable :: z(:)
  x = 1
  y = 2
  allocate(z(50))
  ! CHECK-NOT: one thread
  !$omp target teams workdistribute
  y = 3 * x + y
  !$omp end target teams workdistribute
  ! CHECK: workdistribute.f90:[[#@LINE+1]]: warning: this `workdistribute` runs on one thread
  !$omp target teams workdistribute
  y = y + 1
  z = x + sum(y)
  !$omp end target teams workdistribute
  if (any(z /= 301)) error stop
end program

! REQUIRES: flang
! RUN: %offload-flang -g -fsanitize=address %s -o %t
! RUN: %run %t 0 2>&1 | FileCheck %s --check-prefix=RIGHT --implicit-check-not=omp-spirv
! RUN: not --crash %run %t 1 2>&1 | FileCheck %s --check-prefix=PAST
! RUN: not --crash %run %t 2 2>&1 | FileCheck %s --check-prefix=UNWRITTEN
program faults
  implicit none
  real, allocatable :: a(:, :), b(:, :)
  character :: word
  integer :: fault, i, j, n

  call get_command_argument(1, word)
  read (word, *) fault
  n = 10
  allocate (a(n, n), b(n, n), source=1.0)
  !$omp target enter data map(alloc: b)
  if (fault /= 2) then
    !$omp target update to(b)
  end if
  ! PAST: error: a kernel writes outside a mapping, at {{.*}}faults.f90:[[@LINE+7]]
  ! PAST: by: iteration {{(j = )?}}10, {{(i = )?}}10 (thread
  ! PAST: memory: element 100 of 100, just past the end of 'a{{.*}} (400 bytes
  ! UNWRITTEN: error: a kernel reads a mapping that nothing has written, at {{.*}}faults.f90:[[@LINE+4]]
  !$omp target teams distribute parallel do collapse(2) map(a)
  do j = 1, n
    do i = 1, n
      a(i + mod(fault, 2), j) = b(i, j) + j
    end do
  end do
  !$omp target exit data map(release: b)
  ! RIGHT: sum 650
  print '(a, i0)', 'sum ', nint(sum(a))
end program

! gdb stops in a Fortran kernel and prints its arrays. Crashes and profiles have Fortran's names.
! REQUIRES: flang
! RUN: mkdir -p %t.modules && %offload-flang -g -O0 -module-dir %t.modules %s -o %t 2>&1 | count 0
! RUN: %gdb-on-pocl %t | FileCheck %s
! RUN: not --crash %build/test/run-on intel-cpu cpu %t far 2>&1 | FileCheck %s --check-prefix=CRASH
! RUN: %build/test/run-on pocl cpu env LIBOMPTARGET_PROFILE=%t.json %t
! RUN: FileCheck %s --check-prefix=TRACE < %t.json
module grid
  implicit none
contains
  real function twice(value)
    !$omp declare target
    real, intent(in) :: value
    twice = value * 2
  end function

  subroutine relax(heat, source, rows, columns, far)
    integer :: rows, columns, i, j
    integer(8) :: far
    real :: heat(rows, columns), old
    real, allocatable :: source(:)
    ! TRACE: "copy to device: 'source'"
    ! TRACE: "target enter data at {{.*}}regions.f90:[[#@LINE+1]]:
    !$omp target data map(to: source)
    ! TRACE: "name":"grid::relax:[[#@LINE+3]]"
    ! TRACE: "target grid::relax:[[#@LINE+2]] at {{.*}}regions.f90:[[#@LINE+2]]:
    ! CRASH: error: target region grid::relax:[[#@LINE+1]] at {{.*}}regions.f90:{{.*}}: segmentation fault
    !$omp target teams distribute parallel do collapse(2) map(heat) private(old)
    do j = 1, columns
      do i = 1, rows
        old = heat(i, j)
        heat(i + far, j) = twice(old) + source(i)
      end do
    end do
    ! TRACE: "target exit data at {{.*}}regions.f90:[[#@LINE-11]]:
    !$omp end target data
  end subroutine
end module

program demo
  use grid
  real :: heat(3, 2)
  real, allocatable :: source(:)
  source = [10, 20, 30]
  heat = reshape([1, 2, 3, 4, 5, 6], [3, 2])
  call relax(heat, source, 3, 2, command_argument_count() * 2_8**42)
  print '(a, f5.1)', 'result', heat(2, 2)
end

! GDB: break regions.f90:32 if i == 2 .and. j == 2
! GDB: run
! CHECK: the target region in grid::relax at line
! CHECK-NEXT: heat(i + far, j) =
! GDB: print old
! CHECK-NEXT: = 5{{$}}
! GDB: print heat
! CHECK-NEXT: = ((12, 24, 36) (18, 5, 6))
! GDB: print source(3)
! CHECK-NEXT: = 30{{$}}
! GDB: step
! CHECK-NEXT: twice (value=5)
! GDB: delete
! GDB: detach
! CHECK: result 30.0

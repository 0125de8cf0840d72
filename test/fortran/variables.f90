! Kinds of variable that stock flang gets wrong in a region, or cannot compile there.
! RUN: %offload-flang %s -o %t -fopenmp-version=52
! RUN: %run %t
module tables
  implicit none
  integer, parameter :: weights(3) = [1, 4, 9]
  integer, allocatable :: table(:)
  !$omp declare target(table)
  type work
    integer :: start = 7
    integer, allocatable :: room(:)
  end type
contains
  integer function lookUp(i)
    !$omp declare target
    integer, intent(in) :: i
    lookUp = table(i)
  end function
end module

program variables
  use tables
  implicit none
  integer :: u(2), step, v(2, 2), got(3), i
  common /fields/ u, step, v
  integer, allocatable, target :: values(:)
  type(work) :: own
  complex(8) :: z
  character(:), allocatable :: text
  character(3) :: names(2)

  u = 1
  step = 2
  v = 3
  table = [10, 20, 30]
  !$omp target data map(to: table)
  table = 0
  !$omp target teams distribute parallel do
  do i = 1, 3
    got(i) = u(2) + step * v(2, 2) + twice(weights(i)) + lookUp(i)
  end do
  !$omp end target data
  call expect(all(got == [19, 35, 55]), 'constants, common blocks and an allocatable of a module')
  !$omp target map(/fields/)
  step = u(1) + v(1, 2)
  !$omp end target
  call expect(step == 4, 'a whole common block')

  allocate(own%room(2))
  own%start = 0
  z = 0
  !$omp target teams distribute parallel do private(own) map(z)
  do i = 1, 3
    own%room = i
    got(i) = own%start + sum(own%room)
    !$omp atomic
    z = z + (1, 2)
  end do
  call expect(all(got == [9, 11, 13]), 'a private of derived type')
  call expect(z == (3, 6), 'an atomic complex')

  text = 'hello'
  names = ['abc', 'def']
  call rename(names)
  call expect(all(names == ['llo', 'def']), 'lengths in descriptors')

  values = [1, 2, 3]
  !$omp target data map(values)
  values = 0
  !$omp target data use_device_addr(values)
  call reverse(values)
  !$omp end target data
  !$omp end target data
  call expect(all(values == [3, 2, 1]), 'use_device_addr')
  !$omp target data map(values) use_device_addr(values)
  call reverse(values)
  !$omp end target data
  call expect(all(values == [1, 2, 3]), 'use_device_addr beside map')
  !$omp target data map(values)
  values = 0
  call forward(values)
  !$omp end target data
  call expect(all(values == [3, 2, 1]), 'use_device_addr of an assumed shape')
contains
  subroutine forward(onHost)
    integer, target :: onHost(:)
    !$omp target data use_device_addr(onHost)
    call reverse(onHost)
    !$omp end target data
  end subroutine

  integer function twice(x)
    integer, intent(in) :: x
    twice = 2 * x
  end function

  subroutine rename(list)
    character(*) :: list(:)
    !$omp target
    list(1) = text(3:len_trim(list(2)) + 2)
    !$omp end target
  end subroutine

  subroutine reverse(onDevice)
    integer :: onDevice(:), i
    !$omp target has_device_addr(onDevice)
    forall (i = 1:3) onDevice(4 - i) = onDevice(i)
    !$omp end target
  end subroutine
  include 'Inputs/expect.inc'
end program

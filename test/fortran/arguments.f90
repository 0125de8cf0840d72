! Procedures as arguments, optional arguments in data directives, and regions that -g would break.
! RUN: %offload-flang -fopenmp-version=52 -g %s -o %t
! RUN: %run %t
module functions
  implicit none
  abstract interface
    integer function unary(x)
      integer, intent(in) :: x
    end function
  end interface
contains
  integer function square(x)
    integer, intent(in) :: x
    square = x * x
  end function

  integer function negated(x)
    integer, intent(in) :: x
    negated = -x
  end function

  integer function twice(f, x)
    procedure(unary) :: f
    integer, intent(in) :: x
    twice = f(f(x))
  end function

  integer function viaPointer(x)
    integer, intent(in) :: x
    procedure(unary), pointer :: chosen
    chosen => negated
    viaPointer = chosen(x)
  end function
end module

program arguments
  use functions
  implicit none
  integer :: results(3), cube(2, 3, 3) = 1, i
  integer, allocatable :: list(:)
  integer :: flat(4), folded(2, 2)
  equivalence (flat, folded)

  !$omp target teams distribute parallel do
  do i = 1, 3
    results(i) = twice(square, i) + viaPointer(i)
  end do
  call expect(all(results == [0, 14, 78]), 'procedures')

  call update(.false.)
  list = [1, 2]
  call update(.true., results(1), list)
  call expect(results(1) == 5 .and. all(list == [2, 3]), 'optional arguments')
  call lookUp()
  call copySection(.false.)
  call copySection(.true., list)
  call expect(all(list == [2, 9]), 'a section of an optional array')
  call negate(cube)
  call expect(all(cube == -1), 'an optional array that is entered')

  flat = [1, 2, 3, 4]
  !$omp target map(flat, folded)
  flat(1) = folded(1, 2)
  !$omp end target
  call expect(folded(1, 1) == 3, 'two names for one argument')

  !$omp parallel
  !$omp single
  !$omp target map(i) depend(inout: i)
  i = square(3)
  !$omp end target
  !$omp end single
  !$omp end parallel
  call expect(i == 9, 'a region with a dependence')
contains
  subroutine update(isGiven, number, numbers)
    logical, intent(in) :: isGiven
    integer, optional :: number
    integer, optional, allocatable :: numbers(:)
    !$omp target data map(number, numbers) use_device_addr(number, numbers)
    call expect(present(numbers) .eqv. isGiven, 'present')
    !$omp target has_device_addr(number, numbers)
    if (isGiven) number = 5
    if (present(numbers)) numbers(:) = numbers + 1
    !$omp end target
    !$omp end target data
  end subroutine

  subroutine copySection(isGiven, shaped, explicit, pointed)
    logical, intent(in) :: isGiven
    integer, optional :: shaped(:), explicit(size(list))
    integer, optional, pointer :: pointed(:)
    !$omp target enter data map(to: shaped(2:2), pointed(2:5))
    !$omp target map(shaped(2:2), pointed(2:5))
    if (isGiven) shaped(2) = 9
    !$omp end target
    !$omp target exit data map(from: shaped(2:2), pointed(2:5))
    !$omp target data map(shaped, explicit) use_device_addr(shaped, explicit)
    call expect(present(shaped) .eqv. isGiven, 'mapped and looked up')
    !$omp end target data
  end subroutine

  subroutine negate(values)
    integer, optional :: values(1:, 3:, 3:)
    !$omp target enter data map(to: values)
    values = 0
    !$omp target map(alloc: values)
    values(:, :, :) = -values
    !$omp end target
    !$omp target exit data map(from: values)
  end subroutine

  subroutine lookUp(shaped, scalar, address)
    use iso_c_binding
    type(c_ptr), optional :: address
    integer, optional :: shaped(:)
    integer, optional, pointer :: scalar
    !$omp target data map(scalar) use_device_addr(shaped) use_device_ptr(address)
    call expect(.not. present(address), 'a C pointer')
    call expect(.not. present(shaped), 'an assumed shape')
    !$omp end target data
  end subroutine
  include 'Inputs/expect.inc'
end program

! Arrays of every kind reach the device and come back.
! RUN: %offload-flang %s -g -o %t
! RUN: %run %t
module state
  implicit none
  integer :: offset = 0
  integer, allocatable :: table(:)
  !$omp declare target(offset, table)
  integer :: linked(2) = 0
  !$omp declare target link(linked)
  integer, parameter :: primes(3) = [2, 3, 5]
  type field
    integer :: n
    real, allocatable :: values(:)
  end type
contains
  integer function lookUp(i)
    !$omp declare target
    integer, intent(in) :: i
    lookUp = offset + table(i) * primes(i) + linked(2)
  end function
end module

program mapping
  use state
  implicit none
  integer, allocatable, target :: cube(:, :, :), expected(:, :, :)
  integer, pointer :: row(:)
  type(field) :: f
  logical :: isSet
  character :: letter
  character(5) :: word
  integer :: i, j, k, got(3)
  integer, save :: own
  !$omp declare target(own)

  table = [1, 10, 99]
  !$omp target
  table(3) = table(3) + 1
  !$omp end target
  offset = 5
  own = 1
  !$omp target update to(offset, own)
  !$omp target enter data map(always, to: table)
  offset = 0
  letter = 'x'
  word = 'hello'
  linked = 1000
  !$omp target map(from: got) map(to: linked)
  got = [lookUp(3), ichar(letter) * own, ichar(word(5:5))]
  !$omp end target
  call expect(all(got == [1505, 120, 111]), 'module variables and characters')

  allocate(cube(-1:8, 4, 0:5), source=0)
  expected = cube
  j = 3
  k = 2
  !$omp target map(cube(2:5, j, k))
  cube(2:5, j, k) = lbound(cube, 1)
  !$omp end target
  expected(2:5, j, k) = -1
  call expect(all(cube == expected), 'section')

  call fill(cube(7:0:-2, 2:3, 4))
  expected(7:0:-2, 2:3, 4) = reshape([((i + 10 * j, i = 1, 4), j = 1, 2)], [4, 2])
  row => cube(8, :, 5)
  !$omp target
  row = 9
  !$omp end target
  expected(8, :, 5) = 9
  call expect(all(cube == expected), 'gaps')

  !$omp target data map(to: cube)
  !$omp target
  cube = cube + 1
  !$omp end target
  !$omp target update from(cube(1, j, k))
  !$omp end target data
  expected(1, j, k) = 1
  call expect(all(cube == expected), 'present')

  f = field(3, [1., 2., 3.])
  !$omp target teams distribute parallel do map(f)
  do i = 1, f%n
    f%values(i) = f%values(i) * f%n
  end do
  call expect(all(f%values == [3, 6, 9]), 'component')

  isSet = .false.
  call nest()
  call expect(isSet, 'a scalar of the enclosing procedure')
  call choose(got)
  call expect(all(got == 0), 'absent')
  call choose(got, 1, [2], [3])
  call expect(all(got == [1, 2, 3]), 'optional')
contains
  subroutine nest()
    !$omp target map(tofrom: isSet)
    isSet = .true.
    !$omp end target
  end subroutine

  subroutine choose(got, scalar, assumed, explicit)
    integer :: got(3)
    integer, optional :: scalar, assumed(:), explicit(1)
    logical :: hasScalar
    hasScalar = present(scalar)
    !$omp target
    got = 0
    if (hasScalar) got(1) = scalar
    if (present(assumed)) got(2) = assumed(1)
    if (present(explicit)) got(3) = explicit(1)
    !$omp end target
  end subroutine

  subroutine fill(part)
    integer :: part(:, :), i, j
    !$omp target teams distribute parallel do collapse(2) map(from: part)
    do j = 1, size(part, 2)
      do i = 1, size(part, 1)
        part(i, j) = i + 10 * j
      end do
    end do
  end subroutine
  include 'Inputs/expect.inc'
end program

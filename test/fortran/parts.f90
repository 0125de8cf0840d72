! Parts of variables that flang would map from the wrong places, or copy back in vain.
! RUN: %offload-flang %s -o %t
! RUN: %run %t
program parts
  implicit none
  type table
    integer :: ghosted(0:3)
    integer :: counts(4)
    integer, pointer :: view(:) => null()
    integer :: after
  end type
  type patch
    integer, allocatable :: cells(:, :)
  end type
  type holder
    type(patch), allocatable :: inner
    integer :: last
  end type
  type(table) :: one, two
  type(table), allocatable :: made
  type(holder) :: nest
  type(patch), allocatable :: patches(:)
  character(3) :: names(3)
  character(3), allocatable :: more(:)
  integer, allocatable :: late(:)

  one%ghosted = [1, 2, 3, 4]
  !$omp target map(one%ghosted(1:2))
  one%ghosted(2) = 10 * one%ghosted(1)
  !$omp end target
  call expect(all(one%ghosted == [1, 2, 20, 4]), 'a component with lower bounds')

  two%counts = 7
  !$omp target map(one%counts(4:4), one%ghosted(3:3), two%counts(4:4), two%ghosted(3:3))
  one%counts(4) = two%counts(4) + one%ghosted(3)
  !$omp end target
  call expect(one%counts(4) == 11, 'sections at the ends of components')

  allocate(one%view(1), source=5)
  !$omp target enter data map(to: one, one%after, one%view)
  !$omp target
  one%after = one%view(1)
  !$omp end target
  !$omp target exit data map(from: one%view, one)
  call expect(one%after == 5, 'a variable beside its components')

  allocate(made)
  made%counts = 1
  !$omp target enter data map(to: made)
  made%counts = -1
  !$omp target update from(made%counts)
  !$omp target exit data map(delete: made)
  call expect(all(made%counts == 1), "an update of an allocatable's component")

  allocate(nest%inner)
  allocate(nest%inner%cells(2, 3), source=0)
  !$omp target map(nest%last, nest%inner%cells(1:2, 2:2))
  nest%inner%cells(:, 2) = 4
  nest%last = 9
  !$omp end target
  call expect(all([nest%inner%cells] == [0, 0, 4, 4, 0, 0]), 'a section behind an allocatable')
  call expect(nest%last == 9, 'a component beside it')

  allocate(patches(250000))
  patches(1)%cells = reshape([6], [1, 1])
  !$omp target map(patches)
  patches(1)%cells(1, 1) = patches(1)%cells(1, 1) + 1
  !$omp end target
  call expect(patches(1)%cells(1, 1) == 7, "more elements than the host's stack has descriptors")

  names = ['one', 'two', 'six']
  more = names
  !$omp target map(names(2:3), more(2:3))
  names(3) = more(2)
  more(3) = 'ten'
  !$omp end target
  call expect(names(3) == 'two' .and. more(3) == 'ten', 'sections of texts')

  call shift(names)
  call expect(names(2) == 'two' .and. names(1) == 'two', 'texts of an assumed length')

  !$omp target firstprivate(names) map(more)
  more(1) = names(3)
  !$omp end target
  call expect(more(1) == 'two', 'firstprivate texts')

  !$omp target data map(late)
  late = [1, 2]
  !$omp end target data
  call expect(allocated(late), 'allocated while it was mapped')
contains
  subroutine shift(texts)
    character(*) :: texts(:)
    !$omp target map(texts(1:2))
    texts(1) = texts(2)
    !$omp end target
  end subroutine
  include 'Inputs/expect.inc'
end program

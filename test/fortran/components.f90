! Components of derived types reach the device and come back, however directives group them.
! RUN: %offload-flang %s -o %t
! RUN: %run %t
module types
  implicit none
  type field
    integer, allocatable :: density(:), energy(:)
  end type
  type tile
    integer :: first
    type(field) :: inner
  end type
  type chunk
    integer :: factor
    type(tile), allocatable :: tiles(:)
  end type
  type view
    integer :: factor
    integer, pointer :: values(:) => null()
  end type
  type link
    integer, allocatable :: values(:)
    type(link), pointer :: next => null()
  end type
  type base
    integer :: factor = 2
  end type
  type, extends(base) :: solver
    integer, allocatable :: x(:)
  end type
end module

program components
  use types
  implicit none
  type(chunk) :: mesh
  type(view) :: one
  type(view), allocatable :: views(:)
  type(link), pointer :: head
  type(solver) :: s
  integer :: i, k

  allocate(mesh%tiles(2))
  do k = 1, 2
    mesh%tiles(k) = tile(2, field([k, k, k], [0, 0, 0]))
    !$omp target enter data map(to: mesh%tiles(k)%inner%density, mesh%tiles(k)%inner%energy)
  end do
  mesh%factor = 10
  mesh%tiles(2)%inner%density = -1
  !$omp target teams distribute
  do k = 1, 2
    do i = mesh%tiles(k)%first, 3
      mesh%tiles(k)%inner%energy(i) = mesh%factor * mesh%tiles(k)%inner%density(i)
    end do
  end do
  !$omp target update from(mesh%tiles(2)%inner%energy)
  call expect(all([mesh%tiles(1)%inner%energy, mesh%tiles(2)%inner%energy] == [0, 0, 0, 0, 20, 20]), &
              'update')
  do k = 1, 2
    !$omp target exit data map(from: mesh%tiles(k)%inner%energy)
    !$omp target exit data map(delete: mesh%tiles(k)%inner%density)
  end do
  call expect(all(mesh%tiles(1)%inner%energy == [0, 10, 10]), 'exit')

  allocate(one%values(2), source=1)
  one%factor = 3
  !$omp target enter data map(to: one)
  one%values = 2
  !$omp target enter data map(to: one%values)
  !$omp target
  one%values(2) = one%values(1) * one%factor
  !$omp end target
  !$omp target exit data map(from: one%values)
  !$omp target exit data map(delete: one)
  call expect(all(one%values == [2, 6]), "a pointer's target is counted once")

  allocate(views(2))
  !$omp target enter data map(to: views)
  do k = 1, 2
    allocate(views(k)%values(1), source=k)
    !$omp target enter data map(to: views(k)%values)
  end do
  !$omp target
  views(1)%values(1) = 5 * views(2)%values(1)
  !$omp end target
  !$omp target exit data map(from: views(1)%values)
  call expect(views(1)%values(1) == 10, 'an array of pointers')

  allocate(head)
  head%values = [1, 2]
  !$omp target
  head%values(1) = 8
  !$omp end target
  call expect(all(head%values == [8, 2]), 'a type that points to its own kind')

  s%x = [1, 2]
  !$omp target
  s%x(1) = s%x(2) * s%factor
  !$omp end target
  call expect(all(s%x == [4, 2]), 'the components beside an allocatable')
  !$omp target enter data map(to: s%x)
  s%factor = 3
  call step(s)
  !$omp target exit data map(from: s%x)
  call expect(all(s%x == [12, 6]), 'a polymorphic dummy')
  call mapSeveralElements()
contains
  subroutine mapSeveralElements()
    type block
      type(field), allocatable :: inner
      type(field) :: sides(-1:0, 2:3)
      integer :: counts(2)
    end type
    type(block) :: blocks(3)
    integer :: k

    blocks(2)%sides(0, 2)%energy = [1, 2]
    !$omp target enter data map(to: blocks(2)%sides(0, 2)%energy)
    blocks(2)%sides(0, 2)%energy = 0
    !$omp target exit data map(from: blocks(2)%sides(0, 2)%energy)
    call expect(all(blocks(2)%sides(0, 2)%energy == [1, 2]), 'lower bounds on the way')

    do k = 1, 3
      blocks(k)%inner = field([k], [0])
    end do
    !$omp target map(blocks(3)%inner%density, blocks(1)%inner%density, blocks(1)%inner%energy)
    blocks(1)%inner%energy(1) = blocks(1)%inner%density(1)
    blocks(3)%inner%density(1) = 30
    !$omp end target
    call expect(blocks(1)%inner%energy(1) == 1 .and. blocks(3)%inner%density(1) == 30, &
                'an allocatable on the way in each element')

    !$omp target enter data map(alloc: blocks(3)%counts, blocks(2)%counts)
    !$omp target map(alloc: blocks(3)%counts, blocks(2)%counts)
    blocks(2)%counts = 2
    blocks(3)%counts = 3
    !$omp end target
    blocks(2)%counts = 0
    !$omp target exit data map(from: blocks(3)%counts, blocks(2)%counts)
    call expect(all([blocks(2)%counts, blocks(3)%counts] == [2, 2, 3, 3]), 'a later element first')
  end subroutine

  subroutine step(this)
    class(solver) :: this
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, 2
      this%x(i) = this%x(i) * this%factor
    end do
  end subroutine
  include 'Inputs/expect.inc'
end program

! Stock flang loses a reduction's result, and shares a scalar among all iterations.
! RUN: %offload-flang %s -o %t -fdo-concurrent-to-openmp=device
! RUN: %run %t
program concurrent
  implicit none
  integer, parameter :: n = 5000
  real(8), allocatable :: x(:)
  real(8) :: total, square, grid(20, 30)
  integer :: i, j, found, largest, flag(1), table(3, 2)
  type field
    integer :: factor
    integer, allocatable :: values(:)
  end type
  type(field) :: f

  ! It is 1 only on the device.
  flag = 1
  !$omp target enter data map(to: flag)
  flag = 0
  allocate(x(n))
  found = -1
  square = 0
  do concurrent (i = 1:n)
    square = real(i, 8)**2
    x(i) = sqrt(square) * flag(1)
    if (square == 49) found = i
  end do
  call expect(all(x == [(i, i = 1, n)]) .and. found == 7, 'scalars')

  total = 1
  largest = 0
  do concurrent (i = 1:n) reduce(+: total) reduce(max: largest)
    total = total + x(i) * flag(1)
    largest = max(largest, int(x(i)))
  end do
  call expect(total == sum(x) + 1 .and. largest == n, 'reduce')

  do concurrent (j = 1:30, i = 1:20) local(square)
    square = i * flag(1)
    grid(i, j) = square + 100 * j
  end do
  call expect(all(grid == reshape([((i + 100 * j, i = 1, 20), j = 1, 30)], [20, 30])), 'nest')

  f = field(3, [1, 2])
  do concurrent (i = 1:2)
    f%values(i) = f%values(i) * f%factor * flag(1)
  end do
  call expect(all(f%values == [3, 6]), 'components')

  total = 0
  !$omp target teams distribute parallel do reduction(+: total) private(square)
  do i = 1, 4
    square = i * i
    total = total + square
  end do
  do concurrent (i = 1:4) reduce(+: total) local(square)
    square = i * i
    total = total + square
  end do
  call expect(total == 60, "the same reduction as OpenMP's")

  call number(table(:, 1))
  call expect(all(table(:, 1) == [-1, 0, 1]), 'an assumed shape with lower bounds')
  associate (values => f%values)
    do concurrent (i = 1:1)
      values(:) = values + 1
    end do
  end associate
  call expect(all(f%values == [4, 7]), 'an associated component')

  table = 0
  !$omp target teams distribute
  do j = 1, 2
    do concurrent (i = 1:3)
      table(i, j) = j * flag(1)
    end do
    call addIndex(table(:, j))
  end do
  call addIndex(table(:, 2))
  call expect(all([table] == [2, 3, 4, 4, 6, 8]), 'in device code')
contains
  subroutine number(cells)
    integer :: cells(-1:), i
    do concurrent (i = -1:1)
      cells(i) = i
    end do
  end subroutine

  subroutine addIndex(column, more)
    integer :: column(:), i
    integer, optional :: more(:)
    logical :: hasMore
    hasMore = present(more)
    do concurrent (i = 1:3)
      column(i) = column(i) + i
      if (hasMore) column(i) = more(i)
    end do
  end subroutine
  include 'Inputs/expect.inc'
end program

! Fortran lets the iterations of a `do concurrent` use any variable as a temporary. Each loop here
! takes long enough for several threads to meet.
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: %offload-flang -c %S/Inputs/library.f90
! RUN: %offload-flang %s library.o -fdo-concurrent-to-openmp=device 2>&1 | FileCheck %s --implicit-check-not=warning
! RUN: %run ./a.out
! CHECK: warning: Mapping `do concurrent` to OpenMP is still experimental
module helpers
  use library
  implicit none
  type point
    real(8) :: x, y
    integer :: tag(2)
  end type
  integer :: saved(12)
contains
  pure subroutine spread(t, i)
    integer, intent(out) :: t(:)
    integer, value :: i
    integer :: k
    do k = 1, size(t)
      t(k) = i + k
    end do
  end subroutine

  pure subroutine accumulate(a, i, j)
    integer, intent(inout) :: a(:, :)
    integer, value :: i
    integer, intent(in) :: j
    a(i, j) = i
    a(i, j) = a(i, j) + j
  end subroutine
end module

program temporaries
  use helpers
  implicit none
  integer, parameter :: n = 30000, m = 5
  integer :: i, j, k, flag(1), out(n), indices(n), pick(n)
  integer, allocatable :: long(:), grid(:, :)

  ! It is 1 only on the device.
  flag = 1
  !$omp target enter data map(to: flag)
  flag = 0
  indices = [(i, i = 1, n)]
  pick = mod(indices, 3) + 1
  allocate(long(n), grid(n / m, m))
  call copied(out, pick, flag)
  call serial(out, pick, flag, 3)
  call parallel(out, flag)
contains
  subroutine copied(out, pick, flag)
    integer :: out(n), pick(n), flag(1), t(3), from0(0:2), kept(6), i, j, k
    type(point) :: p

    do concurrent (i = 1:n)
      call spread(t, i)
      out(i) = t(pick(i)) * flag(1)
    end do
    call expect(all(out == indices + pick), 'a subroutine assigns it')

    do concurrent (i = 1:n)
      call fill(t, indices, i)
      out(i) = t(pick(i)) * flag(1)
    end do
    call expect(all(out == indices * pick), 'one in another file')

    do concurrent (i = 1:n)
      do k = 0, 2
        from0(k) = i + k
        saved(k + 2) = i
      end do
      out(i) = (from0(pick(i) - 1) + saved(pick(i) + 1) - saved(3)) * flag(1)
    end do
    call expect(all(out == indices + pick - 1), 'a lower bound, and a module variable')

    do concurrent (i = 1:n)
      p = point(i, 2, [0, 0])
      p%tag(mod(i, 2) + 1) = 1
      out(i) = (int(p%x * p%y) * sum(p%tag) + pick(i)) * flag(1)
    end do
    call expect(all(out == 2 * indices + pick), 'a derived type')

    do concurrent (i = 1:n)
      associate (part => t(1:3))
        where (pick(1:3) > 0) part = i
      end associate
      t([1, 2]) = t(3) + 1
      out(i) = t(pick(i)) * flag(1)
    end do
    call expect(all(out == indices + merge(0, 1, pick == 3)), 'associate, where and a vector')

    do concurrent (i = 1:n / 3, j = 1:3)
      t(j) = i
      out(i + (j - 1) * (n / 3)) = t(min(j, pick(2))) * flag(1)
    end do
    call expect(all(out == mod(indices - 1, n / 3) + 1), 'only one of two indices')

    ! An element that just one iteration assigns keeps that value, and one that none does its own.
    kept = -1
    do concurrent (i = 1:n)
      kept(pick(i)) = i
      if (i > n - 2) kept(4 + n - i) = i
      out(i) = (kept(pick(i)) + kept(6)) * flag(1)
    end do
    call expect(all(out == indices - 1) .and. all(kept(4:) == [n, n - 1, -1]), 'kept values')
    do concurrent (i = 1:flag(1) + 1)
      t = [7, 8, 9]
      out(i) = t(pick(i))
    end do
    call expect(all(t == [7, 8, 9]), 'one iteration')
  end subroutine

  subroutine serial(out, pick, flag, length)
    integer :: out(n), pick(n), flag(1), length, automatic(length), large(2000), i
    integer, allocatable :: work(:)
    integer, target :: rows(3, 4)

    allocate(work(length))
    do concurrent (i = 1:n)
      ! CHECK: temporaries.f90:[[#@LINE+1]]: warning: {{.*}} runs on one thread, {{.*}} 'work'
      call spread(work, i)
      out(i) = work(pick(i)) * flag(1)
    end do
    call expect(all(out == indices + pick), 'allocatable')

    do concurrent (i = 1:n)
      ! CHECK: [[#@LINE+1]]: warning: {{.*}} 'automatic'
      automatic = i
      out(i) = automatic(pick(i)) * flag(1)
    end do
    call expect(all(out == indices), 'automatic')

    do concurrent (i = 1:1000)
      ! CHECK: [[#@LINE+1]]: warning: {{.*}} 'large'
      large(i:i + 1) = i
      out(i) = sum(large(i:i + 1)) * flag(1)
    end do
    call expect(all(out(:1000) == 2 * indices(:1000)), 'sections that overlap')

    do concurrent (i = 1:1000)
      ! CHECK: [[#@LINE+1]]: warning: {{.*}} 'large'
      large(i) = i
      large(i + 1) = -1
      out(i) = large(i) * flag(1)
    end do
    call expect(all(out(:1000) == indices(:1000)), 'neighbours')

    do concurrent (i = 1:n)
      block
        integer, pointer :: row(:)
        row => rows(:, 1)
        ! CHECK: [[#@LINE+1]]: warning: {{.*}} 'rows'
        row = i
      end block
      out(i) = rows(pick(i), 1) * flag(1)
    end do
    call expect(all(out == indices), 'through a pointer')

    do concurrent (i = 1:flag(1))
      ! CHECK: [[#@LINE+1]]: warning: {{.*}} 'work'
      work = i
      out(1) = -work(1)
    end do
    call expect(out(1) == 1, 'no iterations')
  end subroutine

  ! None of these arrays is a temporary, so no warning may come.
  subroutine parallel(out, flag)
    integer :: out(n), flag(1), i, j, k, at

    do concurrent (i = 1:n / m, j = 1:m)
      call accumulate(grid, i, j)
      at = (j - 1) * (n / m) + i
      long(at) = grid(i, j) - j
      out(at) = long(at) * flag(1)
    end do
    call expect(all(out == mod(indices - 1, n / m) + 1), 'own elements')

    do concurrent (i = 1:n:m)
      do k = i, i + m - 1
        long(k) = k
        out(k) = long(k) * flag(1)
      end do
    end do
    call expect(all(out == indices), 'blocks')

    do concurrent (i = 1:n)
      do k = 1, 2
        long(indices(i)) = long(indices(i)) + flag(1)
      end do
      call fill(pick(i:i), indices, i)
    end do
    call expect(all(long == indices + 2) .and. all(pick == indices), 'updates and inputs')

    do concurrent (i = 1:n / m, j = 1:m)
      if (j == 1) long(i) = i
      if (j == 1) grid(i, 1) = long(i) * flag(1)
    end do
    call expect(all(grid(:, 1) == indices(:n / m)), 'one value of an index')

    do concurrent (i = 1:n) &
        shared(out, long)
      long(indices(i)) = i
      out(i) = long(indices(i)) * flag(1)
    end do
    call expect(all(out == indices), 'shared')
  end subroutine
  include 'Inputs/expect.inc'
end program

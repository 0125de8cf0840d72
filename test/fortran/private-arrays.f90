! A thread's copies of arrays whose size is not constant, for reductions and as work space.
! RUN: %offload-flang -fopenmp-version=52 %s -o %t
! RUN: env LIBOMPTARGET_HEAP_SIZE=1048576 %run %t
program private_arrays
  implicit none
  integer, parameter :: n = 700
  integer, allocatable :: bins(:), work(:)
  integer :: results(n), i, round

  allocate(bins(0:6), source=1)
  !$omp target teams distribute parallel do reduction(+: bins)
  do i = 1, n
    bins(mod(i, 7)) = bins(mod(i, 7)) + 1
  end do
  call expect(all(bins == 101), 'an allocatable')
  call findLargest(bins, 7)
  call expect(all(bins == [700, (i, i = 694, 699)]), 'an explicit shape')
  bins = 0
  call countAll(bins)
  call expect(all(bins == 100), 'an assumed shape')

  allocate(work(9))
  !$omp target teams distribute parallel do private(work) num_teams(4) thread_limit(8)
  do i = 1, n
    work = [1, 2, i]
    results(i) = sum(work)
  end do
  call expect(all(results == [(i + 3, i = 1, n)]), 'allocated anew by an assignment')

  ! Together these would not fit the heap.
  deallocate(work)
  do round = 1, 300
    !$omp target teams distribute parallel do private(work) num_teams(2) thread_limit(2)
    do i = 1, 4
      if (.not. allocated(work)) allocate(work(2000))
      work(i) = round
      results(i) = work(i)
    end do
  end do
  call expect(all(results(:4) == 300), 'freed where the construct ends')
  call repeatInRegion(1000)

  !$omp target teams distribute parallel do
  do i = 1, 100
    results(i) = sum(ramp(i) - ramp(i) / 2 * 2)
  end do
  call expect(all(results(:100) == [((i + 1) / 2, i = 1, 100)]), 'small and large temporaries')
contains
  function ramp(length)
    integer :: length, ramp(length), i
    do i = 1, length
      ramp(i) = i
    end do
  end function

  subroutine repeatInRegion(length)
    integer :: length, space(length), total, i, round
    total = 0
    !$omp target parallel num_threads(2) map(total)
    do round = 1, 100
      !$omp do private(space) reduction(+: total)
      do i = 1, 2
        space = i
        total = total + sum(space)
      end do
    end do
    !$omp end target parallel
    call expect(total == 300 * length, 'more in all than fits the stack')
  end subroutine

  subroutine findLargest(largest, count)
    integer :: count, largest(0:count - 1), i
    !$omp target teams loop reduction(max: largest)
    do i = 1, n
      largest(mod(i, count)) = max(largest(mod(i, count)), i)
    end do
  end subroutine

  subroutine countAll(counts)
    integer :: counts(0:), i
    !$omp target parallel do reduction(+: counts) map(counts)
    do i = 1, n
      counts(mod(i, size(counts))) = counts(mod(i, size(counts))) + 1
    end do
  end subroutine
  include 'Inputs/expect.inc'
end program

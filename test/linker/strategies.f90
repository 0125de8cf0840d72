! Fortran's regions get the strategies that C's get.
! REQUIRES: flang
! RUN: %offload-flang %s -fPIC -shared -o %t -Xoffload-linker-spirv64 --report \
! RUN:   -Xoffload-linker-spirv64 --jobs=1 2> %t.report
! RUN: grep -A2 'on a GPU:' %t.report | grep -v '^--' | tr '\n' ' ' | sed 's/omp-spirv:/\n/g' \
! RUN:   | sort -n -k8 | FileCheck %s
subroutine regions(a, rows, n, total)
  real :: a(:, :), rows(:)
  ! CHECK: line [[@LINE+1]], {{.*}} a loop whose iterations go to neighbouring GPU threads
  !$omp target teams distribute parallel do simd collapse(2) reduction(+: total)
  do j = 1, n
    do i = 1, n
      total = total + a(i, j)
    end do
  end do
  ! CHECK: line [[@LINE+1]], {{.*}} each team is one GPU thread, beside its neighbours
  !$omp target teams distribute
  do j = 1, n
    rows(j) = j
  end do
  ! CHECK: line [[@LINE+1]], {{.*}} as many GPU threads as suit its loops
  !$omp target teams distribute private(total)
  do j = 1, n
    total = 0
    !$omp parallel do reduction(+: total)
    do i = 1, n
      total = total + a(i, j)
    end do
    rows(j) = total
  end do
  ! CHECK: line [[@LINE+1]], {{.*}} which share its `simd` loops
  !$omp target teams distribute
  do j = 1, n
    !$omp simd
    do i = 1, n
      a(i, j) = a(i, j) * rows(j)
    end do
  end do
end

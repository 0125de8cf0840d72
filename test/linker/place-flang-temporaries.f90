! REQUIRES: flang
! RUN: %check-pass program
! CHECK: icmp ugt i64 %{{.*}}, 256
! CHECK: call ptr @malloc
! CHECK: phi ptr
subroutine squareColumns(a)
  real :: a(:, :)
  !$omp target parallel do
  do j = 1, 8
    a(:, j) = squares(a(:, j)) + 1
  end do
contains
  function squares(x)
    real :: x(:), squares(size(x))
    squares = x * x
  end function
end

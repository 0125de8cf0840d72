! REQUIRES: flang
! RUN: %check-pass cpu
! CHECK: icmp eq i64 %{{.*}}, 4
subroutine fill(a)
  real :: a(:)
  !$omp target teams distribute parallel do
  do i = 1, size(a)
    a(i) = i
  end do
end

! Flang allows a product to be fused with a sum, and leaves that to the back end.
! REQUIRES: flang
! RUN: %check-pass cpu
! CHECK: call {{.*}}@llvm.fmuladd
subroutine update(x, a, y)
  !$omp target map(y)
  y = a * x + y
  !$omp end target
end

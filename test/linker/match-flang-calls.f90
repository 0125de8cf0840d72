! REQUIRES: flang
! RUN: %check-pass program
! CHECK-DAG: call void @__divdc3(ptr
! CHECK-DAG: call void @cexp(ptr
subroutine compute(z)
  complex(8) :: z(2)
  !$omp target map(z)
  z(1) = exp(z(1) / z(2))
  !$omp end target
end

! REQUIRES: flang
! RUN: %check-pass program
! CHECK-DAG: call void @__divdc3(ptr
! CHECK-DAG: call void @cexp(ptr
! CHECK-DAG: fptosi double
subroutine compute(z, i)
  complex(8) :: z(2)
  !$omp target map(z, i)
  z(1) = exp(z(1) / z(2))
  i = int(z(2)%re)
  !$omp end target
end

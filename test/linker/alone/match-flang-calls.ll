; RUN: %check-alone program

declare { double, double } @fromC()

define { double, double } @fromFortran() "omp-spirv-flang" {
  ; CHECK: call void @fromC(ptr
  %z = call { double, double } @fromC()
  ret { double, double } %z
}

define void @caller() "omp-spirv-flang" {
  ; Flang's functions agree with each other.
  ; CHECK: call { double, double } @fromFortran()
  %z = call { double, double } @fromFortran()
  ret void
}

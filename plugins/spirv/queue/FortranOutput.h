// Runs a kernel's Fortran output and STOP statements through the program's own Fortran runtime.
#pragma once

#include "omp-spirv/Fortran.h"

#include <map>
#include <span>
#include <string>
#include <vector>

namespace ompspirv {

class FortranOutput {
public:
  /// Takes a record's body. A statement runs when its last record has come.
  void add(std::span<const char> body);
  /// Ends the process, if a STOP statement came.
  void stopIfAsked() const;

  struct Part : fortran::OutputRecord {
    std::string data;
  };

private:
  std::map<uint64_t, std::vector<Part>> statements;
  std::vector<Part> stops;
};

} // namespace ompspirv

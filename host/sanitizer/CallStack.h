#pragma once

#include <string>
#include <vector>

namespace ompspirv::sanitizer {

class CallStack {
public:
  static CallStack here();
  /// ` at file:line` of the program's call into this library. That takes the host's sanitizer and
  /// llvm-symbolizer; without them it gives nothing.
  [[nodiscard]] std::string describe() const;

private:
  std::vector<void *> returns;
};

} // namespace ompspirv::sanitizer

#pragma once

#include "support/Llvm.h"

namespace ompspirv {

/// LLVM vectorises a floating-point maximum or minimum only if there are no NaNs. While this object
/// lives, the loops that may be split among lanes claim so. Only the vectoriser may run meanwhile:
/// it keeps each comparison as it is, and so each lane does what a thread would.
class ExtremaWithoutNans {
public:
  explicit ExtremaWithoutNans(Module &module);
  ~ExtremaWithoutNans();
  ExtremaWithoutNans(const ExtremaWithoutNans &) = delete;
  ExtremaWithoutNans &operator=(const ExtremaWithoutNans &) = delete;

private:
  Module &module;
  bool hasClaimed = false;
};

} // namespace ompspirv

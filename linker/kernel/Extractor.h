// Copies one kernel out of the program, in time that depends on the kernel's size alone.
#pragma once

#include "omp-spirv/Image.h"
#include "support/Calls.h"

#include <llvm/Transforms/Utils/ValueMapper.h>

#include <map>

namespace ompspirv {

/// Marks the functions that need a copy for each place. Run it once, before any extraction.
void markPlaceDependence(Module &program);

class Extractor final : ValueMaterializer {
public:
  Extractor(const Module &program, const std::unique_ptr<Module> &kernel, Shape shape,
            bool hasWarps)
      : program(program), kernel(kernel), shape(shape), hasWarps(hasWarps) {}

  /// Copies a function of the serial part with all that it reaches, folding the place and shape.
  Function *import(StringRef name, Place place = Place::Serial);

private:
  Value *materialize(Value *value) override;
  Function *copyOf(const Function &original, Place place);
  void fill(const Function &original, Place place, Function &copy);

  struct Pending {
    const Function *original;
    Place place;
    Function *copy;
  };

  const Module &program;
  const std::unique_ptr<Module> &kernel;
  Shape shape;
  bool hasWarps;
  std::map<std::pair<const Function *, Place>, Function *> copies;
  SmallVector<Pending> pending;
  /// Placeholders for callees. A callee is copied only if its call is still there once the place
  /// and shape have been folded.
  DenseMap<const Function *, Function *> standIns;
  DenseMap<const Value *, const Function *> originals;
  SmallVector<const GlobalVariable *> constants;
};

} // namespace ompspirv

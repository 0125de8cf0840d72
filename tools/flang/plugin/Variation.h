// How a number or an address differs from one iteration of a `do concurrent` to another.
#pragma once

#include "Mlir.h"

namespace ompspirv {

/// A number is taken as a sum of terms. It tells the loop's indices in it apart if at most one term
/// moves in steps of 1, as in `i + (j - 1) * n`. The factors of the others are taken for strides.
struct Variation {
  [[nodiscard]] bool varies() const { return indices != 0 || isOpaque; }
  [[nodiscard]] bool isFixed() const { return !varies() && unitTerms == 0; }
  [[nodiscard]] bool tellsIndices() const { return !isOpaque && unitTerms <= 1; }

  void add(const Variation &term) {
    indices |= term.indices;
    unitTerms += term.unitTerms;
    hasCounter |= term.hasCounter;
    isOpaque |= term.isOpaque;
  }

  /// Adds the counter of a loop within the iteration.
  [[nodiscard]] Variation counting() const {
    Variation counter = *this;
    ++counter.unitTerms;
    counter.hasCounter = true;
    return counter;
  }

  /// For an address.
  void addSubscript(const Variation &subscript, unsigned dimension) {
    if (!subscript.tellsIndices()) {
      isOpaque |= subscript.varies();
      return;
    }
    indices |= subscript.indices;
    if (subscript.indices != 0 && subscript.unitTerms == 1 && !subscript.hasCounter)
      shift += hash_combine(subscript.identity, dimension);
  }

  /// The same for values that are worked out alike.
  size_t identity = 0;
  /// A bit for each of the loop's indices. An address has those that its subscripts tell.
  unsigned indices = 0;
  unsigned unitTerms = 0;
  bool hasCounter = false;
  /// It also varies in a way that is not known.
  bool isOpaque = false;

  /// For an address: see `SharedAccess`.
  mlir::Operation *variable = nullptr;
  std::string components;
  size_t shift = 0;
  /// The variable is a pointer whose target is not known.
  bool isThroughPointer = false;
};

} // namespace ompspirv

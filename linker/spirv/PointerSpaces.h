// Which memory each pointer points into, judged by where it came from and not by its type.
#pragma once

#include "support/Calls.h"

namespace ompspirv {

class PointerSpaces {
public:
  explicit PointerSpaces(Module &module);

  /// For a function, the space of its result.
  [[nodiscard]] Space of(const Value *pointer) const { return find(pointer).value_or(GlobalSpace); }
  /// The space in which two pointers can be compared.
  [[nodiscard]] Space common(const Value *a, const Value *b) const {
    return of(a) == of(b) ? of(a) : GenericSpace;
  }

private:
  [[nodiscard]] std::optional<Space> find(const Value *pointer) const;
  void merge(const Value *pointer, std::optional<Space> space);
  void visit(const Instruction &instruction);
  void infer(Module &module);

  DenseMap<const Value *, Space> spaces;
  /// Of a pointer that was loaded or made from an integer: global, unless the kernel lets a
  /// private or local one out that way.
  Space untraced = GlobalSpace;
  bool changed = false;
};

} // namespace ompspirv

#pragma once

#include "Clang.h"

#include <llvm/ADT/DenseMap.h>

namespace ompspirv::mapping {

/// What device code does with a member, a captured variable, or the objects of one pointer type.
struct Use {
  bool written = false;
  bool dereferenced = false;
  /// Its value goes where it may be dereferenced: into a variable, a call or a result.
  bool handedOn = false;
  /// Its struct is an argument of a function whose body is in another file.
  bool passed = false;

  /// A pointer that is only moved about and stored may be meant to keep its host value.
  [[nodiscard]] bool isFollowed() const { return dereferenced || (handedOn && !written); }
};

/// The uses in one target region and in all that it calls. They are by declaration, not by object.
struct Uses {
  static Uses in(clang::Stmt *region);

  /// Members and variables. Those that the code does not mention are absent.
  llvm::DenseMap<const clang::Decl *, Use> ofDeclarations;
  /// Pointers that are reached as elements or by reference.
  llvm::DenseMap<const clang::Type *, Use> ofPointers;
  /// The types that are subscripted or stepped over.
  llvm::DenseSet<const clang::Type *> indexed;
};

inline const clang::Type *keyOf(clang::QualType type) {
  return type.getCanonicalType().getTypePtr();
}

} // namespace ompspirv::mapping

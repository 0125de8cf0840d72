// The way from a variable, through members, subscripts and pointers, to a list item.
#pragma once

#include "mapping/ListItems.h"

namespace ompspirv::mapping {

/// The pointer, reference or variable that an lvalue is an offset from.
struct Origin {
  clang::Expr *base;    ///< An address.
  clang::Expr *pointer; ///< The lvalue that holds that address, if there is one.
};
Origin originOf(const Builder &build, clang::Expr *object);

/// The pointers on the way to `object` that lie in a struct or array, each as its own base and
/// address. They are the values of `Note::PointerOnPath`.
llvm::SmallVector<std::pair<clang::Expr *, clang::Expr *>> pointersOnPath(const Builder &build,
                                                                          clang::Expr *object);

/// Tells the runtime of the pointers that lead to list items, which it may have to map.
void notePointersOnPaths(const Builder &build, clang::OpenMPDirectiveKind kind, ListItems &items);

} // namespace ompspirv::mapping

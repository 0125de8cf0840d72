#pragma once

#include "mapping/ListItems.h"

namespace ompspirv::mapping {

/// Tells the runtime where the pointers and references lie that a region follows. The answer
/// depends on functions that clang may read or instantiate later, so the region gets the address
/// of a constant that is defined at the end of the file.
class LayoutNotes {
public:
  void add(const Builder &build, clang::OMPExecutableDirective &region, ListItems &items);
  void define(clang::CompilerInstance &compiler);

private:
  std::vector<std::pair<clang::OMPExecutableDirective *, clang::VarDecl *>> undefined;
};

} // namespace ompspirv::mapping

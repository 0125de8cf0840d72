#pragma once

#include "directives/Directives.h"

#include <llvm/ADT/MapVector.h>

#include <map>

namespace ompspirv {

/// A kernel is named after its file, its line and the function round it that is no lambda. Clang
/// numbers the regions that share these in the order of their code, which differs between host and
/// device for lambdas and dead code. Each such region is moved to a made-up file of its own.
///
/// A device also looks for regions only in a generic lambda's template, so it is shown the
/// instances.
class RegionNames {
public:
  void add(const Directive &directive);
  /// At the end of the file.
  void finish(clang::CompilerInstance &compiler);

private:
  std::map<std::tuple<const clang::Decl *, std::string, unsigned>, unsigned> regionsOnLine;
  llvm::MapVector<clang::FunctionDecl *, llvm::SmallVector<clang::Stmt *>> inGenericLambdas;
  llvm::SmallVector<std::pair<const clang::Decl *, clang::SourceLocation>> outsideFunctions;
};

} // namespace ompspirv

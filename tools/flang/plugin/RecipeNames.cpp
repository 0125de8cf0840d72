// Flang describes each kind of reduction and each private variable once, in a recipe. It gives
// those of `do concurrent` the same names as OpenMP's, and then fails on a file that has both.
#include "Mlir.h"

#include <llvm/ADT/StringExtras.h>

namespace ompspirv {
namespace {

using mlir::Operation;

constexpr StringLiteral suffix = ".concurrent";

void set(Operation &operation, StringRef key, const Twine &value) {
  mlir::MLIRContext *context = operation.location.getContext();
  operation.setInherentAttr(mlir::StringAttr::get(context, key),
                            mlir::parseAttribute(value.str(), context));
}

} // namespace

void separateRecipeNames(Operation &module) {
  for (const StringRef kind : {"fir.declare_reduction", "fir.local"})
    for (Operation *recipe : module.inside(kind))
      set(*recipe, "sym_name", "\"" + recipe->attribute("sym_name") + suffix + "\"");
  for (Operation *loop : module.inside("fir.do_concurrent.loop"))
    for (const StringRef key : {"reduce_syms", "local_syms"})
      if (const std::string list = loop->attribute(key); list.size() > 2)
        set(*loop, key,
            join(split(StringRef(list).drop_back(), ','), (suffix + ",").str()) + suffix + "]");
  // It wrote a recipe again whenever it found the other kind under its name.
  StringSet<> names;
  for (const StringRef kind :
       {"fir.declare_reduction", "fir.local", "omp.declare_reduction", "omp.private"})
    for (Operation *recipe : module.inside(kind))
      if (!names.insert(recipe->attribute("sym_name")).second)
        recipe->erase();
}

} // namespace ompspirv

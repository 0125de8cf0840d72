// Flang passes no place with a region, and with a data directive one in a file called `FIRModule`.
// The runtime shows these in errors and profiles.
#include "Locations.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace ompspirv {
namespace {

/// Those that flang passes are right, if there are any. The call that ends a `target data` is
/// itself on the last line of the body.
std::pair<unsigned, unsigned> lineAndColumn(const CallInst &call, const DILocation &place) {
  const auto *passed = dyn_cast<GlobalVariable>(call.getArgOperand(0));
  StringRef text;
  if (passed != nullptr && passed->hasInitializer() &&
      passed->getInitializer()->getNumOperands() != 0)
    getConstantStringInfo(std::prev(passed->getInitializer()->op_end())->get(), text);
  // ;file;function;line;column;;
  const auto [rest, column] = text.rtrim(';').rsplit(';');
  std::pair<unsigned, unsigned> numbers;
  if (rest.rsplit(';').second.getAsInteger(10, numbers.first) || numbers.first == 0 ||
      column.getAsInteger(10, numbers.second))
    return {place.getLine(), place.getColumn()};
  return numbers;
}

} // namespace

void locateDirectives(Module &module) {
  OpenMPIRBuilder builder(module);
  builder.initialize();
  for (Function &entry : module) {
    if (!entry.getName().starts_with("__tgt_target_"))
      continue;
    for (User *user : entry.users()) {
      auto *call = dyn_cast<CallInst>(user);
      const DILocation *place = call != nullptr ? call->getDebugLoc().get() : nullptr;
      if (place == nullptr || place->getLine() == 0)
        continue;
      const auto [line, column] = lineAndColumn(*call, *place);
      uint32_t size = 0;
      Constant *text = builder.getOrCreateSrcLocStr(place->getScope()->getSubprogram()->getName(),
                                                    place->getFilename(), line, column, size);
      call->setArgOperand(0, builder.getOrCreateIdent(text, size));
    }
  }
}

} // namespace ompspirv

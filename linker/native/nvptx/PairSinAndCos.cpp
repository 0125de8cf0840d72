// libdevice reduces the angle once for a sine and a cosine that are asked for together. It then
// also needs no table of coefficients, whose loads take many registers.
#include "native/nvptx/Nvptx.h"
#include "support/Calls.h"

namespace ompspirv {
namespace {

/// The calls stand in one block.
void pair(CallInst *sine, CallInst *cosine, const Twine &name) {
  Type *type = sine->getType();
  Value *sineCell = createLocal(*sine->getFunction(), type);
  Value *cosineCell = createLocal(*sine->getFunction(), type);
  IRBuilder<> builder(sine->comesBefore(cosine) ? sine : cosine);
  emitCall(builder, name, builder.getVoidTy(), {sine->getArgOperand(0), sineCell, cosineCell});
  Value *sineValue = builder.CreateLoad(type, sineCell);
  Value *cosineValue = builder.CreateLoad(type, cosineCell);
  replaceInstruction(sine, sineValue);
  replaceInstruction(cosine, cosineValue);
}

} // namespace

void pairSinAndCos(Module &module) {
  for (const std::string suffix : {"", "f"})
    for (CallInst *sine : callsTo(module, "__nv_sin" + suffix)) {
      if (isa<Constant>(sine->getArgOperand(0)))
        continue;
      const auto users = sine->getArgOperand(0)->users();
      const auto cosine = find_if(users, [&](User *user) {
        return calleeName(user) == "__nv_cos" + suffix &&
               cast<CallInst>(user)->getParent() == sine->getParent();
      });
      if (cosine != users.end())
        pair(sine, cast<CallInst>(*cosine), "__nv_sincos" + suffix);
    }
}

} // namespace ompspirv

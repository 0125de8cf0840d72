#include "ir/Primitives.h"

namespace ompspirv {

const KnownFunction *findKnownFunction(StringRef name) {
#define PRIMITIVE(name, ...) &primitive::name,
#define SERVICE(name, ...) &service::name,
  static constexpr std::array all{OMP_SPIRV_PRIMITIVES(PRIMITIVE) OMP_SPIRV_SERVICES(SERVICE)};
#undef PRIMITIVE
#undef SERVICE
  if (!name.starts_with(knownFunctionPrefix))
    return nullptr;
  const auto *found =
      find_if(all, [name](const KnownFunction *each) { return each->name == name; });
  return found != all.end() ? *found : nullptr;
}

Function *declare(Module &module, const KnownFunction &function) {
  Function *declaration = module.getFunction(function.name);
  if (declaration == nullptr) {
    declaration = Function::Create(function.type(module.getContext()), GlobalValue::ExternalLinkage,
                                   function.name, module);
    declaration->setCallingConv(CallingConv::SPIR_FUNC);
    setPrimitiveAttributes(*declaration);
  }
  return declaration;
}

void setPrimitiveAttributes(Function &function) {
  const StringRef name = function.getName();
  const KnownFunction *known = findKnownFunction(name);
  const Effect effect = known != nullptr                ? known->effect
                        : name.contains("__spirv_ocl_") ? Effect::Pure
                        : name.contains("ControlBarrier") || name.contains("GroupNonUniform")
                            ? Effect::Meets
                            : Effect::Any;
  if (effect == Effect::Pure || effect == Effect::Marks) {
    function.setAttributes({});
    function.setMemoryEffects(effect == Effect::Pure ? MemoryEffects::none()
                                                     : MemoryEffects::inaccessibleMemOnly());
    function.setWillReturn();
    // Merging two calls would turn their constant arguments into a variable.
    function.addFnAttr(Attribute::NoMerge);
  }
  if (effect == Effect::Shows)
    function.addFnAttr(Attribute::NoMerge);
  if (effect == Effect::Checks) {
    function.setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
    function.addFnAttr(Attribute::NoMerge);
    // Inlining is what shows most checks to be needless.
    function.addFnAttr("call-inline-cost", "0");
  }
  if (effect == Effect::Pure)
    function.setSpeculatable();
  if (effect == Effect::Meets)
    function.setConvergent();
  function.setDoesNotThrow();
}

} // namespace ompspirv

// Reads what clang recorded about each kernel and variable that the host will ask for. Each kernel
// becomes the serial program of a team, with the parameters that Launch.h promises.
#include "program/Program.h"

namespace ompspirv {
namespace {

constexpr unsigned executionModeField = 2;
constexpr unsigned maxThreadsField = 4;
constexpr uint64_t spmdBit = 2;

void readEnvironment(KernelSource &kernel) {
  const SmallVector<CallInst *> inits = callsIn(*kernel.entry, "__kmpc_target_init");
  kernel.description.bare = inits.empty();
  for (CallInst *init : inits) {
    const auto *environment = cast<GlobalVariable>(init->getArgOperand(0)->stripPointerCasts());
    const Constant *configuration = environment->getInitializer()->getAggregateElement(0U);
    const auto field = [configuration](unsigned index) {
      return cast<ConstantInt>(configuration->getAggregateElement(index))->getSExtValue();
    };
    kernel.isSpmd = (field(executionModeField) & spmdBit) != 0;
    kernel.threadBound = std::clamp<int64_t>(field(maxThreadsField), 0, maxTeamThreads);
    replaceInstruction(init, ConstantInt::getAllOnesValue(init->getType()));
  }
  for (CallInst *deinit : callsIn(*kernel.entry, "__kmpc_target_deinit"))
    deinit->eraseFromParent();
}

Function *createEntry(Function &body, uint32_t argumentCount) {
  Type *word = Type::getInt64Ty(body.getContext());
  const bool isSpilled = argumentCount > maxDirectArguments;
  Function *entry = createFunction(*body.getParent(), "", Type::getVoidTy(body.getContext()),
                                   SmallVector<Type *>(isSpilled ? 1 : argumentCount, word));
  entry->takeName(&body);
  entry->setLinkage(GlobalValue::ExternalLinkage);
  body.setName(entry->getName() + ".body");
  body.setLinkage(GlobalValue::InternalLinkage);
  forceInlining(body);

  IRBuilder<> builder(&entry->getEntryBlock());
  // Clang's first parameter is for a launch environment, which this runtime does not use.
  SmallVector<Value *> arguments{builder.getInt64(0)};
  for (uint32_t index = 0; index < argumentCount; ++index) {
    if (!isSpilled) {
      arguments.push_back(entry->getArg(index));
      continue;
    }
    Value *array = builder.CreateIntToPtr(entry->getArg(0), builder.getPtrTy(GlobalSpace));
    arguments.push_back(builder.CreateLoad(word, builder.CreateConstGEP1_32(word, array, index)));
  }
  emitCoercedCall(builder, &body, arguments);
  builder.CreateRetVoid();
  return entry;
}

bool hasOffloadEntry(const GlobalVariable &variable) {
  const StringRef name = variable.getName();
  if (variable.isDeclaration() || variable.hasLocalLinkage() || name.starts_with("llvm.") ||
      name.ends_with("_kernel_environment") || name.ends_with("_dynamic_environment") ||
      variable.getAddressSpace() == LocalSpace)
    return false;
  return !variable.hasHiddenVisibility() || name.ends_with("_decl_tgt_ref_ptr");
}

} // namespace

void describeKernels(Program &program) {
  for (KernelSource &kernel : program.kernels) {
    readEnvironment(kernel);
    kernel.description.name = kernel.entry->getName();
    kernel.description.location = readableName(kernel.entry->getName());
    kernel.description.arguments.resize(std::max<size_t>(kernel.entry->arg_size(), 1) - 1);
    kernel.entry = createEntry(*kernel.entry, kernel.description.argumentWords());
  }
  for (GlobalVariable &variable : program.module->globals())
    if (hasOffloadEntry(variable))
      program.exported.insert(&variable);
}

} // namespace ompspirv

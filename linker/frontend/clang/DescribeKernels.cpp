// Reads what clang recorded about each kernel and variable that the host will ask for. Each kernel
// becomes the serial program of a team, with the parameters that Launch.h promises.
#include "frontend/clang/Clang.h"
#include "ir/Forks.h"

namespace ompspirv {
namespace {

constexpr unsigned executionModeField = 2;
constexpr unsigned maxThreadsField = 4;
constexpr unsigned maxTeamsField = 6;
constexpr uint64_t spmdBit = 2;

void readEnvironment(KernelSource &kernel) {
  const SmallVector<CallInst *> inits = callsIn(*kernel.entry, "__kmpc_target_init");
  kernel.description.bare = inits.empty();
  kernel.threadBound = 0;
  for (CallInst *init : inits) {
    const auto *environment = cast<GlobalVariable>(init->getArgOperand(0)->stripPointerCasts());
    const Constant *configuration = environment->getInitializer()->getAggregateElement(0U);
    const auto field = [configuration](unsigned index) {
      return cast<ConstantInt>(configuration->getAggregateElement(index))->getSExtValue();
    };
    kernel.onlyForks = (field(executionModeField) & spmdBit) != 0;
    kernel.threadBound = std::clamp<int64_t>(field(maxThreadsField), 0, maxTeamThreads);
    // It is 0 without a clause, and -1 for one that is not constant.
    kernel.mayHaveOneTeam = std::abs(field(maxTeamsField)) == 1;
    replaceInstruction(init, ConstantInt::getAllOnesValue(init->getType()));
  }
  // Clang writes that number for a region without a clause too.
  kernel.isBoundAssumed = kernel.threadBound == usualTeamThreads;
  for (CallInst *deinit : callsIn(*kernel.entry, "__kmpc_target_deinit"))
    deinit->eraseFromParent();
}

/// Clang passes any other scalar as a word, which it stores and then loads with the real type.
ArgumentType typeOf(const Argument &parameter) {
  if (parameter.getType()->isPointerTy())
    return {ArgumentType::Kind::Pointer};
  SetVector<Type *> loaded;
  for (const User *store : parameter.users())
    if (const Value *variable = getLoadStorePointerOperand(store))
      for (const User *access : variable->users())
        if (access != store)
          loaded.insert(isa<LoadInst>(access) ? access->getType() : nullptr);
  Type *type = loaded.size() == 1 ? loaded.front() : nullptr;
  if (type == nullptr || !(type->isIntegerTy() || type->isFloatingPointTy()))
    return {};
  return {type->isIntegerTy() ? ArgumentType::Kind::Integer : ArgumentType::Kind::Float,
          std::min<uint32_t>(parameter.getParent()->getDataLayout().getTypeStoreSize(type), 8)};
}

std::string shortName(StringRef symbol) {
  const std::optional<RegionName> region = RegionName::parse(symbol);
  if (!region)
    return symbol.str();
  return concat(baseName(region->function), "_l", region->line.str());
}

void describe(KernelSource &kernel) {
  Function &body = *kernel.entry;
  Kernel &description = kernel.description;
  readEnvironment(kernel);
  description.name = body.getName();
  description.location = readableName(body.getName());
  description.entryPoint = shortName(body.getName());
  description.arguments.clear();
  // Clang's first parameter is for a launch environment, which this runtime does not use.
  for (const Argument &parameter : drop_begin(body.args(), body.arg_empty() ? 0 : 1))
    description.arguments.push_back(typeOf(parameter));
  kernel.entry = createEntry(body, description, [&](IRBuilderBase &builder, auto words) {
    SmallVector<Value *> arguments{builder.getInt64(0)};
    append_range(arguments, words);
    emitCoercedCall(builder, &body, arguments);
  });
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
  for (KernelSource &kernel : program.kernels)
    describe(kernel);
  for (GlobalVariable &variable : program.module->globals()) {
    if (!hasOffloadEntry(variable))
      continue;
    program.exported.insert(&variable);
    if (variable.getName().starts_with("__omp_offloading_") &&
        isa<Function>(variable.getInitializer()->stripPointerCasts()))
      program.indirectEntries.push_back(&variable);
  }
}

} // namespace ompspirv

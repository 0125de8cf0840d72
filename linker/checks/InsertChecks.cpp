// Puts a check before each marked access. That happens before anything is optimised, so only what
// the source does is checked: not a load that LLVM has moved out of its branch, or widened.
#include "checks/Checks.h"
#include "ir/Normalise.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Linker/Linker.h>

namespace ompspirv {
namespace {

class Texts {
public:
  uint32_t add(StringRef text) {
    const auto [entry, isNew] = offsets.try_emplace(text, bytes.size());
    if (isNew)
      bytes += text.str() + '\0';
    return entry->second;
  }

  std::string bytes{'\0'};

private:
  StringMap<uint32_t> offsets{{"", 0}};
};

template <class Subject>
StringRef nameOf(const Subject &variable) {
  const MDNode *note = variable.getMetadata(nameNote);
  return note != nullptr ? cast<MDString>(note->getOperand(0))->getString() : "";
}

/// A thread's record of where it is: its loop, and then that loop's counters.
Value *emitIterationWord(IRBuilderBase &builder, unsigned index) {
  Value *record = emitCall(builder, primitive::threadLocal,
                           {builder.getInt32(static_cast<uint32_t>(ThreadLocal::Iteration)),
                            builder.getInt64((1 + checks::maxCounters) * sizeof(uint64_t))});
  return builder.CreateConstInBoundsGEP1_64(builder.getInt64Ty(), record, index);
}

/// Each of these takes (is last, lower bound, upper bound, stride).
bool sharesOutLoop(const CallInst &call) {
  StringRef name = calleeName(&call);
  return name.consume_front(knownFunctionPrefix) &&
         is_contained({"share_among_threads_", "share_among_teams_", "cyclic_", "distribute_",
                       "spread_", "combined_thread_", "next_chunk_"},
                      name.rtrim("2346"));
}

/// The stores that work out the user's counters. A compiler's own counter is a plain copy of the
/// lower bound, and the user's are computed from that.
SetVector<StoreInst *> findCounterStores(CallInst &sharing) {
  SmallPtrSet<const Value *, 8> own;
  for (const Value *argument : sharing.args())
    own.insert(withoutCasts(argument));
  SetVector<Value *> variables;
  variables.insert(const_cast<Value *>(withoutCasts(sharing.getArgOperand(1))));
  DenseSet<const Value *> derived;
  SetVector<StoreInst *> stores;
  for (size_t known = SIZE_MAX; known != derived.size();) {
    known = derived.size();
    for (Instruction &each : instructions(*sharing.getFunction())) {
      const auto isDerived = [&](const Value *value) { return derived.contains(value); };
      auto *variable = const_cast<Value *>(getLoadStorePointerOperand(&each));
      variable = variable != nullptr ? const_cast<Value *>(withoutCasts(variable)) : nullptr;
      auto *store = dyn_cast<StoreInst>(&each);
      if (isa<LoadInst>(each) ? variables.contains(variable)
                              : (isa<BinaryOperator, CastInst, PHINode>(each) ||
                                 calleeName(&each) == primitive::loopIndex) &&
                                    any_of(each.operand_values(), isDerived))
        derived.insert(&each);
      else if (store == nullptr || !isDerived(store->getValueOperand()) ||
               !isa<AllocaInst>(variable) || own.contains(variable) || variables.contains(variable))
        continue;
      else if (const auto *copied = dyn_cast<LoadInst>(store->getValueOperand());
               copied != nullptr && withoutCasts(copied->getPointerOperand()) == variables.front())
        variables.insert(variable);
      else if (store->getValueOperand()->getType()->isIntegerTy())
        stores.insert(store);
    }
  }
  return stores;
}

void recordIterations(CallInst &sharing, Texts &texts) {
  const DominatorTree tree(*sharing.getFunction());
  const LoopInfo loops(tree);
  SetVector<StoreInst *> stores = findCounterStores(sharing);
  SetVector<const AllocaInst *> counters;
  const auto counterOf = [](const StoreInst *store) {
    return cast<AllocaInst>(withoutCasts(store->getPointerOperand()));
  };
  stores.remove_if([&](const StoreInst *store) {
    if (loops.getLoopFor(store->getParent()) == nullptr)
      return true;
    if (counters.size() < checks::maxCounters)
      counters.insert(counterOf(store));
    return !counters.contains(counterOf(store));
  });
  std::string names;
  for (const AllocaInst *counter : counters)
    names += nameOf(*counter).str() + '\n';

  for (StoreInst *store : stores) {
    IRBuilder<> builder(store);
    const unsigned level = find(counters, counterOf(store)) - counters.begin();
    builder.CreateStore(builder.CreateSExtOrTrunc(store->getValueOperand(), builder.getInt64Ty()),
                        emitIterationWord(builder, 1 + level));
    if (level != 0)
      continue;
    builder.CreateStore(builder.getInt64(texts.add(names)), emitIterationWord(builder, 0));
    SmallVector<BasicBlock *> exits;
    loops.getLoopFor(store->getParent())->getUniqueExitBlocks(exits);
    for (BasicBlock *exit : exits) {
      builder.SetInsertPoint(exit->getFirstInsertionPt());
      for (unsigned index = 0; index <= checks::maxCounters; ++index)
        builder.CreateStore(builder.getInt64(0), emitIterationWord(builder, index));
    }
  }
}

void checkAccess(Instruction &access, const MDNode &sites, Texts &texts) {
  IRBuilder<> builder(&access);
  for (auto [use, site] : zip(memoryUsesOf(access), sites.operands())) {
    Value *pointer = use.pointer;
    if (calleeName(&access) == primitive::addToSection)
      pointer = builder.CreatePtrAdd(pointer, builder.CreateMul(access.getOperand(4), use.bytes));
    SmallVector<Value *> arguments{pointer,
                                   builder.CreateZExt(use.bytes, builder.getInt64Ty()),
                                   builder.getInt32(texts.add(cast<MDString>(site)->getString())),
                                   builder.getInt32(static_cast<uint32_t>(use.access)),
                                   emitCall(builder, primitive::teamNumber),
                                   emitCall(builder, primitive::threadNumber)};
    for (unsigned index = 0; index <= checks::maxCounters; ++index)
      arguments.push_back(
          builder.CreateLoad(builder.getInt64Ty(), emitIterationWord(builder, index)));
    emitCall(builder, primitive::check, arguments);
  }
}

template <class Subject>
ConstantInt *numberObject(Subject &variable, checks::ObjectKind kind, Texts &texts) {
  LLVMContext &context = variable.getContext();
  ConstantInt *number =
      ConstantInt::get(Type::getInt32Ty(context), objectNumber(texts.add(nameOf(variable)), kind));
  variable.setMetadata(nameNote, nullptr);
  variable.setMetadata(objectNote, MDNode::get(context, ConstantAsMetadata::get(number)));
  return number;
}

/// A local of variable length will move to the runtime's stack, where its bounds would be lost.
void numberLocal(AllocaInst &local, Texts &texts) {
  ConstantInt *number = numberObject(local, checks::ObjectKind::Local, texts);
  if (local.isStaticAlloca())
    return;
  IRBuilder<> builder(local.getNextNode());
  Value *bytes = builder.CreateMul(
      builder.CreateZExt(local.getArraySize(), builder.getInt64Ty()),
      builder.getInt64(local.getDataLayout().getTypeAllocSize(local.getAllocatedType())));
  CallInst *sized = emitCall(builder, primitive::sizedLocal, {&local, bytes, number});
  local.replaceUsesWithIf(sized, [sized](const Use &use) { return use.getUser() != sized; });
}

void linkChecks(Program &program, const Texts &texts) {
  Module &module = *program.module;
  std::unique_ptr<Module> library = readLibrary(program, "checks.bc");
  if (llvm::Error error = library->materializeAll())
    throw Error(toString(std::move(error)));
  for (Function &function : *library)
    normaliseFunction(function);
  if (Linker::linkModules(module, std::move(library)))
    throw Error("cannot link the device runtime's checks");

  GlobalVariable *table = module.getNamedGlobal(checks::tableSymbol);
  table->setExternallyInitialized(true);
  program.exported.insert(table);
  Constant *bytes = ConstantDataArray::getString(module.getContext(), texts.bytes, false);
  program.exported.insert(new GlobalVariable(
      module, bytes->getType(), true, GlobalValue::ExternalLinkage, bytes, checks::textsSymbol));
}

} // namespace

void insertChecks(Program &program) {
  if (!program.isSanitized)
    return;
  Module &module = *program.module;
  Texts texts;
  for (CallInst *call : instructionsOf<CallInst>(module))
    if (sharesOutLoop(*call))
      recordIterations(*call, texts);
  for (Instruction *instruction : instructionsOf<Instruction>(module)) {
    if (auto *local = dyn_cast<AllocaInst>(instruction))
      numberLocal(*local, texts);
    if (const MDNode *sites = instruction->getMetadata(siteNote))
      checkAccess(*instruction, *sites, texts);
    instruction->setMetadata(siteNote, nullptr);
  }
  for (GlobalVariable &variable : module.globals())
    numberObject(variable,
                 program.exported.contains(&variable) && !variable.isConstant()
                     ? checks::ObjectKind::Exported
                     : checks::ObjectKind::Global,
                 texts);
  linkChecks(program, texts);
}

} // namespace ompspirv

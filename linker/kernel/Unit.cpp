#include "kernel/Unit.h"

#include "support/Optimiser.h"

namespace ompspirv {

Unit::Unit(const Program &program, const KernelSource &source, Shape shape,
           std::unique_ptr<Module> own, Warps warps)
    : program(program), source(source), warps(warps), module(std::move(own)),
      extractor(*program.module, module, shape, warps != Warps::InMemory) {
  module->setTargetTriple(program.module->getTargetTriple());
  module->setDataLayout(program.module->getDataLayout());
  entry = source.entry->getParent() == module.get() ? source.entry
                                                    : extractor.import(source.entry->getName());
  entry->setName(unitEntry);
  entry->setLinkage(GlobalValue::ExternalLinkage);
  variant.shape = shape;
  variant.needsWarps = warps == Warps::OfDevice;
  variant.freeGeometry = source.freeGeometry;
  variant.maxThreads = source.threadBound != 0 ? source.threadBound : maxTeamThreads;
}

Unit::Unit(const Program &program, const KernelSource &source, Shape shape, Warps warps)
    : Unit(program, source, shape,
           std::make_unique<Module>(source.description.name, program.module->getContext()), warps) {
}

SmallVector<CallInst *> Unit::forks() const {
  SmallVector<CallInst *> calls = instructionsOf<CallInst>(*entry);
  erase_if(calls, [](const CallInst *call) { return !call->hasFnAttr(attribute::region); });
  return calls;
}

SmallVector<CallInst *> Unit::readsOf(LaunchField field) const {
  SmallVector<CallInst *> calls = callsTo(*module, primitive::launchField);
  erase_if(calls, [field](const CallInst *call) {
    return constantArgument(call, 0) != static_cast<uint32_t>(field);
  });
  return calls;
}

bool Unit::needsFewGroups() const {
  return hasCostlyTeams || reads(LaunchField::ReductionRecords) || reads(LaunchField::Stacks) ||
         reads(LaunchField::TeamAreas) || reads(LaunchField::ThreadAreas);
}

bool Unit::mayRunInOrder(CallInst *fork) const {
  return mayHaveOneThread(fork) && (source.mayHaveOneTeam || !fork->hasFnAttr(attribute::combined));
}

bool Unit::mayHaveOneThread(CallInst *fork) const {
  const auto *limit = dyn_cast<ConstantInt>(ForkSize(fork).wanted);
  return source.threadBound <= 1 || limit == nullptr || limit->isOne();
}

void Unit::run(StringRef pipeline) const { runPasses(*module, pipeline, variant.shape); }

void Unit::adopt(std::unique_ptr<Module> copy) {
  module = std::move(copy);
  entry = module->getFunction(unitEntry);
}

ForkSize::ForkSize(CallInst *fork) {
  const CallInst *marker = callsIn(*fork->getCalledFunction(), primitive::regionSize).front();
  const auto atFork = [&](unsigned index) {
    Value *value = marker->getArgOperand(index);
    const auto *parameter = dyn_cast<Argument>(value);
    return parameter != nullptr ? fork->getArgOperand(parameter->getArgNo()) : value;
  };
  request = atFork(0);
  wanted = fork->hasFnAttr(attribute::anonymous) ? atFork(1) : request;
}

} // namespace ompspirv

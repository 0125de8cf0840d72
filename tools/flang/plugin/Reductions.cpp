// Flang moves a reduction of `teams` to the `distribute` loop inside, and so in a combined
// construct to every thread. It is moved back here. LLVM's code for a GPU cannot fold arrays, so
// those are added to the original under a lock.
#include "Plugin.h"

#include <llvm/Support/SaveAndRestore.h>

using namespace ompspirv;
using Reduction = OpenMPIRBuilder::ReductionInfo;

namespace {

/// The `teams` construct that is being written.
struct Teams {
  BasicBlock *locals = nullptr;
  /// Both are branches. The body lies between them.
  Instruction *start = nullptr;
  Instruction *end = nullptr;
  BasicBlock *beforeDistribute = nullptr;
  SmallVector<Reduction> postponed;
  SmallVector<bool> isByReference;
};
Teams *openTeams = nullptr;

/// The blocks that give a reduction's variables their first values, ending with `last`. The first
/// of them is the set's last.
BlockSet findSetUp(BasicBlock *last) {
  BlockSet blocks;
  blocks.insert(last);
  BasicBlock *first = nullptr;
  for (size_t next = 0; next < blocks.size(); ++next)
    if (blocks[next]->getName().starts_with("omp.reduction.init"))
      first = blocks[next];
    else
      blocks.insert_range(predecessors(blocks[next]));
  if (first == nullptr)
    return {};
  blocks.remove(first);
  blocks.insert(first);
  return blocks;
}

/// Moves the variables and their set-up to the start of the construct. False if they are on the
/// heap, since flang frees them where the loop ends.
bool hoistVariables(Teams &teams) {
  const BlockSet setUp = findSetUp(teams.beforeDistribute);
  const BlockSet inside = blocksFrom(teams.locals, teams.end->getSuccessor(0));
  SetVector<Instruction *> locals;
  for (BasicBlock *block : setUp)
    for (Instruction &instruction : *block)
      for (Value *operand : instruction.operand_values()) {
        if (operand->getName() == "malloc")
          return false;
        auto *earlier = dyn_cast<Instruction>(operand);
        if (earlier == nullptr || setUp.contains(earlier->getParent()) ||
            !inside.contains(earlier->getParent()))
          continue;
        auto *local = dyn_cast<AllocaInst>(earlier->stripPointerCasts());
        if (local == nullptr || !isa<Constant>(local->getArraySize()))
          return false;
        locals.insert_range(std::array<Instruction *, 2>{local, earlier});
      }
  if (setUp.empty())
    return false;
  for (Instruction *local : reverse(locals))
    local->moveBefore(teams.locals->begin());
  // Each local comes before its cast.
  for (Instruction *local : locals)
    if (isa<AllocaInst>(local))
      local->moveBefore(teams.locals->begin());
  Instruction *out = teams.beforeDistribute->getTerminator();
  setUp.back()->getSinglePredecessor()->getTerminator()->setSuccessor(0, out->getSuccessor(0));
  out->setSuccessor(0, teams.start->getSuccessor(0));
  teams.start->setSuccessor(0, setUp.back());
  return true;
}

/// Writes the runtime's call for a reduction without a combiner, which the linker turns into a
/// lock.
OpenMPIRBuilder::InsertPointOrErrorTy updateInTurn(OpenMPIRBuilder &openMP, InsertPoint locals,
                                                   ArrayRef<Reduction> reductions,
                                                   ArrayRef<bool> isByReference, bool isOfTeams) {
  IRBuilder<> &builder = openMP.Builder;
  Function *reduce = openMP.getOrCreateRuntimeFunctionPtr(
      isOfTeams ? omp::OMPRTL___kmpc_nvptx_teams_reduce_nowait_v2
                : omp::OMPRTL___kmpc_nvptx_parallel_reduce_nowait_v2);
  Function *noShuffle = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                         GlobalValue::InternalLinkage, "no_shuffle", openMP.M);
  ReturnInst::Create(builder.getContext(), BasicBlock::Create(builder.getContext(), "", noShuffle));
  SmallVector<Value *> arguments;
  for (Type *type : reduce->getFunctionType()->params())
    arguments.push_back(Constant::getNullValue(type));
  const unsigned list = isOfTeams ? 4 : 2;
  arguments[list] = createLocal(locals, builder.getPtrTy());
  arguments[list + 1] = noShuffle;

  BasicBlock *end = splitBB(builder, /*CreateBranch=*/false, "reduce.end");
  BasicBlock *update = BasicBlock::Create(builder.getContext(), "reduce.update", end->getParent());
  builder.CreateCondBr(
      builder.CreateICmpEQ(builder.CreateCall(reduce, arguments), builder.getInt32(1)), update,
      end);
  builder.SetInsertPoint(update);
  for (const auto [reduction, isReference] : zip(reductions, isByReference)) {
    Value *original = isReference ? reduction.Variable
                                  : builder.CreateLoad(reduction.ElementType, reduction.Variable);
    Value *own = builder.CreateLoad(reduction.ElementType, reduction.PrivateVariable);
    Value *result = nullptr;
    auto after = reduction.ReductionGen(builder.saveIP(), original, own, result);
    if (!after)
      return after;
    builder.restoreIP(*after);
    if (!isReference)
      builder.CreateStore(result, reduction.Variable);
  }
  builder.CreateBr(end);
  return InsertPoint(end, end->begin());
}

/// Flang erases the instruction that it gave as the place for a reduction, and goes on from here.
OpenMPIRBuilder::InsertPointOrErrorTy atEnd(OpenMPIRBuilder::InsertPointOrErrorTy point) {
  if (!point)
    return point;
  return InsertPoint(point->getBlock(), point->getBlock()->end());
}

} // namespace

void ompspirv::noteDistribute(BasicBlock *before) {
  if (openTeams != nullptr)
    openTeams->beforeDistribute = before;
}

OpenMPIRBuilder::InsertPointOrErrorTy
OpenMPIRBuilder::createReductions(const LocationDescription &where, InsertPointTy locals,
                                  ArrayRef<ReductionInfo> reductions, ArrayRef<bool> isByReference,
                                  bool isNowait, bool isOfTeams) {
  if (!Config.isTargetDevice())
    return stock(&OpenMPIRBuilder::createReductions)(this, where, locals, reductions, isByReference,
                                                     isNowait, isOfTeams);
  updateToLocation(where);
  if (isOfTeams && openTeams != nullptr) {
    if (!hoistVariables(*openTeams))
      return atEnd(updateInTurn(*this, locals, reductions, isByReference, isOfTeams));
    openTeams->postponed.assign(reductions.begin(), reductions.end());
    openTeams->isByReference.assign(isByReference.begin(), isByReference.end());
    return atEnd(where.IP);
  }

  SmallVector<ReductionInfo> scalars;
  SmallVector<ReductionInfo> others;
  for (const auto [reduction, isReference] : zip(reductions, isByReference))
    (isReference ? others : scalars).push_back(reduction);
  InsertPointTy next = where.IP;
  if (!others.empty()) {
    auto after =
        updateInTurn(*this, locals, others, SmallVector<bool>(others.size(), true), isOfTeams);
    if (!after || scalars.empty())
      return atEnd(std::move(after));
    next = *after;
  }
  Builder.restoreIP(next);
  return stock(&OpenMPIRBuilder::createReductions)(this, {next, where.DL}, locals, scalars,
                                                   SmallVector<bool>(scalars.size(), false),
                                                   isNowait, isOfTeams);
}

OpenMPIRBuilder::InsertPointOrErrorTy
OpenMPIRBuilder::createTeams(const LocationDescription &where, BodyGenCallbackTy writeBody,
                             Value *leastTeams, Value *mostTeams, Value *threadLimit,
                             Value *condition) {
  const auto writeWithReduction = [&](InsertPointTy locals, InsertPointTy code) -> Error {
    if (!Config.isTargetDevice())
      return writeBody(locals, code);
    // Flang splits the block of locals that it gets, so it gets another.
    BasicBlock *body = code.getBlock()->splitBasicBlock(code.getPoint());
    BasicBlock *bodyLocals = code.getBlock()->splitBasicBlock(code.getBlock()->getTerminator());
    Teams teams{locals.getBlock(), code.getBlock()->getTerminator(), body->getTerminator()};
    {
      const SaveAndRestore open(openTeams, &teams);
      if (Error problem = writeBody({bodyLocals, bodyLocals->begin()}, {body, body->begin()}))
        return problem;
    }
    if (teams.postponed.empty())
      return Error::success();
    return createReductions({{teams.end->getParent(), teams.end->getIterator()}, where.DL},
                            {teams.locals, teams.locals->begin()}, teams.postponed,
                            teams.isByReference, /*IsNoWait=*/true, /*IsTeamsReduction=*/true)
        .takeError();
  };
  // Unless it is told a number, libomp fails on a thread that has served other teams. 0 is any.
  if (!Config.isTargetDevice() && mostTeams == nullptr)
    mostTeams = Builder.getInt32(0);
  return stock(&OpenMPIRBuilder::createTeams)(this, where, writeWithReduction, leastTeams,
                                              mostTeams, threadLimit, condition);
}

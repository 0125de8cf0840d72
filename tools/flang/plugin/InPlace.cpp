// Constructs whose body LLVM would move to a function of its own, and which stay in place on the
// device. `distribute` needs no function. A task runs at once there, and LLVM crashes on one.
#include "Plugin.h"

using namespace ompspirv;

namespace {

OpenMPIRBuilder::InsertPointOrErrorTy
writeInPlace(OpenMPIRBuilder &openMP, const OpenMPIRBuilder::LocationDescription &where,
             OpenMPIRBuilder::BodyGenCallbackTy writeBody,
             function_ref<void(BasicBlock *)> noteBlockBefore = nullptr) {
  IRBuilder<> &builder = openMP.Builder;
  openMP.updateToLocation(where);
  BasicBlock *exit = splitBB(builder, /*CreateBranch=*/true, "construct.exit");
  BasicBlock *body = splitBB(builder, /*CreateBranch=*/true, "construct.body");
  BasicBlock *locals = splitBB(builder, /*CreateBranch=*/true, "construct.locals");
  if (noteBlockBefore)
    noteBlockBefore(builder.GetInsertBlock());
  if (Error problem = writeBody({locals, locals->begin()}, {body, body->begin()}))
    return problem;
  return InsertPoint(exit, exit->begin());
}

/// Flang makes a region's mapped variables firstprivate in its tasks.
void reviewIfInRegion(const OpenMPIRBuilder::LocationDescription &task) {
  if (task.IP.getBlock()->getParent()->getName().starts_with("__omp_offloading_"))
    askForReview();
}

} // namespace

OpenMPIRBuilder::InsertPointOrErrorTy
OpenMPIRBuilder::createDistribute(const LocationDescription &where, InsertPointTy locals,
                                  BodyGenCallbackTy writeBody) {
  if (Config.isTargetDevice())
    return writeInPlace(*this, where, writeBody, noteDistribute);
  return stock(&OpenMPIRBuilder::createDistribute)(this, where, locals, writeBody);
}

OpenMPIRBuilder::InsertPointOrErrorTy
OpenMPIRBuilder::createTask(const LocationDescription &where, InsertPointTy locals,
                            BodyGenCallbackTy writeBody, bool isTied, Value *isFinal,
                            Value *condition, SmallVector<DependData> dependences, bool isMergeable,
                            Value *event, Value *priority) {
  reviewIfInRegion(where);
  if (!Config.isTargetDevice())
    return stock(&OpenMPIRBuilder::createTask)(this, where, locals, writeBody, isTied, isFinal,
                                               condition, std::move(dependences), isMergeable,
                                               event, priority);
  if (event != nullptr)
    refuse(M.getSourceFileName(), "detached tasks are not supported on the device");
  return writeInPlace(*this, where, writeBody);
}

OpenMPIRBuilder::InsertPointOrErrorTy OpenMPIRBuilder::createTaskloop(
    const LocationDescription &where, InsertPointTy locals, BodyGenCallbackTy writeBody,
    function_ref<Expected<CanonicalLoopInfo *>()> findLoop, Value *lower, Value *upper, Value *step,
    bool isUntied, Value *condition, Value *amount, bool hasNoGroup, int clause, Value *isFinal,
    bool isMergeable, Value *priority, TaskDupCallbackTy duplicate, Value *context) {
  reviewIfInRegion(where);
  if (Config.isTargetDevice())
    return writeInPlace(*this, where, writeBody);
  return stock(&OpenMPIRBuilder::createTaskloop)(
      this, where, locals, writeBody, findLoop, lower, upper, step, isUntied, condition, amount,
      hasNoGroup, clause, isFinal, isMergeable, priority, duplicate, context);
}

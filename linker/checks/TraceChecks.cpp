// An access to a local, a team's variable or a global is checked against that very object, found by
// following the pointer back through arithmetic, branches, calls and forks. Most such checks then
// fold away, which frees the object for LLVM to take apart, and that may uncover more pointers.
// What is left is checked against the host's table.
#include "checks/Checks.h"
#include "ir/Polls.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/Utils/Local.h>

namespace ompspirv {
namespace {

using checks::ObjectKind;

/// Each round uncovers one more level of references, as in a lambda that captures a lambda.
constexpr unsigned maxRounds = 6;
/// Metadata of a check that is only for the cases in which its object needs the table.
constexpr StringLiteral tracedNote = "omp_spirv.traced";

/// Where a pointer lies in its object. The object's number is 0 if there is no known one.
enum Part : unsigned { Offset, Size, Object, PartCount };
using Extent = std::array<Value *, PartCount>;

bool isObject(const Value *pointer) {
  return isa<AllocaInst, GlobalVariable>(pointer) ||
         is_contained({primitive::sizedLocal.name, primitive::teamVariable.name,
                       primitive::dynamicTeamMemory.name, primitive::exchangeSlot.name,
                       primitive::reductionRecord.name},
                      calleeName(pointer));
}

SmallVector<Value *> sourcesOf(Value *pointer) {
  if (isa<GEPOperator, AddrSpaceCastOperator, FreezeInst>(pointer))
    return {cast<User>(pointer)->getOperand(0)};
  if (auto *phi = dyn_cast<PHINode>(pointer))
    return SmallVector<Value *>(phi->incoming_values());
  if (auto *choice = dyn_cast<SelectInst>(pointer))
    return {choice->getTrueValue(), choice->getFalseValue()};
  SmallVector<Value *> arguments;
  if (auto *parameter = dyn_cast<Argument>(pointer))
    for (const CallInst *call : callsTo(*parameter->getParent()))
      arguments.push_back(call->getArgOperand(parameter->getArgNo()));
  return arguments;
}

/// The pointers on the way to these checks that may come from a known object.
SetVector<Value *> findTraceable(ArrayRef<Check> pending) {
  SetVector<Value *> onTheWay;
  for (const Check check : pending)
    onTheWay.insert(check[Check::Pointer]);
  DenseMap<Value *, SmallVector<Value *>> derived;
  SetVector<Value *> traceable;
  for (size_t next = 0; next < onTheWay.size(); ++next) {
    Value *pointer = onTheWay[next];
    if (isObject(pointer))
      traceable.insert(pointer);
    for (Value *source : sourcesOf(pointer)) {
      onTheWay.insert(source);
      derived[source].push_back(pointer);
    }
  }
  for (size_t next = 0; next < traceable.size(); ++next)
    traceable.insert_range(derived.lookup(traceable[next]));
  return traceable;
}

class Tracer {
public:
  Tracer(Unit &unit, ArrayRef<Check> pending)
      : unit(unit), builder(unit.module->getContext()),
        unknown{builder.getInt64(0), builder.getInt64(0), builder.getInt32(0)} {
    MapVector<Function *, SmallVector<unsigned>> parameters;
    for (Value *pointer : findTraceable(pending))
      if (auto *parameter = dyn_cast<Argument>(pointer))
        parameters[parameter->getParent()].push_back(parameter->getArgNo());
    SmallVector<Function *> widened;
    for (const auto &[function, numbers] : parameters)
      widened.push_back(addParameters(*function, numbers));
    traceable = findTraceable(pending);
    for (const auto [function, numbers] : zip(widened, make_second_range(parameters)))
      for (CallInst *call : callsTo(*function)) {
        unsigned next = call->arg_size() - numbers.size() * PartCount;
        for (const unsigned number : numbers)
          for (Value *part : extentOf(call->getArgOperand(number)))
            call->setArgOperand(next++, part);
      }
  }

  /// False if nothing is known of its pointer.
  bool bound(Check check) {
    if (!traceable.contains(check[Check::Pointer]))
      return false;
    const auto [offset, size, object] = extentOf(check[Check::Pointer]);
    builder.SetInsertPoint(check.call);
    // An access of no bytes may be anywhere.
    Value *bytes = check[Check::Bytes];
    Value *isOutside = builder.CreateAnd(
        builder.CreateOr(builder.CreateICmpUGT(bytes, size),
                         builder.CreateICmpUGT(offset, builder.CreateSub(size, bytes))),
        builder.CreateAnd(builder.CreateIsNotNull(object), builder.CreateIsNotNull(bytes)));
    if (isOutside != builder.getFalse()) {
      IRBuilder<> there(emitRareBranch(builder, isOutside));
      SmallVector<Value *> arguments = check.argumentsWith(offset);
      arguments.append({object, size});
      emitCall(there, primitive::outside, arguments);
    }
    // The table also tells whether the host has changed an exported variable.
    static_assert(static_cast<int>(ObjectKind::Exported) == 4);
    Value *needsTable = builder.CreateIsNull(builder.CreateAnd(object, 3));
    if (needsTable == builder.getFalse()) {
      check.call->eraseFromParent();
      return true;
    }
    check.call->setMetadata(tracedNote, MDNode::get(builder.getContext(), {}));
    check.call->moveBefore(SplitBlockAndInsertIfThen(needsTable, check.call, false)->getIterator());
    return true;
  }

private:
  Function *addParameters(Function &old, ArrayRef<unsigned> numbers) {
    SmallVector<Value *> added;
    for (size_t count = 0; count < numbers.size(); ++count)
      append_range(added, unknown);
    Function *function =
        moveBody(old, old.getReturnType(), map_to_vector(added, std::mem_fn(&Value::getType)));
    unsigned next = old.arg_size();
    for (const unsigned number : numbers)
      for (Value *&part : extents[function->getArg(number)])
        part = function->getArg(next++);
    for (CallInst *call : callsTo(old)) {
      SmallVector<Value *> arguments(call->args());
      arguments.append(added);
      builder.SetInsertPoint(call);
      replaceInstruction(call, emitCall(builder, function, arguments));
    }
    old.eraseFromParent();
    return function;
  }

  Value *numberOf(const MDNode *note, ObjectKind kind) {
    return note != nullptr ? mdconst::extract<Constant>(note->getOperand(0))
                           : builder.getInt32(objectNumber(0, kind));
  }

  Extent extentOfObject(Value *object) {
    Value *zero = builder.getInt64(0);
    if (const auto *local = dyn_cast<AllocaInst>(object))
      return {zero, builder.getInt64(sizeOf(*local)),
              numberOf(local->getMetadata(objectNote), ObjectKind::Local)};
    if (isa<GlobalVariable>(object)) {
      const GlobalVariable *global = unit.program.module->getNamedGlobal(object->getName());
      return {zero,
              builder.getInt64(global->getDataLayout().getTypeAllocSize(global->getValueType())),
              numberOf(global->getMetadata(objectNote), ObjectKind::Global)};
    }
    auto *call = cast<CallInst>(object);
    if (calleeName(call) == primitive::sizedLocal)
      return {zero, call->getArgOperand(1), call->getArgOperand(2)};
    builder.SetInsertPoint(call);
    Value *size = calleeName(call) == primitive::dynamicTeamMemory
                      ? emitField(builder, LaunchField::DynamicTeamBytes)
                      : call->getArgOperand(calleeName(call) == primitive::teamVariable ? 1 : 0);
    return {zero, size, numberOf(nullptr, ObjectKind::Team)};
  }

  Extent extentOfPhi(PHINode *phi) {
    Extent extent = unknown;
    builder.SetInsertPoint(phi);
    for (Value *&part : extent)
      part = builder.CreatePHI(part->getType(), phi->getNumIncomingValues());
    extents[phi] = extent;
    for (const auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
      for (const auto [part, incoming] : zip(extent, extentOf(value)))
        cast<PHINode>(part)->addIncoming(incoming, block);
    return extent;
  }

  Extent extentOfStep(User *step) {
    auto *choice = dyn_cast<SelectInst>(step);
    Extent extent = extentOf(step->getOperand(choice != nullptr ? 1 : 0));
    const Extent other = choice != nullptr ? extentOf(choice->getFalseValue()) : unknown;
    // A way round a loop may have led here already.
    if (const auto known = extents.find(step); known != extents.end())
      return known->second;
    if (auto *instruction = dyn_cast<Instruction>(step))
      builder.SetInsertPoint(instruction);
    if (choice != nullptr)
      for (auto [part, otherwise] : zip(extent, other))
        part = builder.CreateSelect(choice->getCondition(), part, otherwise);
    if (isa<GEPOperator>(step))
      extent[Offset] =
          builder.CreateAdd(extent[Offset], emitGEPOffset(&builder, unit.module->getDataLayout(),
                                                          step, /*NoAssumptions=*/true));
    return extent;
  }

  Extent extentOf(Value *pointer) {
    if (!traceable.contains(pointer))
      return unknown;
    if (const auto known = extents.find(pointer); known != extents.end())
      return known->second;
    const Extent extent = isObject(pointer)       ? extentOfObject(pointer)
                          : isa<PHINode>(pointer) ? extentOfPhi(cast<PHINode>(pointer))
                                                  : extentOfStep(cast<User>(pointer));
    return extents[pointer] = extent;
  }

  Unit &unit;
  IRBuilder<> builder;
  const Extent unknown;
  SetVector<Value *> traceable;
  DenseMap<const Value *, Extent> extents;
};

bool boundKnownObjects(Unit &unit) {
  SmallVector<Check> pending = checksIn(*unit.module);
  erase_if(pending, [](Check check) { return check.call->hasMetadata(tracedNote); });
  Tracer tracer(unit, pending);
  return count_if(pending, [&](Check check) { return tracer.bound(check); }) != 0;
}

/// `a[i] += 1` does not make use of an earlier write in the way that `sum += a[i]` does.
void findUpdates(Function &function, ArrayRef<Check> all) {
  DenseMap<const Value *, SmallVector<CallInst *>> writes;
  for (const Check check : all)
    if (check.access() == checks::Access::Write)
      writes[check[Check::Pointer]].push_back(check.call);
  const DominatorTree tree(function);
  for (const Check check : all)
    if (check.access() == checks::Access::Read &&
        any_of(writes.lookup(check[Check::Pointer]),
               [&](const CallInst *write) { return tree.dominates(check.call, write); }))
      check.call->setArgOperand(Check::Kind,
                                ConstantInt::get(check[Check::Kind]->getType(),
                                                 static_cast<uint32_t>(checks::Access::Update)));
}

/// In the CPU shape a work-item is a whole team, so a failed check can simply end it, unless
/// another team may be waiting. The checks can then stay calls until the loops have their last
/// form. Elsewhere the plan must allow for threads that stop.
bool canWaitForLoops(Unit &unit) {
  const bool mayNeedCrew = !unit.source.onlyForks && any_of(unit.forks(), [](const CallInst *fork) {
    return fork->hasFnAttr(attribute::spreads);
  });
  const auto waits = [](const Instruction *instruction) {
    return isPoll(*instruction) || calleeName(instruction) == primitive::yield;
  };
  return !unit.isGpu() && !mayNeedCrew && none_of(instructionsOf<Instruction>(*unit.module), waits);
}

} // namespace

void traceChecks(Unit &unit) {
  Module &module = *unit.module;
  if (!unit.program.isSanitized)
    return;
  // The serial part has no threads.
  for (CallInst *call : callsIn(*unit.entry, primitive::check))
    call->setArgOperand(Check::Thread,
                        ConstantInt::getNullValue(Check{call}[Check::Thread]->getType()));
  for (unsigned round = 0; round < maxRounds && boundKnownObjects(unit); ++round) {
    forgetInferredAttributes(module);
    optimiseForkJoin(unit);
    passSharedByValue(unit);
  }
  for (CallInst *sized : callsTo(module, primitive::sizedLocal))
    replaceInstruction(sized, sized->getArgOperand(0));

  MapVector<Function *, SmallVector<Check>> remaining;
  for (const Check check : checksIn(module))
    remaining[check.call->getFunction()].push_back(check);
  for (const auto &[function, all] : remaining)
    findUpdates(*function, all);
  if (RangeCaches caches; !canWaitForLoops(unit))
    expandChecks(unit, caches);
}

} // namespace ompspirv

// Fortran lets each iteration of a `do concurrent` use any variable as a temporary, and flang gives
// all iterations one copy. `AssignedVariables.cpp` gives each iteration its own scalars. This finds
// the arrays and derived types that need the same, and the loops where that cannot be done.
#include "Iteration.h"
#include "Statements.h"

namespace ompspirv {
namespace {

using mlir::Operation;

/// An iteration's copies lie on its thread's stack.
constexpr uint64_t mostBytesToCopy = 4096;

StringMap<ConcurrentPlan> plans;

std::string keyOf(StringRef procedure, const Twine &line) { return (procedure + ":" + line).str(); }

std::string keyOf(const Operation &loop) {
  return keyOf(loop.within("func.func")->attribute("sym_name"),
               StringRef(loop.place()).rsplit(':').second);
}

bool hasAny(StringRef text, std::initializer_list<StringRef> parts) {
  return any_of(parts, [&](StringRef part) { return text.contains(part); });
}

std::string typeOf(const Operation &variable) {
  return variable.result(variable.resultCount - 1).typeText();
}

/// Whether the loop could reach it under another name too.
bool hasAliases(const SharedAccess &access) {
  Operation *variable = access.variable;
  if (variable == nullptr || access.isThroughPointer ||
      hasAny(variable->attribute("fortran_attrs"), {"target", "pointer"}) ||
      typeOf(*variable).starts_with("!fir.ptr<"))
    return true;
  Operation *storage = variable->operand(0).getDefiningOp();
  if (storage == nullptr || !storage->is("fir.address_of"))
    return false;
  return any_of(variable->within("builtin.module")->inside("fir.global"), [&](Operation *global) {
    return global->attribute("sym_name") == storage->attribute("symbol") &&
           !global->attribute("omp.declare_target").empty();
  });
}

bool overlap(const SharedAccess &first, const SharedAccess &second) {
  if (first.variable != second.variable)
    return false;
  const std::string one = first.components + "%";
  const std::string other = second.components + "%";
  return one.starts_with(other) || other.starts_with(one);
}

/// Whether an iteration may read back an element that another writes too. An element that it reads
/// before it writes is its own: Fortran forbids any other iteration to write that.
bool mayBeTemporary(ArrayRef<SharedAccess> accesses, const SharedAccess &write) {
  const auto meets = [&](const SharedAccess &other) {
    return other.isWrite && other.shift != 0 && write.shift != 0 && other.shift != write.shift &&
           !other.isUpdate && overlap(write, other);
  };
  if (!write.isWrite || write.isUpdate || (write.isOwn && none_of(accesses, meets)))
    return false;
  const bool isAliased = hasAliases(write);
  return any_of(accesses, [&](const SharedAccess &read) {
    const bool isLater =
        &read > &write || (write.innerLoop != nullptr && read.innerLoop == write.innerLoop);
    return !read.isWrite && isLater && (overlap(write, read) || (isAliased && hasAliases(read)));
  });
}

/// Takes a type off the front of the text. Counts 8 bytes for any number.
uint64_t estimateBytes(StringRef &type) {
  uint64_t count = 1;
  uint64_t bytes = 0;
  if (type.consume_front("!fir.array<")) {
    for (uint64_t extent = 0; !type.consumeInteger(10, extent); type.consume_front("x"))
      count *= extent;
    bytes = estimateBytes(type);
  } else if (type.consume_front("!fir.type<")) {
    for (type = type.substr(type.find('{')); type.consume_front("{") || type.consume_front(",");) {
      type = type.split(':').second;
      bytes += estimateBytes(type);
    }
    type.consume_front("}");
  } else if (type.consume_front("!fir.char<")) {
    type.consumeInteger(10, bytes);
    if (type.consume_front(","))
      type.consumeInteger(10, count);
  } else {
    bytes = 8;
    type = type.substr(type.find_first_of("<>,}"));
    if (!type.starts_with("<"))
      return bytes;
    type = type.substr(type.find('>'));
  }
  type.consume_front(">");
  return SaturatingMultiply(count, bytes);
}

bool canBeCopied(const SharedAccess &write) {
  const std::string text = typeOf(*write.variable);
  StringRef type = text;
  // In the device's compile, a member of a common block is not told from its neighbours in time.
  const bool isCommon = write.variable->numbers("operandSegmentSizes").back() != 0;
  return !hasAliases(write) && !isCommon && type.consume_front("!fir.ref<") &&
         !hasAny(type, {"?", "!fir.box<", "!fir.class<"}) &&
         !hasAny(write.variable->attribute("fortran_attrs"), {"optional"}) &&
         estimateBytes(type) <= mostBytesToCopy;
}

void moveIntoLoop(Operation &variable, Operation &region) {
  // Flang loads such an array at the region's start, and does not use the value.
  for (Operation *load : variable.result(1).users())
    if (load->parent() == &region)
      load->erase();
  variable.moveBefore(region.inside("omp.loop_nest").front()->inside().front());
}

} // namespace

void planSharedTemporaries(Operation &loop) {
  const std::string place = loop.place();
  ConcurrentPlan &plan = plans[keyOf(loop)];
  const SmallVector<SharedAccess> accesses = listSharedAccesses(loop);
  for (const SharedAccess &write : accesses) {
    if (plan.isSerial || !mayBeTemporary(accesses, write))
      continue;
    const std::string type = typeOf(*write.variable);
    const std::string symbol = write.variable->attribute("uniq_name");
    const StringRef name = variableName(symbol);
    const bool isPlainScalar =
        !hasAny(type, {"!fir.array<", "!fir.type<", "!fir.box<", "!fir.class<"});
    if (isPlainScalar || isDeclaredShared(place, name))
      continue;
    if (canBeCopied(write)) {
      OwnCopy &copy = plan.copies[symbol];
      copy.grain = hasAny(type, {"char<", "i8", "i16", "f16", "logical<1", "logical<2"}) ? 1 : 4;
      copy.mayKeepValue |= any_of(accesses, [&](const SharedAccess &each) {
        return each.isWrite && each.variable == write.variable && !each.isAlike;
      });
      continue;
    }
    plan.isSerial = true;
    plan.copies.clear();
    errs() << write.statement->place() << ": warning: this `do concurrent` runs on one thread, "
           << "since its iterations may use '" << name << write.components
           << "' as a temporary. If they do, name it in `local`, or declare it in a `block` "
              "inside the loop. If each has its own elements, add `shared("
           << name << ")`\n";
  }
}

void declareCopiesInLoops(Operation &module) {
  for (Operation *region : module.inside("omp.target"))
    if (const auto plan = plans.find(keyOf(*region)); plan != plans.end())
      for (Operation *variable : region->inside("hlfir.declare"))
        if (variable->parent() == region &&
            plan->second.copies.contains(variable->attribute("uniq_name")))
          moveIntoLoop(*variable, *region);
}

ConcurrentPlan findConcurrentPlan(StringRef procedure, unsigned line) {
  return plans.lookup(keyOf(procedure, Twine(line)));
}

} // namespace ompspirv

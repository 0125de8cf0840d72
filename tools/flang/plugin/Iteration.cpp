#include "Iteration.h"

#include "Statements.h"
#include "Variation.h"

#include <map>

namespace ompspirv {
namespace {

using mlir::Operation;

constexpr StringLiteral concurrentBody = "fir.do_concurrent.loop";

bool isOneOf(const Operation &operation, std::initializer_list<StringRef> names) {
  return any_of(names, [&](StringRef name) { return operation.is(name); });
}

bool isDescriptor(mlir::Value value) {
  const std::string type = value.typeText();
  return type.starts_with("!fir.box<") || type.starts_with("!fir.class<");
}

bool isUnit(mlir::Value number) {
  Operation *definition = number.getDefiningOp();
  if (definition != nullptr && definition->is("fir.convert"))
    return isUnit(definition->operand(0));
  return definition != nullptr && definition->is("arith.constant") &&
         StringRef(definition->attribute("value")).ltrim('-').starts_with("1 ");
}

/// The last `hlfir.yield` of a masked or scattered assignment gives its left side.
bool yieldsLeftSide(const Operation &yield) {
  Operation *owner = yield.parent();
  return owner->is("hlfir.elemental_addr") ||
         (owner->is("hlfir.region_assign") &&
          &yield != *find_if(owner->inside("hlfir.yield"),
                             [&](Operation *each) { return each->parent() == owner; }));
}

/// A block, as one call runs it.
struct Scope {
  Scope *outer = nullptr;
  bool repeats = false;
  /// Iterations may differ in how often they run it.
  bool isUneven = false;
  /// The indices that have one value here, as under `if (i == 1)`.
  unsigned pinned = 0;
  /// The variables that it or any scope inside it writes.
  DenseSet<const Operation *> written;
  /// The identities of the addresses that it has loaded from so far.
  DenseSet<size_t> loaded;
};

/// The loop, or a call from it.
struct Frame {
  Operation *code;
  Scope *outerScope;
  SmallVector<Variation> arguments;
  DenseMap<const Operation *, Variation> results{};
  DenseMap<const mlir::Block *, Scope *> scopes{};
};

/// Goes through the iteration's code once, in the order of the text.
class Walk {
public:
  explicit Walk(Operation &loop)
      : loop(loop), indexCount(loop.inside(concurrentBody).front()->numbers(segments).front()) {
    for (Operation *function : loop.within("builtin.module")->inside("func.func"))
      procedures[function->attribute("sym_name")] = function;
  }

  SmallVector<SharedAccess> list() {
    // A load needs to know of the stores further down in its loops.
    for (hasLearnt = true; std::exchange(hasLearnt, false);) {
      accesses.clear();
      stored.clear();
      callsLeft = mostCalls;
      for (Scope &scope : make_second_range(scopes))
        scope.loaded.clear();
      walk({&loop, &iteration});
    }
    return accesses;
  }

private:
  static constexpr StringLiteral segments = "operandSegmentSizes";
  /// Further calls are treated like those into another file. That also ends a recursion.
  static constexpr unsigned mostCalls = 200;

  void walk(Frame frame) {
    for (Operation *each : frame.code->inside()) {
      if (frame.code == &loop)
        statement = each;
      frame.results[each] = follow(*each, frame);
    }
  }

  Scope &findScope(mlir::Block *block, Frame &frame) {
    if (Scope *known = frame.scopes.lookup(block))
      return *known;
    Operation *owner = block->getParentOp();
    Scope *outer = owner == frame.code ? frame.outerScope : &findScope(owner->block, frame);
    Scope &scope = openScope(outer, block);
    frame.scopes[block] = &scope;
    if (owner == &loop || owner->parent() == &loop)
      return scope;
    const bool isFirst = owner->inside().front()->block == block;
    if (owner == frame.code) {
      // Any block after a procedure's first may jump to any other.
      if (!isFirst) {
        scope.outer = &openScope(&findScope(owner->inside().front()->block, frame), owner);
        scope.outer->repeats = scope.outer->isUneven = true;
      }
      return scope;
    }
    scope.repeats = !owner->is("fir.if");
    scope.isUneven = !isOneOf(*owner, {"fir.if", "fir.do_loop"}) ||
                     any_of(owner->operands(), [&](auto each) { return of(each, frame).varies(); });
    if (owner->is("fir.if") && isFirst)
      scope.pinned = findPinned(owner->operand(0), frame);
    return scope;
  }

  Scope &openScope(Scope *outer, const void *code) {
    return scopes.try_emplace({outer, code}, outer).first->second;
  }

  unsigned findPinned(mlir::Value condition, Frame &frame) {
    Operation *test = condition.getDefiningOp();
    if (test != nullptr && test->is("arith.andi"))
      return findPinned(test->operand(0), frame) | findPinned(test->operand(1), frame);
    if (test == nullptr || !test->is("arith.cmpi") ||
        !test->attribute("predicate").starts_with('0'))
      return 0;
    Variation difference = of(test->operand(0), frame);
    difference.add(of(test->operand(1), frame));
    return difference.tellsIndices() && !difference.hasCounter && has_single_bit(difference.indices)
               ? difference.indices
               : 0;
  }

  Variation of(mlir::Value value, Frame &frame) {
    const size_t identity = hash_value(value.storage);
    if (Operation *definition = value.getDefiningOp()) {
      if (const auto known = frame.results.find(definition); known != frame.results.end())
        return known->second;
      return definition->is("hlfir.declare") ? whole(definition) : Variation{identity};
    }
    Operation *owner = value.getParentBlock()->getParentOp();
    const unsigned number = value.argumentNumber();
    if (owner == frame.code && number < frame.arguments.size())
      return frame.arguments[number];
    if (!frame.code->isProperAncestor(owner))
      return {identity};
    if (owner->parent() == &loop)
      return number < indexCount ? Variation{identity, 1U << number,
                                             isUnit(owner->operand((2 * indexCount) + number))}
                                 : Variation{identity};
    Variation counter;
    if (owner->is("fir.do_loop") || owner->is(concurrentBody))
      counter = of(owner->operand(owner->is(concurrentBody) ? number : 0), frame);
    counter.identity = identity;
    return counter.counting();
  }

  /// Notes the operation's accesses, and gives its results.
  Variation follow(Operation &operation, Frame &frame) {
    const SmallVector<Variation> operands =
        map_to_vector(operation.operands(), [&](mlir::Value each) { return of(each, frame); });
    Scope &scope = findScope(operation.block, frame);
    if (operation.is("fir.alloca"))
      return declare(operation, unknown(), scope);
    if (operation.is("hlfir.declare"))
      return operands[0].variable != nullptr ? operands[0] : declare(operation, operands[0], scope);
    if (isOneOf(operation,
                {"fir.convert", "hlfir.no_reassoc", "fir.box_addr", "fir.embox", "fir.rebox",
                 "fir.emboxchar", "fir.unboxchar", "hlfir.copy_in", "hlfir.parent_comp"}))
      return operands[0];
    if (operation.is("hlfir.designate"))
      return designate(operation, operands);
    if (isOneOf(operation, {"fir.box_dims", "fir.box_elesize", "fir.is_present", "hlfir.copy_out"}))
      return {.identity = hash_value(&operation), .isOpaque = operands[0].varies()};
    if (operation.is("fir.load"))
      return isDescriptor(operation.result(0)) ? findData(operands[0], operation.result(0), scope)
                                               : load(operands[0], scope);
    if (isOneOf(operation, {"hlfir.assign", "fir.store"})) {
      const bool isPointing = operation.is("fir.store") && isDescriptor(operation.operand(0));
      write(operands[1], isPointing ? operands[0] : read(operands[0], scope), scope);
      return {};
    }
    if (operation.is("hlfir.yield") && yieldsLeftSide(operation)) {
      write(operands[0], unknown(), scope);
      return {};
    }
    if (isOneOf(operation, {"fir.call", "fir.dispatch"}) && followCall(operation, operands, scope))
      return {};
    return calculate(operation,
                     map_to_vector(operands, [&](const auto &each) { return read(each, scope); }));
  }

  static Variation whole(Operation *variable) {
    return {.identity = hash_value(variable), .variable = variable};
  }

  /// An argument for which the caller gave an expression starts with that value.
  Variation declare(Operation &declaration, const Variation &value, const Scope &scope) {
    const Operation *storage =
        declaration.is("hlfir.declare") ? declaration.operand(0).getDefiningOp() : nullptr;
    if (storage == nullptr || !storage->is("fir.address_of"))
      own.insert(&declaration);
    stored[&declaration] = {value, &scope};
    return whole(&declaration);
  }

  static Variation designate(Operation &operation, ArrayRef<Variation> operands) {
    Variation address = operands[0];
    if (const std::string name = operation.attribute("component"); !name.empty())
      address.components += "%" + name;
    address.identity =
        hash_combine(address.components, operation.attribute("complex_part"), identify(operands));
    const SmallVector<unsigned> lengths = operation.numbers(segments);
    operands = operands.drop_front(lengths[0] + lengths[1]);
    for (const auto [dimension, isTriplet] : enumerate(operation.numbers("is_triplet"))) {
      address.addSubscript(isTriplet != 0 ? range(operands[0], operands[1]) : operands[0],
                           dimension);
      address.isOpaque |= isTriplet != 0 && (operands[1].varies() || operands[2].varies());
      operands = operands.drop_front(isTriplet != 0 ? 3 : 1);
    }
    if (const bool isSubstring = lengths[3] != 0; isSubstring) {
      address.addSubscript(range(operands[0], operands[1]), 0);
      address.isOpaque |= operands[1].varies();
    }
    return address;
  }

  static Variation range(const Variation &first, const Variation &last) {
    return first.identity == last.identity ? first : first.counting();
  }

  static size_t identify(ArrayRef<Variation> values) {
    return hash_combine_range(map_range(values, std::mem_fn(&Variation::identity)));
  }

  static Variation calculate(Operation &operation, ArrayRef<Variation> operands) {
    Variation result{
        hash_combine(operation.name.storage, identify(operands),
                     operation.is("arith.constant") ? operation.attribute("value") : "")};
    for (const Variation &term : operands)
      result.add(term);
    if (isOneOf(operation, {"arith.addi", "arith.subi", "hlfir.associate"}))
      return result;
    if (operation.is("arith.muli") && any_of(operands, std::mem_fn(&Variation::isFixed))) {
      if (none_of(operation.operands(), isUnit))
        result.unitTerms = 0;
      return result;
    }
    // The result of a branch or a loop may come from any of the code inside.
    return {result.identity, 0, result.unitTerms != 0, result.hasCounter,
            result.varies() || operation.regionCount != 0};
  }

  Variation unknown() { return {.identity = hash_value(++unknowns), .isOpaque = true}; }

  Variation load(const Variation &address, Scope &scope) {
    scope.loaded.insert(address.identity);
    return read(address, scope);
  }

  /// What an allocatable holds counts as part of it, and so does a pointer's unknown target.
  Variation findData(Variation address, mlir::Value descriptor, const Scope &scope) {
    const Variation *target = findStored(address, scope);
    if (target != nullptr && target->variable != nullptr)
      return read(address, scope);
    address.isThroughPointer |=
        target == nullptr &&
        StringRef(descriptor.typeText()).split('<').second.starts_with("!fir.ptr<");
    return address;
  }

  /// Gives what the address holds. Any other value stands for itself.
  Variation read(const Variation &address, const Scope &scope) {
    if (address.variable == nullptr)
      return address;
    note(address, /*isWrite=*/false, scope);
    if (const Variation *value = findStored(address, scope))
      return *value;
    if (iteration.written.contains(address.variable) || own.contains(address.variable))
      return {.identity = hash_combine(address.identity, unknowns), .isOpaque = true};
    return {.identity = hash_value(address.identity), .isOpaque = address.varies()};
  }

  /// The last value that the whole variable got, if no other can have come in between.
  const Variation *findStored(const Variation &address, const Scope &scope) const {
    const auto last = stored.find(address.variable);
    if (last == stored.end() || address.identity != whole(address.variable).identity)
      return nullptr;
    const auto &[value, where] = last->second;
    for (const Scope *each = &scope; each != where; each = each->outer)
      if (each == nullptr || (each->repeats && each->written.contains(address.variable)))
        return nullptr;
    return &value;
  }

  void write(const Variation &address, const Variation &value, Scope &scope) {
    if (address.variable == nullptr)
      return;
    note(address, /*isWrite=*/true, scope);
    for (Scope *each = &scope; each != nullptr; each = each->outer)
      hasLearnt |= each->written.insert(address.variable).second;
    ++unknowns;
    if (address.identity == whole(address.variable).identity)
      stored[address.variable] = {value, &scope};
    else
      stored.erase(address.variable);
  }

  void note(const Variation &address, bool isWrite, const Scope &scope) {
    if (own.contains(address.variable) && !address.isThroughPointer)
      return;
    SharedAccess access{address.variable, address.components, statement, isWrite,
                        address.isThroughPointer};
    unsigned pinned = 0;
    access.isAlike = !address.varies();
    for (const Scope *each = &scope; each != nullptr; each = each->outer) {
      pinned |= each->pinned;
      access.isAlike &= !each->isUneven;
      if (each->repeats)
        access.innerLoop = each;
    }
    access.isOwn = (address.indices | pinned) == maskTrailingOnes<unsigned>(indexCount);
    access.isUpdate = scope.loaded.contains(address.identity);
    access.shift = pinned == 0 ? address.shift : 0;
    accesses.push_back(access);
  }

  /// Gives false if the call only reads its arguments, as every function here does.
  bool followCall(Operation &call, ArrayRef<Variation> operands, Scope &scope) {
    const std::string name = call.attribute("callee");
    const bool isRuntime = name.starts_with("_FortranA");
    if (!isRuntime)
      note({}, /*isWrite=*/false, scope);
    if (call.resultCount != 0)
      return false;
    Scope &inside = openScope(&scope, &call);
    if (Operation *callee = procedures.lookup(name);
        callee != nullptr && !callee->inside().empty() && callsLeft > 0) {
      --callsLeft;
      walk({callee, &inside, to_vector(operands)});
      return true;
    }
    inside.repeats = inside.isUneven = true;
    for (const auto [number, argument] : enumerate(operands)) {
      if (isRuntime ? number == 0 : !isInput(name, number))
        write(argument, unknown(), inside);
      read(argument, inside);
    }
    return true;
  }

  Operation &loop;
  unsigned indexCount;
  StringMap<Operation *> procedures;
  Scope iteration;
  std::map<std::pair<Scope *, const void *>, Scope> scopes;
  /// The declarations of the variables that each iteration has for itself.
  DenseSet<const Operation *> own;
  DenseMap<const Operation *, std::pair<Variation, const Scope *>> stored;

  SmallVector<SharedAccess> accesses;
  Operation *statement = nullptr;
  unsigned callsLeft = 0;
  /// Grows with each write, after which a load may give another value.
  unsigned unknowns = 0;
  bool hasLearnt = false;
};

} // namespace

SmallVector<SharedAccess> listSharedAccesses(Operation &loop) { return Walk(loop).list(); }

} // namespace ompspirv

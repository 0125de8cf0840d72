#include "debug/SourceMarks.h"

#include "program/Program.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>

#include <map>

namespace ompspirv {
namespace {

/// With -g, clang calls each outlined body from a wrapper that only converts its parameters. Gives
/// the wrapper's description, or null if this is no such body.
const DISubprogram *wrapperOf(const Function &function) {
  const auto *call = function.hasOneUse() ? dyn_cast<CallInst>(function.user_back()) : nullptr;
  return call != nullptr && function.getSubprogram()->getName().ends_with("_debug__")
             ? call->getFunction()->getSubprogram()
             : nullptr;
}

bool holdsUsersCode(const Function &function) {
  const DISubprogram &program = *function.getSubprogram();
  // A step should pass over the standard headers, some of whose functions must also fold away.
  for (const StringRef folder : {"include/hip/", "/include/c++/", "/usr/include/", "/lib/clang/"})
    if (program.getFilename().contains(folder))
      return false;
  return !program.isArtificial() || wrapperOf(function) != nullptr ||
         any_of(instructions(function), [&](const Instruction &each) {
           const DebugLoc &location = each.getDebugLoc();
           return location && location.getLine() != 0 && location.getLine() != program.getLine();
         });
}

/// For the host's debugger all memory is of one kind.
DIExpression *withoutAddressSpace(DIExpression *expression) {
  SmallVector<uint64_t> kept;
  for (const DIExpression::ExprOperand operation : expression->expr_ops())
    if (operation.getOp() == dwarf::DW_OP_xderef)
      kept.pop_back_n(3); // A constant and a swap lead up to it.
    else
      operation.appendToVector(kept);
  return DIExpression::get(expression->getContext(), kept);
}

void findGlobals(Value *value, SetVector<GlobalVariable *> &globals) {
  if (auto *global = dyn_cast<GlobalVariable>(value))
    globals.insert(global);
  else if (auto *expression = dyn_cast<ConstantExpr>(value))
    for (Value *operand : expression->operand_values())
      findGlobals(operand, globals);
}

/// The number of each variable that gives a bound of an array.
using Bounds = DenseMap<const DILocalVariable *, uint32_t>;

Bounds makeBoundsGlobal(Module &module, SourceMarks &marks) {
  LLVMContext &context = module.getContext();
  DebugInfoFinder finder;
  for (const Instruction *instruction : instructionsOf<Instruction>(module))
    for (const DbgVariableRecord &record : filterDbgVars(instruction->getDbgRecordRange()))
      finder.processVariable(record.getVariable());
  SetVector<DISubrange *> ranges;
  for (const DIType *type : finder.types())
    if (const auto *array = dyn_cast<DICompositeType>(type))
      for (DINode *element : array->getElements())
        if (auto *range = dyn_cast_or_null<DISubrange>(element))
          ranges.insert(range);

  Bounds bounds;
  DIExpression *empty = DIExpression::get(context, {});
  for (DISubrange *range : ranges)
    for (unsigned index = 0; index < range->getNumOperands(); ++index) {
      auto *local = dyn_cast_or_null<DILocalVariable>(range->getOperand(index));
      if (local == nullptr)
        continue;
      const auto [entry, isNew] = bounds.try_emplace(local, marks.variables.size());
      if (isNew) {
        auto *global = DIGlobalVariable::getDistinct(
            context, local->getScope()->getSubprogram()->getUnit(), local->getName(), "",
            local->getFile(), local->getLine(), local->getType(), /*IsLocalToUnit=*/true,
            /*IsDefinition=*/true, nullptr, nullptr, 0, nullptr);
        marks.variables.push_back(
            {local, empty, DIGlobalVariableExpression::get(context, global, empty)});
      }
      range->replaceOperandWith(index, marks.variables[entry->second].bound->getVariable());
    }
  return bounds;
}

/// Flang's call that starts a region is on the last line of the region's body, where a breakpoint
/// would then stop too early.
bool hasLineOfItsBody(const CallInst &call) {
  return any_of(call.args(), [&](const Value *argument) {
    const auto *body = dyn_cast<Function>(argument);
    return body != nullptr && any_of(instructions(*body), [&](const Instruction &each) {
             return isa<StoreInst, CallInst>(each) && each.getDebugLoc() &&
                    each.getDebugLoc().getLine() == call.getDebugLoc().getLine();
           });
  });
}

class FunctionMarker {
public:
  FunctionMarker(Function &function, SourceMarks &marks, const Bounds &bounds)
      : function(function), program(*function.getSubprogram()), wrapper(wrapperOf(function)),
        marks(marks), bounds(bounds),
        start(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {}

  void run() {
    const SmallVector<Instruction *> all = instructionsOf<Instruction>(function);
    declareGlobals(all);
    for (Instruction *instruction : all)
      for (DbgVariableRecord &record : filterDbgVars(instruction->getDbgRecordRange()))
        declareLocal(record, instruction);
    for (const auto &[name, declarations] : byName)
      markVariable(declarations);
    markLines(all);
    // Whatever a function is described as having would be listed as optimised away.
    program.replaceRetainedNodes(MDNode::get(function.getContext(), {}));
    if (const std::string name = readableName(function.getName());
        name != demangle(function.getName()) && name.find(' ') != std::string::npos)
      rename(name);
    if (!function.hasFnAttribute(Attribute::AlwaysInline)) {
      function.removeFnAttr(Attribute::OptimizeNone);
      function.addFnAttr(Attribute::NoInline);
    }
  }

private:
  struct Declaration {
    SourceMarks::Variable variable;
    Value *address;
    Instruction *before;
    bool holdsAddress = false; ///< Of the variable, which must be loaded from there.
  };

  void add(const Declaration &declaration) {
    const DILocalVariable *node = declaration.variable.node;
    byName[{node->getScope(), node->getRawName()}].push_back(declaration);
  }

  DILocalVariable *describe(const DIVariable &original, DIType *type, unsigned argument) const {
    return DILocalVariable::get(function.getContext(), &program, original.getName(),
                                original.getFile(), original.getLine(), type, argument,
                                DINode::FlagZero, 0, nullptr);
  }

  /// The device's globals lie in a buffer, and under their own names a debugger would show the
  /// host's. So each function has those that it uses as locals.
  void declareGlobals(ArrayRef<Instruction *> all) {
    SetVector<GlobalVariable *> globals;
    for (Instruction *instruction : all)
      for (Value *operand : instruction->operand_values())
        findGlobals(operand, globals);
    for (GlobalVariable *global : globals) {
      SmallVector<DIGlobalVariableExpression *> descriptions;
      global->getDebugInfo(descriptions);
      for (const DIGlobalVariableExpression *each : descriptions)
        if (const DIGlobalVariable &original = *each->getVariable(); !original.getName().empty())
          add({{describe(original, original.getType(), 0),
                withoutAddressSpace(each->getExpression())},
               global,
               start});
    }
  }

  /// A body's parameter for a variable that it shares is described as a pointer, and only its
  /// wrapper's as the reference that it is. Gives the variable's own type, or null.
  [[nodiscard]] DIType *sharedType(const DILocalVariable &parameter) const {
    if (wrapper == nullptr || !parameter.isParameter())
      return nullptr;
    // An array of variable length is described as its first element, and is better left a pointer.
    if (any_of(wrapper->getRetainedNodes(), [](const DINode *node) {
          return isa<DILocalVariable>(node) && cast<DILocalVariable>(node)->getName() == "vla";
        }))
      return nullptr;
    for (const DINode *node : wrapper->getRetainedNodes())
      if (const auto *outer = dyn_cast<DILocalVariable>(node);
          outer != nullptr && outer->getArg() == parameter.getArg())
        if (const auto *type = dyn_cast_or_null<DIDerivedType>(outer->getType());
            type != nullptr && type->getTag() == dwarf::DW_TAG_reference_type)
          return type->getBaseType();
    return nullptr;
  }

  void markBound(DbgVariableRecord &record, Instruction *before) {
    IRBuilder<> builder(before);
    Value *value = record.getVariableLocationOp(0);
    if (record.isDbgDeclare())
      value = builder.CreateLoad(
          builder.getIntNTy(record.getVariable()->getSizeInBits().value_or(64)), value);
    if (!value->getType()->isIntegerTy())
      return;
    AllocaInst *copy = createLocal(function, builder.getInt64Ty());
    builder.CreateStore(builder.CreateSExtOrTrunc(value, builder.getInt64Ty()), copy);
    emitCall(builder, primitive::sourceVariable,
             {builder.getInt32(bounds.lookup(record.getVariable())), copy});
  }

  void declareLocal(DbgVariableRecord &record, Instruction *before) {
    DILocalVariable *node = record.getVariable();
    if (bounds.contains(node) && !record.isKillLocation())
      return markBound(record, before);
    const StringRef name = node->getName();
    if (!record.isDbgDeclare() || record.isKillLocation() || name.empty() ||
        name.starts_with('.') || (node->isArtificial() && is_contained({"dyn_ptr", "vla"}, name)) ||
        node->getScope()->getSubprogram() != &program ||
        !record.getAddress()->getType()->isPointerTy())
      return;
    // The device has libm's functions of long double only for arguments that fold to constants.
    if (const auto *local = dyn_cast<AllocaInst>(record.getAddress());
        local != nullptr && local->getAllocatedType()->isX86_FP80Ty())
      return;
    Declaration declaration{
        {node, withoutAddressSpace(record.getExpression())}, record.getAddress(), before};
    if (DIType *type = sharedType(*node)) {
      declaration.variable.node = describe(*node, type, node->getArg());
      declaration.holdsAddress = true;
    }
    add(declaration);
  }

  /// A private copy has the name and the scope of its original, and takes its place once it is
  /// made.
  void markVariable(ArrayRef<Declaration> declarations) {
    const SourceMarks::Variable &shown = declarations.back().variable;
    const auto number = static_cast<uint32_t>(marks.variables.size());
    marks.variables.push_back(shown);
    bool isFirst = true;
    for (const Declaration &each : declarations) {
      if (each.variable.node->getType() != shown.node->getType() ||
          each.variable.expression != shown.expression)
        continue;
      const auto *local = dyn_cast<AllocaInst>(each.address->stripPointerCasts());
      const auto *definition = dyn_cast<Instruction>(each.address);
      Value *address = each.address;
      Instruction *before = each.before;
      if (std::exchange(isFirst, false) && !each.holdsAddress && local != nullptr &&
          local->isStaticAlloca() && local->comesBefore(start)) {
        address = address->stripPointerCasts();
        before = start;
      } else if (definition != nullptr && !tree.dominates(definition, before)) {
        before = &*const_cast<Instruction *>(definition)->getInsertionPointAfterDef().value();
      }
      IRBuilder<> builder(before);
      if (each.holdsAddress)
        address = builder.CreateLoad(
            local != nullptr ? local->getAllocatedType() : builder.getPtrTy(), address);
      emitCall(builder, primitive::sourceVariable, {builder.getInt32(number), address});
    }
  }

  void markLines(ArrayRef<Instruction *> all) {
    DenseSet<const DILocation *> misplaced;
    for (const CallInst *call : instructionsOf<CallInst>(function))
      if (call->getDebugLoc() && hasLineOfItsBody(*call))
        misplaced.insert(call->getDebugLoc());
    const DILocation *latest = nullptr;
    for (Instruction *instruction : all) {
      DILocation *location = instruction->getDebugLoc();
      const bool startsLine = location != nullptr && location->getLine() != 0 &&
                              !misplaced.contains(location) &&
                              location->getInlinedAt() == nullptr && !instruction->isEHPad() &&
                              !isa<PHINode, AllocaInst, LifetimeIntrinsic>(instruction) &&
                              (latest == nullptr || latest->getLine() != location->getLine() ||
                               latest->getScope() != location->getScope());
      if (startsLine) {
        IRBuilder<> builder(instruction);
        emitCall(builder, primitive::sourceLine, builder.getInt32(marks.lines.size()));
        marks.lines.push_back(location);
        latest = location;
      }
      // A callee may be inlined, and leave its own last line behind.
      const auto *call = dyn_cast<CallInst>(instruction);
      if (instruction->isTerminator() || (call != nullptr && call->getCalledFunction() != nullptr &&
                                          !call->getCalledFunction()->isDeclaration()))
        latest = nullptr;
    }
  }

  void rename(StringRef name) {
    constexpr unsigned scopeOperand = 1;
    constexpr unsigned nameOperand = 2;
    program.replaceOperandWith(scopeOperand, program.getFile());
    program.replaceOperandWith(nameOperand, MDString::get(function.getContext(), name));
    program.replaceLinkageName(nullptr);
  }

  Function &function;
  DISubprogram &program;
  const DISubprogram *wrapper;
  SourceMarks &marks;
  const Bounds &bounds;
  Instruction *start;
  const DominatorTree tree{function};
  MapVector<std::pair<const DIScope *, const MDString *>, SmallVector<Declaration, 1>> byName;
};

} // namespace

bool isDebuggable(const Function &function) {
  // Our compilers describe only the lines of optimised device code.
  const DISubprogram *program = function.getSubprogram();
  return program != nullptr && !function.isDeclaration() &&
         program->getUnit()->getEmissionKind() == DICompileUnit::FullDebug;
}

SourceMarks markSource(Module &module) {
  SourceMarks marks;
  const Bounds bounds = makeBoundsGlobal(module, marks);
  for (Function &function : module)
    if (isDebuggable(function) && holdsUsersCode(function))
      FunctionMarker(function, marks, bounds).run();
  return marks;
}

void markVariablesAfter(Function &function, function_ref<bool(const CallInst &)> leavesFunction) {
  const SmallVector<CallInst *> earlier = callsIn(function, primitive::sourceVariable);
  if (earlier.empty())
    return;
  const DominatorTree tree(function);
  for (CallInst *call : instructionsOf<CallInst>(function)) {
    if (!leavesFunction(*call))
      continue;
    std::map<uint64_t, CallInst *> inForce;
    for (CallInst *mark : earlier)
      if (tree.dominates(mark, call))
        if (CallInst *&latest = inForce[constantArgument(mark, 0)];
            latest == nullptr || tree.dominates(latest, mark))
          latest = mark;
    for (const CallInst *mark : make_second_range(inForce))
      mark->clone()->insertAfter(call);
  }
}

} // namespace ompspirv

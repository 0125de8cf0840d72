#include "debug/SourceMarks.h"

#include "program/Program.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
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
  // Our HIP headers stand for instructions, which a step should pass over.
  if (program.getFilename().contains("include/hip/"))
    return false;
  return !program.isArtificial() || wrapperOf(function) != nullptr ||
         any_of(instructions(function), [&](const Instruction &each) {
           const DebugLoc &location = each.getDebugLoc();
           return location && location.getLine() != 0 && location.getLine() != program.getLine();
         });
}

/// For the host's debugger all memory is of one kind.
DIExpression *withoutAddressSpace(DIExpression *expression) {
  unsigned space = 0;
  const DIExpression *rest = DIExpression::extractAddressClass(expression, space);
  return DIExpression::get(expression->getContext(),
                           rest != nullptr ? rest->getElements() : ArrayRef<uint64_t>());
}

void findGlobals(Value *value, SetVector<GlobalVariable *> &globals) {
  if (auto *global = dyn_cast<GlobalVariable>(value))
    globals.insert(global);
  else if (auto *expression = dyn_cast<ConstantExpr>(value))
    for (Value *operand : expression->operand_values())
      findGlobals(operand, globals);
}

class FunctionMarker {
public:
  FunctionMarker(Function &function, SourceMarks &marks)
      : function(function), program(*function.getSubprogram()), wrapper(wrapperOf(function)),
        marks(marks), start(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {}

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
    for (const DINode *node : wrapper->getRetainedNodes())
      if (const auto *outer = dyn_cast<DILocalVariable>(node);
          outer != nullptr && outer->getArg() == parameter.getArg())
        if (const auto *type = dyn_cast_or_null<DIDerivedType>(outer->getType());
            type != nullptr && type->getTag() == dwarf::DW_TAG_reference_type)
          return type->getBaseType();
    return nullptr;
  }

  void declareLocal(DbgVariableRecord &record, Instruction *before) {
    DILocalVariable *node = record.getVariable();
    const StringRef name = node->getName();
    if (!record.isDbgDeclare() || record.isKillLocation() || name.empty() ||
        name.starts_with('.') || (node->isArtificial() && name == "dyn_ptr") ||
        node->getScope()->getSubprogram() != &program ||
        !record.getAddress()->getType()->isPointerTy())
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
    const DILocation *latest = nullptr;
    for (Instruction *instruction : all) {
      DILocation *location = instruction->getDebugLoc();
      const bool startsLine = location != nullptr && location->getLine() != 0 &&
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
    constexpr unsigned nameOperand = 2;
    program.replaceOperandWith(nameOperand, MDString::get(function.getContext(), name));
    program.replaceLinkageName(nullptr);
  }

  Function &function;
  DISubprogram &program;
  const DISubprogram *wrapper;
  SourceMarks &marks;
  Instruction *start;
  const DominatorTree tree{function};
  MapVector<std::pair<const DIScope *, const MDString *>, SmallVector<Declaration, 1>> byName;
};

} // namespace

bool isDebuggable(const Function &function) {
  const DISubprogram *program = function.getSubprogram();
  if (program == nullptr || function.isDeclaration())
    return false;
  // Our clang plugin leaves variables only to -O0, and then has clang take that for -O1.
  const DICompileUnit &unit = *program->getUnit();
  const auto language = dwarf::SourceLanguage(unit.getSourceLanguage().getName());
  return unit.getEmissionKind() == DICompileUnit::FullDebug &&
         !(dwarf::isFortran(language) && unit.isOptimized());
}

SourceMarks markSource(Module &module) {
  SourceMarks marks;
  for (Function &function : module)
    if (isDebuggable(function) && holdsUsersCode(function))
      FunctionMarker(function, marks).run();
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

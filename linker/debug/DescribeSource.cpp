// By now a function may hold the marks of several of the source's. A debugger sees the first as the
// function itself, and the others as inlined into it.
#include "debug/SourceMarks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InlineAsm.h>

namespace ompspirv {
namespace {

DISubprogram *programOf(const DILocation *location) {
  return location->getScope()->getSubprogram();
}

class FunctionDescriber {
public:
  FunctionDescriber(Function &function, const SourceMarks &marks, DenseSet<DISubprogram *> &taken)
      : function(function), context(function.getContext()), marks(marks), taken(taken) {}

  void run() {
    locateInstructions();
    MapVector<uint64_t, SmallVector<CallInst *>> byVariable;
    for (CallInst *mark : callsIn(function, primitive::sourceVariable))
      byVariable[constantArgument(mark, 0)].push_back(mark);
    for (const auto &[number, calls] : byVariable)
      declare(marks.variables[number], calls);
    // A line needs an instruction for a debugger to stop at.
    InlineAsm *nothing =
        InlineAsm::get(FunctionType::get(Type::getVoidTy(context), false), "nop", "", true);
    for (CallInst *mark : callsIn(function, primitive::sourceLine))
      replaceInstruction(mark, IRBuilder<>(mark).CreateCall(nothing));
  }

  /// The functions of the source that this one holds, each with the places where it is inlined.
  /// Null stands for the function itself.
  MapVector<DISubprogram *, SetVector<DILocation *>> instances;

private:
  /// Gives the place at which the first of the source's functions is inlined.
  DILocation *adopt(DISubprogram *program) {
    if (taken.insert(program).second) {
      function.setSubprogram(program);
      return nullptr;
    }
    // Only one function can have that description, and this is a second copy.
    DISubprogram *copy = MDNode::replaceWithDistinct(program->clone());
    function.setSubprogram(copy);
    return DILocation::getDistinct(context, program->getScopeLine(), 0, copy);
  }

  DILocation *placeOf(DISubprogram *program, DILocation *current) {
    if (function.getSubprogram() == nullptr)
      return adopt(program);
    for (const DILocation *frame = current; frame != nullptr; frame = frame->getInlinedAt())
      if (programOf(frame) == program)
        return frame->getInlinedAt();
    // A thread that is resumed jumps into the middle of what was inlined.
    const SetVector<DILocation *> &known = instances[program];
    if (!known.empty() && (current == nullptr || known.contains(nullptr)))
      return known.back();
    return current != nullptr ? current : DILocation::get(context, 0, 0, function.getSubprogram());
  }

  void locateInstructions() {
    const DominatorTree tree(function);
    DenseMap<const BasicBlock *, DILocation *> atEnd;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
      const DomTreeNode *dominator = tree.getNode(block)->getIDom();
      DILocation *current = dominator != nullptr ? atEnd[dominator->getBlock()] : nullptr;
      // Until its first mark a block is on no line, or a step would go back to the dominator's.
      DILocation *shown = current != nullptr ? DILocation::get(context, 0, 0, current->getScope(),
                                                               current->getInlinedAt())
                                             : nullptr;
      for (Instruction &instruction : *block) {
        if (calleeName(&instruction) == primitive::sourceLine) {
          const DILocation *line = marks.lines[constantArgument(cast<CallInst>(&instruction), 0)];
          DILocation *place = placeOf(programOf(line), current);
          instances[programOf(line)].insert(place);
          shown = current =
              DILocation::get(context, line->getLine(), line->getColumn(), line->getScope(), place);
        }
        instruction.setDebugLoc(shown);
      }
      atEnd[block] = current;
    }
    if (DISubprogram *own = function.getSubprogram())
      for (CallInst *call : instructionsOf<CallInst>(function))
        if (const Function *callee = call->getCalledFunction();
            !call->getDebugLoc() && callee != nullptr && !callee->isDeclaration())
          call->setDebugLoc(DILocation::get(context, 0, 0, own));
  }

  /// A variable that is not always the same local is found through a slot that holds its address.
  void declare(const SourceMarks::Variable &variable, ArrayRef<CallInst *> calls) {
    const auto addressOf = [](CallInst *mark) {
      return mark->getArgOperand(1)->stripPointerCasts();
    };
    auto *local = dyn_cast<AllocaInst>(addressOf(calls.front()));
    DIExpression *expression = variable.expression;
    if (local == nullptr || !all_equal(map_range(calls, addressOf))) {
      PointerType *pointer = PointerType::getUnqual(context);
      local = createLocal(function, pointer);
      new StoreInst(ConstantPointerNull::get(pointer), local, std::next(local->getIterator()));
      for (CallInst *mark : calls)
        IRBuilder<>(mark).CreateStore(mark->getArgOperand(1), local);
      expression = DIExpression::prepend(expression, DIExpression::DerefBefore);
    }
    DILocalScope *scope = variable.node->getScope();
    for (DILocation *place : instances.lookup(scope->getSubprogram()))
      DIBuilder(*function.getParent())
          .insertDeclare(local, variable.node, expression,
                         DILocation::get(context, variable.node->getLine(), 0, scope, place),
                         std::next(local->getIterator()));
    for (CallInst *mark : calls)
      mark->eraseFromParent();
  }

  Function &function;
  LLVMContext &context;
  const SourceMarks &marks;
  DenseSet<DISubprogram *> &taken;
};

/// Gives the bounds that the kernel sets.
SmallVector<DIGlobalVariableExpression *> storeBounds(Module &module, const SourceMarks &marks) {
  Type *word = Type::getInt64Ty(module.getContext());
  MapVector<DIGlobalVariableExpression *, GlobalVariable *> globals;
  for (CallInst *mark : callsTo(module, primitive::sourceVariable)) {
    DIGlobalVariableExpression *bound = marks.variables[constantArgument(mark, 0)].bound;
    if (bound == nullptr)
      continue;
    GlobalVariable *&global = globals[bound];
    if (global == nullptr) {
      global = new GlobalVariable(module, word, false, GlobalValue::InternalLinkage,
                                  Constant::getNullValue(word), "bound");
      global->addDebugInfo(bound);
    }
    IRBuilder<> builder(mark);
    builder.CreateStore(builder.CreateLoad(word, mark->getArgOperand(1)), global);
    mark->eraseFromParent();
  }
  return to_vector(make_first_range(globals));
}

} // namespace

void describeSource(Module &module, const SourceMarks &marks) {
  const auto bounds = storeBounds(module, marks);
  DenseSet<DISubprogram *> taken;
  SetVector<DICompileUnit *> files;
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    removeUnreachableBlocks(function);
    FunctionDescriber describer(function, marks, taken);
    describer.run();
    for (const DISubprogram *program : make_first_range(describer.instances))
      files.insert(program->getUnit());
  }
  for (DICompileUnit *file : files) {
    SmallVector<Metadata *> globals;
    copy_if(bounds, std::back_inserter(globals), [file](const DIGlobalVariableExpression *bound) {
      return bound->getVariable()->getScope() == file;
    });
    // The program's own globals have no address here, and every kernel would repeat the rest.
    file->replaceGlobalVariables(MDTuple::get(module.getContext(), globals));
    file->replaceImportedEntities(nullptr);
    file->replaceRetainedTypes(nullptr);
    file->replaceMacros(nullptr);
    module.getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(file);
  }
  // With version 5 each object gets an index of names, and gdb warns of a library that has several.
  constexpr uint32_t dwarfVersion = 4;
  module.setModuleFlag(Module::Max, "Dwarf Version", dwarfVersion);
  module.setModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
}

} // namespace ompspirv

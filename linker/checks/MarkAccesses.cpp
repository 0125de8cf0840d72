// Notes which accesses are the program's own, and what a report will call each, while there still
// is debug information. The adapters match the compilers' exact output, so the checks come later.
#include "checks/Checks.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/ValueSymbolTable.h>

namespace ompspirv {
namespace {

/// Optimised code has no variables in its debug information, but clang names locals and members
/// after the source's, with a number added where two would clash. Its own have a dot or are these.
std::string nameFromClang(const Instruction &value) {
  StringRef name = value.getName();
  const StringRef plain = name.rtrim("0123456789");
  if (!name.empty() && value.getFunction()->getValueSymbolTable()->lookup(plain) != nullptr)
    name = plain;
  name.consume_back(".addr");
  const bool isClangs =
      name.contains('.') || is_contained({"tmp", "_tmp", "vla", "retval", "this"}, name);
  return isClangs ? "" : name.str();
}

std::string nameOfVariable(Value *variable) {
  if (const auto *global = dyn_cast<GlobalVariable>(variable)) {
    const std::string name = global->hasPrivateLinkage() ? "" : readableName(global->getName());
    return name.substr(name.rfind(':') + 1);
  }
  if (isa<Instruction, Argument>(variable))
    for (const DbgVariableRecord *record : findDVRDeclares(variable))
      if (const StringRef name = record->getVariable()->getName(); name != "this")
        return name.str();
  return isa<AllocaInst>(variable) ? nameFromClang(*cast<AllocaInst>(variable)) : "";
}

/// What a pointer points into, without any indices.
std::string nameOf(Value *pointer, bool followsCopies = true) {
  if (std::string name = nameOfVariable(pointer); !name.empty())
    return name;
  // Clang may keep a captured variable's address in a local of its own.
  if (isa<AllocaInst>(pointer) && followsCopies)
    for (User *user : pointer->users())
      if (auto *store = dyn_cast<StoreInst>(user);
          store != nullptr && store->getPointerOperand() == pointer)
        return nameOf(store->getValueOperand(), false);
  if (!isa<AddrSpaceCastOperator, LoadInst, GEPOperator>(pointer))
    return "";
  Value *from = cast<User>(pointer)->getOperand(0);
  const std::string outer = nameOf(from, followsCopies);
  const auto *step = dyn_cast<GetElementPtrInst>(pointer);
  const bool isMember =
      step != nullptr && step->getSourceElementType()->isStructTy() && step->getNumIndices() == 2;
  const std::string member = isMember ? nameFromClang(*step) : "";
  if (outer.empty() || member.empty())
    return outer + member;
  const auto *load = dyn_cast<LoadInst>(from);
  const bool isThroughPointer = load != nullptr && !load->hasMetadata(LLVMContext::MD_nonnull);
  return outer + (isThroughPointer ? "->" : ".") + member;
}

/// Most accesses in unoptimised code are of this kind.
bool staysInLocal(const MemoryUse &use, const DataLayout &layout) {
  int64_t offset = 0;
  const auto *local =
      dyn_cast<AllocaInst>(GetPointerBaseWithConstantOffset(use.pointer, offset, layout));
  const auto *bytes = dyn_cast<ConstantInt>(use.bytes);
  return local != nullptr && isa<Constant>(local->getArraySize()) && bytes != nullptr &&
         offset >= 0 && bytes->getValue().ule(sizeOf(*local)) &&
         offset + bytes->getZExtValue() <= sizeOf(*local);
}

template <class Subject>
void noteName(Subject &variable) {
  LLVMContext &context = variable.getContext();
  if (const std::string name = nameOfVariable(&variable); !name.empty())
    variable.setMetadata(nameNote, MDNode::get(context, MDString::get(context, name)));
}

/// The callee would make this copy, where nothing marks it.
void copyByValueArguments(CallBase &call) {
  for (Use &argument : call.args())
    if (const unsigned index = argument.getOperandNo();
        call.isByValArgument(index) && !isa<AllocaInst>(withoutCasts(argument))) {
      const MaybeAlign alignment = call.getParamAlign(index);
      AllocaInst *copy = createLocal(*call.getFunction(), call.getParamByValType(index), alignment);
      IRBuilder<> builder(&call);
      builder.CreateMemCpy(copy, copy->getAlign(), argument, alignment, sizeOf(*copy));
      argument.set(builder.CreateAddrSpaceCast(copy, argument->getType()));
    }
}

void markFunction(Function &function) {
  const DataLayout &layout = function.getDataLayout();
  // Or LLVM could load through a bad reference ahead of its check.
  for (Argument &parameter : function.args())
    parameter.removeAttr(Attribute::Dereferenceable);
  for (CallBase *call : instructionsOf<CallBase>(function))
    copyByValueArguments(*call);
  const std::string name = readableName(function.getName());
  for (Instruction &instruction : instructions(function)) {
    if (isa<AllocaInst>(instruction))
      noteName(instruction);
    const SmallVector<MemoryUse, 2> uses = memoryUsesOf(instruction);
    if (calleeName(&instruction) != primitive::addToSection &&
        all_of(uses, [&](const MemoryUse &use) { return staysInLocal(use, layout); }))
      continue;
    std::string place;
    if (const DebugLoc &location = instruction.getDebugLoc(); location && location.getLine() != 0)
      place = concat(location->getFilename().str(), ':', location.getLine(),
                     location.getCol() != 0 ? concat(':', location.getCol()) : "");
    const auto siteOf = [&](const MemoryUse &use) -> Metadata * {
      return MDString::get(function.getContext(),
                           concat(place, '\n', name, '\n', nameOf(use.pointer)));
    };
    instruction.setMetadata(siteNote,
                            MDNode::get(function.getContext(), map_to_vector(uses, siteOf)));
  }
}

} // namespace

void markAccesses(Program &program) {
  if (!program.isSanitized)
    return;
  for (GlobalVariable &variable : program.module->globals())
    noteName(variable);
  for (Function &function : *program.module)
    markFunction(function);
}

} // namespace ompspirv

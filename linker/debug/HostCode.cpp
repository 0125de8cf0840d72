#include "debug/HostCode.h"

#include "Pipeline.h"
#include "ir/Maths.h"
#include "native/Retarget.h"
#include "spirv/Legalise.h"
#include "support/CodeGenerator.h"
#include "support/Files.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include <dlfcn.h>
#include <link.h>

namespace ompspirv {
namespace {

void lowerWithMarks(Unit &unit) {
  const auto markAfter = [&unit](function_ref<bool(const CallInst &)> leavesFunction) {
    for (Function &function : *unit.module)
      markVariablesAfter(function, leavesFunction);
  };
  for (const Pass<Unit> &pass : kernelPasses()) {
    if (pass.run == lowerRecursion)
      markAfter([](const CallInst &call) {
        Function *callee = call.getCalledFunction();
        return callee != nullptr && !callee->isDeclaration() &&
               withCallees({&callee, &callee + 1}).contains(call.getParent()->getParent());
      });
    if (pass.run == planRegions)
      markAfter([](const CallInst &call) {
        return calleeName(&call) == primitive::barrier || calleeName(&call) == primitive::yield;
      });
    if (pass.run != vectorise)
      pass.run(unit);
  }
  chooseAtomicWidth(unit);
  lowerSubGroups(unit);
  readClock(unit);
  if (unit.variant.usesLocalMemory)
    throw Error("internal error: a kernel for the host uses local memory");
}

/// The C library may lack these two. Whole and half numbers must give exact results.
Value *emitSineOfTurns(IRBuilderBase &builder, Value *x, bool isCosine) {
  const auto number = [x](double value) { return ConstantFP::get(x->getType(), value); };
  Value *turns = emitCall(builder, "remainder", x->getType(), {x, number(2)});
  Value *size = builder.CreateUnaryIntrinsic(Intrinsic::fabs, turns);
  Value *near = isCosine
                    ? builder.CreateFSub(number(0.5), size)
                    : builder.CreateCopySign(
                          builder.CreateMinNum(size, builder.CreateFSub(number(1), size)), turns);
  return emitCall(builder, "sin", x->getType(), builder.CreateFMul(near, number(numbers::pi)));
}

/// What is left of the driver's maths comes from the C library.
void callLibm(CallInst &call, const MathsFunction &maths) {
  IRBuilder<> builder(&call);
  const bool isTurns = maths.name == "sinpi" || maths.name == "cospi";
  const bool isDouble = isTurns || call.getType()->isDoubleTy();
  Type *type = isDouble ? builder.getDoubleTy() : builder.getFloatTy();
  const SmallVector<Value *> arguments(map_range(call.args(), [&](Value *each) {
    return each->getType()->isFloatingPointTy() ? builder.CreateFPExt(each, type) : each;
  }));
  Value *result = isTurns ? emitSineOfTurns(builder, arguments[0], maths.name == "cospi")
                          : emitCall(builder, maths.name + (isDouble ? "" : "f"), type, arguments);
  replaceInstruction(&call, builder.CreateFPTrunc(result, call.getType()));
}

void makeHostEntry(Unit &unit) {
  Module &module = *unit.module;
  IRBuilder<> builder(module.getContext());
  Type *word = builder.getInt64Ty();
  const unsigned count = unit.entry->arg_size();
  Function *body = moveBody(*unit.entry, builder.getVoidTy(), {word, word});
  std::exchange(unit.entry, body)->eraseFromParent();
  body->setLinkage(GlobalValue::InternalLinkage);
  // A device function may well have the name of one of the C library's.
  for (Function &function : module)
    if (!function.isDeclaration())
      function.setName(helperPrefix + function.getName().str());
  for (CallInst *call : instructionsOf<CallInst>(module)) {
    const Function &callee = *call->getCalledFunction();
    const StringRef builtin = builtinName(callee);
    if (builtin == "BuiltInLocalInvocationId")
      replaceInstruction(call, builder.getInt64(0));
    else if (builtin == "BuiltInWorkgroupId" || builtin == "BuiltInNumWorkgroups")
      replaceInstruction(call, body->getArg(builtin == "BuiltInWorkgroupId" ? count : count + 1));
    else if (callee.getName() == primitive::groupBarrier)
      call->eraseFromParent();
    else if (!builtin.empty() && findMaths(callee) != nullptr)
      callLibm(*call, *findMaths(callee));
  }

  Function *entry = createFunction(module, unit.source.description.name, builder.getVoidTy(),
                                   {builder.getPtrTy(), word, word});
  entry->setLinkage(GlobalValue::ExternalLinkage);
  builder.SetInsertPoint(&entry->getEntryBlock());
  SmallVector<Value *> arguments;
  for (unsigned index = 0; index < count; ++index)
    arguments.push_back(
        builder.CreateLoad(word, builder.CreateConstGEP1_32(word, entry->getArg(0), index)));
  arguments.append({entry->getArg(1), entry->getArg(2)});
  emitCoercedCall(builder, body, arguments);
  builder.CreateRetVoid();
}

/// Data keeps the device's layout, where the host's would pad some types differently.
void retarget(Module &module, const TargetMachine &machine) {
  for (GetElementPtrInst *address : instructionsOf<GetElementPtrInst>(module)) {
    IRBuilder<> builder(address);
    replaceInstruction(
        address, builder.CreatePtrAdd(address->getPointerOperand(),
                                      emitGEPOffset(&builder, module.getDataLayout(), address)));
  }
  for (AllocaInst *local : instructionsOf<AllocaInst>(module))
    replaceInstruction(local,
                       createLocal(*local->getFunction(), sizeOf(*local), local->getAlign()));
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  for (Function &function : module) {
    if (function.isIntrinsic())
      continue;
    function.setCallingConv(CallingConv::C);
    function.setAttributes({});
    function.setUWTableKind(UWTableKind::Default);
    function.addFnAttr("frame-pointer", "all");
  }
  for (CallInst *call : instructionsOf<CallInst>(module)) {
    call->setCallingConv(CallingConv::C);
    call->setTailCall(false);
  }
}

/// The file of a library that this program has loaded too.
std::string pathOfLibrary(const char *name) {
  void *library = dlopen(name, RTLD_LAZY);
  const link_map *record = nullptr;
  if (library == nullptr || dlinfo(library, RTLD_DI_LINKMAP, static_cast<void *>(&record)) != 0)
    throw Error("cannot find ", name);
  return record->l_name;
}

} // namespace

std::string compileForHost(Unit &unit, const SourceMarks &marks) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  const auto machine =
      createMachine(Triple(sys::getProcessTriple()), "", CodeGenOptLevel::None, Reloc::PIC_);
  lowerWithMarks(unit);
  makeHostEntry(unit);
  retarget(*unit.module, *machine);
  describeSource(*unit.module, marks);
  return generateCode(*machine, *unit.module, CodeGenFileType::ObjectFile);
}

std::string linkForHost(ArrayRef<std::span<const char>> objects) {
  const TemporaryFolder folder;
  std::vector<std::string> command{findLld("kernels for a debugger"),
                                   "-shared",
                                   "--no-undefined",
                                   "--eh-frame-hdr",
                                   "--threads=1",
                                   "-o",
                                   folder.file("out.so")};
  for (const auto [index, object] : enumerate(objects)) {
    command.push_back(folder.file(Twine(index) + ".o"));
    writeFile(command.back(), {object.data(), object.size()});
  }
  for (const char *library : {"libm.so.6", "libgcc_s.so.1", "libc.so.6"})
    command.push_back(pathOfLibrary(library));
  folder.run(SmallVector<StringRef>(command.begin(), command.end()));
  return readFile(folder.file("out.so"));
}

} // namespace ompspirv

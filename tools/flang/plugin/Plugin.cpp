// Flang cannot be told to skip LLVM's passes, and the device linker needs code that they have not
// touched. So the first pass saves the module and ends the compile.
#include "Plugin.h"
#include "Locations.h"
#include "omp-spirv/Fortran.h"
#include "tools/flang/Notes.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Object/OffloadBinary.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/xxhash.h>

#include <dlfcn.h>

namespace ompspirv {
namespace {

cl::opt<std::string> outputPath("omp-spirv-output", cl::desc("Where the module goes"));
cl::opt<std::string> notesPath("omp-spirv-notes", cl::desc("A folder for the host's notes"));

/// A kernel's name may be too long for a file.
std::string notesFor(StringRef kernel) { return notesPath + '/' + utohexstr(xxh3_64bits(kernel)); }

void writeFile(StringRef path, StringRef bytes) {
  std::error_code problem;
  raw_fd_ostream file(path, problem);
  if (problem)
    refuse(path, problem.message());
  file << bytes;
}

/// What flang's -fembed-offload-object takes.
SmallString<0> package(StringRef bitcode) {
  object::OffloadBinary::OffloadingImage image{};
  image.TheImageKind = object::IMG_Bitcode;
  image.TheOffloadKind = object::OFK_OpenMP;
  image.StringData["triple"] = "spirv64";
  image.StringData["arch"] = "generic";
  image.Image = MemoryBuffer::getMemBuffer(bitcode, "", /*RequiresNullTerminator=*/false);
  return object::OffloadBinary::write(image);
}

/// The host's version of device code calls the runtime wherever the device's does.
void listOutputRoutines(Module &module) {
  if (none_of(module, [](const Function &function) {
        return function.getName().starts_with("_FortranAioBegin") ||
               function.getName().starts_with("_FortranAStop");
      }))
    return;
  Type *nothing = Type::getVoidTy(module.getContext());
  const std::array routines{
#define OMP_SPIRV_ROW(name, ...)                                                                   \
  cast<Constant>(module.getOrInsertFunction("_FortranA" #name, nothing).getCallee()),
      OMP_SPIRV_FORTRAN_ROUTINES(OMP_SPIRV_ROW)
#undef OMP_SPIRV_ROW
  };
  Constant *table = ConstantStruct::getAnon(routines);
  GlobalVariable *variable =
      module.getOrInsertGlobal(fortran::hostRoutinesSymbol, table->getType());
  variable->setInitializer(table);
  variable->setConstant(true);
  variable->setLinkage(GlobalValue::WeakAnyLinkage);
}

struct SaveModule : PassInfoMixin<SaveModule> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) {
    if (!hasWrittenConstruct && module.getFunction("__kmpc_target_init") != nullptr)
      refuse(module.getSourceFileName(), "this flang does not use LLVM's shared library, so "
                                         "omp-spirv cannot repair its device code");
    const bool isDevice = module.getTargetTriple().isAMDGCN();
    if (isDevice) {
      retarget(module);
    } else {
      repairHostTeams(module);
      listOutputRoutines(module);
      locateDirectives(module);
    }
    SmallString<0> bytes;
    raw_svector_ostream stream(bytes);
    WriteBitcodeToFile(module, stream);
    writeFile(outputPath, isDevice ? package(bytes) : bytes);
    std::_Exit(0);
  }
  static bool isRequired() { return true; }
};

} // namespace

void *findStock() {
  Dl_info caller{};
  dladdr(__builtin_return_address(0), &caller);
  void *found = caller.dli_sname != nullptr ? dlsym(RTLD_NEXT, caller.dli_sname) : nullptr;
  if (found == nullptr)
    refuse("omp-spirv", "this flang's LLVM is not the one that omp-spirv was built with");
  return found;
}

void refuse(const Twine &place, const Twine &problem) {
  errs() << place << ": error: " << problem << '\n';
  std::_Exit(1);
}

BlockSet blocksFrom(BasicBlock *first, const BasicBlock *end) {
  BlockSet blocks;
  blocks.insert(first);
  for (size_t next = 0; next < blocks.size(); ++next)
    for (BasicBlock *successor : successors(blocks[next]))
      if (successor != end)
        blocks.insert(successor);
  return blocks;
}

Value *createLocal(InsertPoint where, Type *type) {
  IRBuilder<> builder(where.getBlock(), where.getBlock()->getFirstInsertionPt());
  return builder.CreateAddrSpaceCast(builder.CreateAlloca(type), builder.getPtrTy());
}

StringRef notesFolder() { return notesPath; }

void askForReview() { writeFile(notes::reviewRequest(notesPath), ""); }

// Both compiles load this same library, so the notes are the structs' own bytes, in a file for each
// kernel.
void writePassing(StringRef kernel, ArrayRef<Passing> arguments) {
  writeFile(notesFor(kernel),
            {reinterpret_cast<const char *>(arguments.data()), arguments.size() * sizeof(Passing)});
}

SmallVector<Passing> readPassing(StringRef kernel) {
  const auto file = MemoryBuffer::getFile(notesFor(kernel));
  const StringRef bytes = file ? (*file)->getBuffer() : "";
  SmallVector<Passing> arguments(bytes.size() / sizeof(Passing));
  copy(bytes, reinterpret_cast<char *>(arguments.data()));
  return arguments;
}

} // namespace ompspirv

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "omp-spirv", "1", [](llvm::PassBuilder &passes) {
            passes.registerPipelineStartEPCallback(
                [](llvm::ModulePassManager &manager, llvm::OptimizationLevel) {
                  manager.addPass(ompspirv::SaveModule());
                });
          }};
}

// Flang writes OpenMP's constructs by calling LLVM's OpenMPIRBuilder, which is in a shared library.
// This plugin is loaded ahead of that library, and defines some of the builder's functions itself.
// They still know each construct's clauses, many of which the stock ones drop on a device.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Frontend/OpenMP/OMPIRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>

namespace ompspirv {
using namespace llvm;

using InsertPoint = OpenMPIRBuilder::InsertPointTy;
using BlockSet = SetVector<BasicBlock *>;

/// The library's own definition of the function that calls this.
[[gnu::noinline]] void *findStock();

/// Whether flang's calls of the builder come to this plugin.
inline bool hasWrittenConstruct = false;

/// For use inside our definition of `member`. Gives LLVM's, which takes the builder first.
template <class Result, class... Parameters>
[[gnu::always_inline]] inline auto stock(Result (OpenMPIRBuilder::* /*member*/)(Parameters...)) {
  hasWrittenConstruct = true;
  return reinterpret_cast<Result (*)(OpenMPIRBuilder *, Parameters...)>(findStock());
}

/// `a`, for flang's symbol `_QMgridFstepEa`.
inline StringRef variableName(StringRef symbol) { return symbol.rsplit('E').second; }

/// Reports an error in the user's program, and ends the compile.
[[noreturn]] void refuse(const Twine &place, const Twine &problem);

/// The blocks that can be reached from `first` without entering `end`.
BlockSet blocksFrom(BasicBlock *first, const BasicBlock *end = nullptr);

/// In the generic address space, as flang's own are.
Value *createLocal(InsertPoint where, Type *type);

/// For a variable of which each iteration of a `do concurrent` gets a copy.
struct OwnCopy {
  unsigned bytes = 0;
  /// It is copied back in pieces of this size, none of which spans two elements.
  unsigned grain = 0;
  /// Otherwise, whatever one iteration assigns, all do. That is undefined after the loop.
  bool mayKeepValue = false;
};

/// What a `do concurrent` needs for its temporaries that are more than a number.
struct ConcurrentPlan {
  /// By flang's symbols. Their sizes are left to the host's list items.
  StringMap<OwnCopy> copies;
  bool isSerial = false;
};
ConcurrentPlan findConcurrentPlan(StringRef procedure, unsigned line);

/// How the host passes an argument of a kernel, where that differs from flang's way.
struct Passing {
  /// Where flang would pass its value.
  bool isByAddress = false;
  OwnCopy copy;
  /// The argument is an array's address. The other words of its descriptor follow the last
  /// argument.
  unsigned descriptorWords = 0;
  bool mayBeAbsent = false;
  /// A bound or step of a `do concurrent`, which flang passes even if it is a constant.
  std::optional<uint64_t> constant;
};

/// The host's compile writes these, for the device's to read.
void writePassing(StringRef kernel, ArrayRef<Passing> arguments);
SmallVector<Passing> readPassing(StringRef kernel);

/// Where the command and its compiles leave files for each other.
StringRef notesFolder();
/// Has the command look for clauses that flang should have inferred.
void askForReview();

/// The names of the file's optional arguments. LLVM's code for any assumed shape looks like theirs.
inline StringSet<> optionalNames;

/// For the region that is being written.
inline ConcurrentPlan concurrentPlan;
/// The variables of that region that its iterations copy. Only the device's compile knows them yet.
inline SmallVector<std::pair<Value *, OwnCopy>> assignedVariables;
/// Gives each iteration of the loop its own copy of those that it uses.
void localiseAssignedVariables(CanonicalLoopInfo &loop, InsertPoint locals);
/// The same for one more, in the loop that came last. The host learns of them only then.
void localiseAssignedVariable(Value *variable, OwnCopy copy);

/// Keeps apart the variables of a region that lie in one global.
class CommonVariables {
public:
  /// For a region's body, whose variables are still the host's `inputs`.
  void separate(Function &region, ArrayRef<Value *> inputs);
  /// `variable` is what the region has in place of this input.
  void resolve(Value *input, Value *variable);

private:
  DenseMap<Value *, std::unique_ptr<Argument>> standIns;
};

/// Tells the teams' reduction that the code before the end of this block has set up its variables.
void noteDistribute(BasicBlock *before);

/// For a region with `nowait`. Its version for the host reads scalars and descriptors where they
/// lie, so it must end before they change.
void waitIfOnHost(OpenMPIRBuilder &openMP, InsertPoint &after, Value *condition);
void repairHostTeams(Module &module);

/// Turns a module for amdgcn into one for spirv64.
void retarget(Module &module);

} // namespace ompspirv

// The passes over the whole program that every front end shares. Pipeline.cpp gives their order,
// and each file its reason.
#pragma once

#include "omp-spirv/Image.h"
#include "support/Calls.h"

#include <llvm/ADT/StringMap.h>

namespace ompspirv {

template <class Subject>
struct Pass {
  StringLiteral name;
  void (*run)(Subject &);
};

/// The usual limit on a team's threads.
inline constexpr uint32_t usualTeamThreads = 256;

/// What an adapter knows of a kernel.
struct KernelSource {
  Kernel description; ///< Without variants.
  Function *entry = nullptr;
  /// A constant thread_limit or num_threads clause; 0 if the clause is not constant.
  uint32_t threadBound = usualTeamThreads;
  /// The bound may be no clause at all, so a region that asks for more threads gets them.
  bool isBoundAssumed = true;
  /// It has a `num_teams` clause that may say 1.
  bool mayHaveOneTeam = true;
  /// The serial part holds nothing of the user's but one construct that forks.
  bool onlyForks = false;
  /// The kernel is one anonymous loop, shared among the threads of all teams.
  bool freeGeometry = false;
  /// It is one `distribute` loop, in its entry point, and cannot tell how many teams and threads it
  /// has.
  bool teamsAreAnonymous = false;
  /// If it is such a loop and can tell: how, in words that follow "because".
  std::string whyTeamsMatter;
  /// A bit for each word of the arguments that is a `restrict` pointer.
  uint64_t restrictWords = 0;
};

struct SourceMarks;

struct Program {
  std::unique_ptr<Module> module;
  std::string libraryFolder;
  /// For tests: a region runs in gangs whenever it can, whatever it gains.
  bool alwaysGangs = false;
  bool isSanitized = false;
  /// Set while the image for debuggers is made.
  const SourceMarks *sourceMarks = nullptr;
  std::vector<KernelSource> kernels;
  /// The variables that the host can ask for by name.
  SetVector<GlobalVariable *> exported;
  /// Those of them that hold a function which may be called through its host address.
  SmallVector<GlobalVariable *> indirectEntries;

  Globals globals; ///< Without its `initial` blob.
  std::string initialGlobals;
  StringMap<uint64_t> globalOffsets;
};

/// A variable that the plugin may move has its address in the global with its name and this suffix.
inline constexpr StringLiteral addressCellSuffix = ".address";

/// Stands for a printf whose format the device cannot follow.
inline constexpr StringLiteral unsupportedPrint = "omp-spirv-unsupported-print";

void recordOrigins(Program &program);
void collectKernels(Program &program);
void lowerEmptyAssembly(Program &program);
void simplifyPrints(Program &program);
void lowerVariadics(Program &program);
void lowerConstructors(Program &program);
void foldLongDouble(Program &program);
void lowerLongDouble(Program &program);
void callRuntimeForIntrinsics(Program &program);
/// A file of deviceRTL's bitcode, whose functions are read as they are linked.
std::unique_ptr<Module> readLibrary(const Program &program, StringRef file);
void linkRuntime(Program &program);
void mapMaths(Program &program);
void simplifyProgram(Program &program);
void lowerIndirectCalls(Program &program);
void layOutGlobals(Program &program);

/// Demangles, and describes what a compiler outlined by where it came from.
std::string readableName(StringRef symbol);
/// A function's own name, without its scopes, parameters and template arguments.
std::string baseName(StringRef symbol);
/// Where an instruction stood in the user's source, if `recordOrigins` thought it worth noting.
StringRef originOf(const Instruction &instruction);
/// Whether it computes with a floating-point type that SPIR-V lacks; names the type if so.
StringRef unsupportedArithmetic(const Instruction &instruction);

} // namespace ompspirv

// Carries a program's source lines and variables through the linker's passes, none of which knows
// of debug information. Each line and variable becomes a call that LLVM must take to read and write
// any memory. So statements keep their order, and each variable holds its value wherever a line
// starts. After the last optimisation the calls turn back into debug information.
#pragma once

#include "support/Calls.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace ompspirv {

/// The calls' numbers count these. The nodes belong to the context, and outlast `record-origins`.
struct SourceMarks {
  struct Variable {
    DILocalVariable *node;
    DIExpression *expression; ///< Leads from the marked address to the variable.
    /// Set if it is a bound of an array. The array's type serves all that was outlined from its
    /// function, so it names this global instead, to which each mark copies the value.
    DIGlobalVariableExpression *bound = nullptr;
  };

  /// For `primitive::sourceLine`.
  std::vector<DILocation *> lines;
  /// For `primitive::sourceVariable`, which says where the variable lies from there on.
  std::vector<Variable> variables;
};

/// Whether its file was compiled for a debugger.
bool isDebuggable(const Function &function);

/// Marks all such functions. It needs the compilers' output as it was read.
SourceMarks markSource(Module &module);

/// Marks a function's variables again after each of these calls, during which the same code may run
/// for another thread or at another depth of recursion.
void markVariablesAfter(Function &function, function_ref<bool(const CallInst &)> leavesFunction);

/// Replaces the marks by debug information.
void describeSource(Module &module, const SourceMarks &marks);

} // namespace ompspirv

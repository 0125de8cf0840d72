// What the clang plugin does to a program before clang generates code for it.
#pragma once

#include "Clang.h"

#include <memory>

namespace ompspirv {

/// Sees each declaration before clang's code generator does. Each function below is called once for
/// the host and once for each device, before parsing. It gives null if it has no more to do there.
using Repair = std::unique_ptr<clang::ASTConsumer>;

Repair widenTarget(clang::CompilerInstance &compiler);
Repair keepLocalsOnStack(clang::CompilerInstance &compiler);
Repair markWrittenSchedules(clang::CompilerInstance &compiler);
Repair repairMapping(clang::CompilerInstance &compiler);
Repair allowMembersOfValues(clang::CompilerInstance &compiler);
Repair steerEigen(clang::CompilerInstance &compiler);
Repair chooseVariantsAtRunTime(clang::CompilerInstance &compiler);
Repair nameLocalTypes(clang::CompilerInstance &compiler);
Repair emitConstructors(clang::CompilerInstance &compiler);
Repair emitConstants(clang::CompilerInstance &compiler);
Repair keepPaddedGlobals(clang::CompilerInstance &compiler);
Repair repairDirectives(clang::CompilerInstance &compiler);

} // namespace ompspirv

// The plugin that clang loads for every file that offloads. It runs the repairs in this order.
#include "Repairs.h"

#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Frontend/MultiplexConsumer.h>

#include <span>

namespace ompspirv {
namespace {

constexpr std::array repairs = {
    widenTarget,
    keepLocalsOnStack,
    allowMembersOfValues,
    steerEigen,
    chooseVariantsAtRunTime,
    // Before the next two, which read the clauses and captures that it adds.
    repairDirectives,
    markWrittenSchedules,
    repairMapping,
    nameLocalTypes,
    emitConstructors,
    emitConstants,
    keepPaddedGlobals,
};

class RepairAction final : public clang::PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const clang::CompilerInstance &compiler,
                 const std::vector<std::string> & /*arguments*/) override {
    return compiler.getLangOpts().OpenMP != 0 || compiler.getLangOpts().HIP != 0;
  }

  Repair CreateASTConsumer(clang::CompilerInstance &compiler, llvm::StringRef /*file*/) override {
    std::vector<Repair> started;
    // HIP needs only the first. The rest are for OpenMP's directives.
    for (const auto start :
         std::span(repairs).first(compiler.getLangOpts().HIP != 0 ? 1 : repairs.size()))
      if (Repair repair = start(compiler))
        started.push_back(std::move(repair));
    return std::make_unique<clang::MultiplexConsumer>(std::move(started));
  }
};

const clang::FrontendPluginRegistry::Add<RepairAction>
    registration("omp-spirv", "Repairs what clang gets wrong in programs that offload");

} // namespace
} // namespace ompspirv

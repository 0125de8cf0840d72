#include "kernel/optimise/VectorRemarks.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>

#include <set>

namespace ompspirv {
namespace {

/// By the start of the remark's name.
constexpr auto reasons = std::to_array<std::pair<StringLiteral, StringLiteral>>({
    {"UnsafeDep", "an iteration may use what an earlier one wrote"},
    {"CantIdentifyArrayBounds", "it is not known which elements it touches"},
    {"CantCheckMemDeps", "its arrays may overlap"},
    {"CantReorderMemOps", "its arrays may overlap"},
    {"CantVectorizeStoreToLoopInvariantAddress", "every iteration writes the same place"},
    {"CantReorderFPOps", "it adds floating-point numbers in order, without a `reduction` clause"},
    {"NonReductionValueUsedOutsideLoop", "a value passes from one iteration to the next"},
    {"ValueUsedOutsideLoop", "a value passes from one iteration to the next"},
    {"CantVectorizeLibcall", "it calls a function"},
    {"CantVectorizeCall", "it calls a function"},
    {"CantVectorizeInstruction", "it has an atomic, a call or a type without a vector form"},
    {"NonSimple", "it has an atomic or volatile access"},
    {"CantComputeNumberOfIterations", "its number of iterations is not known when it starts"},
    {"UncountableEarlyExit", "it can end early"},
    {"NoCFGForSelect", "it has a branch that cannot become a choice of values"},
    {"CFGNotUnderstood", "it has a branch that cannot become a choice of values"},
    {"VectorizationNotBeneficial", "vectors would be no faster"},
});

constexpr const char *success = "a loop runs ";

std::string explain(const DiagnosticInfoOptimizationBase &remark) {
  if (remark.getRemarkName() == "Vectorized")
    for (const DiagnosticInfoOptimizationBase::Argument &argument : remark.getArgs())
      if (argument.Key == "VectorizationFactor")
        return concat(success, argument.Val, " iterations at a time");
  for (const auto &[name, reason] : reasons)
    if (remark.getRemarkName().starts_with(name))
      return concat("a loop is not vectorised, because ", reason.str());
  return "";
}

class RemarkCollector final : public DiagnosticHandler {
public:
  explicit RemarkCollector(std::set<std::string> &remarks) : remarks(remarks) {}

  bool handleDiagnostics(const DiagnosticInfo &info) override {
    if (const auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info))
      remarks.insert(explain(*remark));
    return true;
  }
  [[nodiscard]] bool isAnalysisRemarkEnabled(StringRef pass) const override {
    return pass == "loop-vectorize";
  }
  [[nodiscard]] bool isMissedOptRemarkEnabled(StringRef pass) const override {
    return pass == "loop-vectorize";
  }
  [[nodiscard]] bool isPassedOptRemarkEnabled(StringRef pass) const override {
    return pass == "loop-vectorize";
  }
  [[nodiscard]] bool isAnyRemarkEnabled() const override { return true; }

private:
  std::set<std::string> &remarks;
};

} // namespace

bool tellsOfVectors(StringRef remark) { return remark.starts_with(success); }

SmallVector<std::string> explainVectoriser(LLVMContext &context, function_ref<void()> tryFirst,
                                           function_ref<void()> run) {
  std::set<std::string> remarks;
  std::unique_ptr<DiagnosticHandler> previous = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<RemarkCollector>(remarks));
  tryFirst();
  std::erase_if(remarks, std::not_fn(tellsOfVectors));
  run();
  context.setDiagnosticHandler(std::move(previous));
  remarks.erase("");
  if (remarks.empty())
    return {"no loop is vectorised"};
  return SmallVector<std::string>(remarks.begin(), remarks.end());
}

} // namespace ompspirv

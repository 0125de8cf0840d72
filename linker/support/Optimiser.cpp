#include "support/Optimiser.h"

#include "ir/Builtins.h"
#include "support/Calls.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Transforms/IPO/ArgumentPromotion.h>

namespace ompspirv {
namespace {

constexpr unsigned prohibitive = 1000;

/// The CPU shape is costed as a machine with 512-bit vectors and no gathers or masks, which is
/// what SPIR-V can say. Drivers split the vectors to suit the processor.
class CostModel final : public TargetTransformInfoImplCRTPBase<CostModel> {
public:
  CostModel(const Function &function, Shape shape)
      : TargetTransformInfoImplCRTPBase(function.getDataLayout()), isGpu(shape == Shape::Gpu),
        joins(function.hasFnAttribute(joinsAccesses)) {}

  bool hasBranchDivergence(const Function * /*function*/) const override { return isGpu; }
  // A call costs a device more than a host, and hides which memory a pointer is in.
  unsigned getInliningThresholdMultiplier() const override { return 6; }
  // The globals are laid out before any kernel is optimised.
  bool shouldBuildLookupTables() const override { return false; }
  bool preferEpilogueVectorization() const override { return false; }
  unsigned getNumberOfRegisters(unsigned /*kind*/) const override { return 32; }
  unsigned getMaxInterleaveFactor(ElementCount width) const override {
    return width.isVector() ? 2 : 1;
  }

  TypeSize getRegisterBitWidth(TargetTransformInfo::RegisterKind kind) const override {
    if (kind == TargetTransformInfo::RGK_ScalableVector)
      return TypeSize::getScalable(0);
    return TypeSize::getFixed(kind == TargetTransformInfo::RGK_Scalar ? 64 : 512);
  }

  InstructionCost getScalarizationOverhead(VectorType *type, const APInt &lanes, bool inserts,
                                           bool extracts, TTI::TargetCostKind /*kind*/,
                                           bool /*intoPoison*/,
                                           ArrayRef<Value *> /*values*/) const override {
    return widthOf(type) > longestVector
               ? prohibitive
               : lanes.popcount() * ((inserts ? 1 : 0) + (extracts ? 1 : 0));
  }

  InstructionCost getOperandsScalarizationOverhead(ArrayRef<Type *> types,
                                                   TTI::TargetCostKind /*kind*/) const override {
    InstructionCost cost = 0;
    for (Type *type : types)
      cost += type->isVectorTy() ? widthOf(type) : 0;
    return cost;
  }

  InstructionCost getMemoryOpCost(unsigned /*opcode*/, Type *type, Align /*alignment*/,
                                  unsigned /*space*/, TTI::TargetCostKind /*kind*/,
                                  TTI::OperandValueInfo /*value*/,
                                  const Instruction * /*access*/) const override {
    const bool isExpressible =
        widthOf(type) <= longestVector && !(type->isVectorTy() && type->isPtrOrPtrVectorTy());
    return isExpressible ? 1 : prohibitive;
  }

  bool enableInterleavedAccessVectorization() const override { return joins; }

  InstructionCost getInterleavedMemoryOpCost(unsigned /*opcode*/, Type *type, unsigned members,
                                             ArrayRef<unsigned> used, Align /*alignment*/,
                                             unsigned /*space*/, TTI::TargetCostKind /*kind*/,
                                             bool hasCondition, bool masksGaps) const override {
    if (hasCondition || masksGaps || type->isPtrOrPtrVectorTy() ||
        widthOf(type) > members * longestVector)
      return prohibitive;
    return members * (1 + used.size());
  }

  InstructionCost getArithmeticInstrCost(unsigned opcode, Type *type, TTI::TargetCostKind kind,
                                         TTI::OperandValueInfo left, TTI::OperandValueInfo right,
                                         ArrayRef<const Value *> operands,
                                         const Instruction *context = nullptr) const override {
    const InstructionCost cost = TargetTransformInfoImplBase::getArithmeticInstrCost(
        opcode, type, kind, left, right, operands, context);
    // No processor divides vectors of integers, and few multiply 64-bit ones quickly.
    if (Instruction::isIntDivRem(opcode) && type->isVectorTy())
      return (cost + 2) * widthOf(type);
    // On a GPU they take two registers, so counters are better left narrow.
    return (isGpu || type->isVectorTy()) && type->getScalarType()->isIntegerTy(64) ? cost * 2
                                                                                   : cost;
  }

private:
  bool isGpu;
  bool joins;
};

void addOwnPassNames(PassBuilder &builder) {
  builder.registerPipelineParsingCallback([&builder](StringRef name, FunctionPassManager &passes,
                                                     ArrayRef<PassBuilder::PipelineElement>) {
    if (name == "simplify")
      passes.addPass(builder.buildFunctionSimplificationPipeline(OptimizationLevel::O2,
                                                                 ThinOrFullLTOPhase::None));
    return name == "simplify";
  });
  builder.registerPipelineParsingCallback(
      [](StringRef name, CGSCCPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (name == "promote-arguments")
          passes.addPass(ArgumentPromotionPass(/*MaxElements=*/64));
        return name == "promote-arguments";
      });
}

template <class Subject>
void runOn(Subject &subject, const Module &module, StringRef pipeline, Shape shape) {
  PassBuilder builder;
  addOwnPassNames(builder);
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager cycles;
  ModuleAnalysisManager modules;

  // No library lies behind a kernel, so no pass may invent a call to one.
  static const TargetLibraryInfoImpl noLibrary = [&module] {
    TargetLibraryInfoImpl library(module.getTargetTriple());
    library.disableAllFunctions();
    return library;
  }();
  functions.registerPass([] { return TargetLibraryAnalysis(noLibrary); });
  functions.registerPass([shape] {
    return TargetIRAnalysis([shape](const Function &function) {
      return TargetTransformInfo(std::make_unique<CostModel>(function, shape));
    });
  });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);

  PassManager<Subject> passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, pipeline))
    throw Error(toString(std::move(error)));
  // Keeping `a[i]` for the next iteration's `a[i - 1]` stops the vectoriser in many stencils.
  static auto &carriesLoads =
      *static_cast<cl::opt<bool> *>(cl::getRegisteredOptions().lookup("enable-load-in-loop-pre"));
  carriesLoads = shape == Shape::Gpu;
  passes.run(subject, std::get<AnalysisManager<Subject> &>(std::tie(modules, functions)));
  carriesLoads = true;
  // The inliner adds these. They fit only a local that stays where it is, and ours may move.
  for (LifetimeIntrinsic *marker : instructionsOf<LifetimeIntrinsic>(subject))
    marker->eraseFromParent();
}

} // namespace

void runPasses(Module &module, StringRef pipeline, Shape shape) {
  runOn(module, module, pipeline, shape);
}

void runPasses(Function &function, StringRef pipeline, Shape shape) {
  runOn(function, *function.getParent(), pipeline, shape);
}

} // namespace ompspirv

#include "RunAlone.h"

#include "common/ManifestJson.h"
#include "ir/KernelFacts.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace ompspirv {
namespace {

template <class Subject>
void runNamed(ArrayRef<Pass<Subject>> known, ArrayRef<std::string> names, Subject &subject) {
  for (const std::string &name : names) {
    if (name == "none")
      continue;
    const auto *pass = find_if(known, [&](const Pass<Subject> &each) { return each.name == name; });
    if (pass == known.end())
      throw Error("the pass '", name, "' ", std::is_same_v<Subject, Unit> ? "takes no" : "needs a",
                  " --shape");
    pass->run(subject);
    verify(*subject.module, [&](StringRef other) { return other == name; }, name);
  }
}

void printAsComments(StringRef text) {
  for (const StringRef line : split(text.rtrim(), '\n'))
    outs() << "; " << line << '\n';
}

/// A kernel's passes import services from its program, and look up its globals there. This builds
/// such a program from the runtime and the kernel's globals.
void makeProgramRound(const Module &kernel, Program &program) {
  ValueToValueMapTy map;
  program.module = CloneModule(kernel, map, IsaPred<GlobalVariable>);
  for (Function &function : make_early_inc_range(*program.module))
    if (function.use_empty())
      function.eraseFromParent();
  for (GlobalVariable &variable : program.module->globals())
    if (!variable.isDeclaration())
      program.exported.insert(&variable);
  lowerProgram(program, {});
}

void runOnKernel(Program &program, ArrayRef<std::string> names, Shape shape) {
  std::unique_ptr<Module> module = std::move(program.module);
  const std::vector<KernelSource> kernels = readKernelFacts(*module);
  if (kernels.size() != 1)
    throw Error("with --shape, one function must have the attribute \"omp-spirv-kernel\"");
  makeProgramRound(*module, program);
  Unit unit(program, kernels.front(), shape, std::move(module));
  unit.isBasic = true;
  SmallVector<Pass<Unit>> known(kernelPasses());
  append_range(known, spirvPasses());
  runNamed<Unit>(known, names, unit);

  outs() << *unit.module;
  printAsComments(printManifest({.kernels = {{.variants = {unit.variant}}}}));
  if (unit.plan.teams.strategy != nullptr)
    printAsComments(describePlan(unit));
}

} // namespace

void runAlone(Program &program, ArrayRef<std::string> passes, std::optional<Shape> shape) {
  if (shape)
    return runOnKernel(program, passes, *shape);
  program.kernels = readKernelFacts(*program.module);
  for (GlobalVariable &variable : program.module->globals())
    if (variable.hasExternalLinkage() && !variable.isDeclaration())
      program.exported.insert(&variable);
  runNamed(programPasses(), passes, program);
  for (const KernelSource &kernel : program.kernels)
    writeKernelFacts(kernel, *kernel.entry);
  outs() << *program.module;
}

} // namespace ompspirv

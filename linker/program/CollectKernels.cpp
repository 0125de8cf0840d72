// Ends the adapters' work: from here on the program is fork/join IR, whatever compiled it. Each
// kernel's name for drivers and profilers is cut down to what all of them take.
#include "program/Program.h"

namespace ompspirv {
namespace {

std::string plainName(StringRef wanted) {
  constexpr size_t longest = 80;
  // Without the prefix, a name could clash with a driver's keyword or built-in.
  std::string name = "omp_";
  for (const char letter : wanted.take_back(longest))
    if (isAlnum(letter) || name.back() != '_')
      name += isAlnum(letter) ? letter : '_';
  return name;
}

} // namespace

void collectKernels(Program &program) {
  for (KernelSource &kernel : program.kernels) {
    Kernel &description = kernel.description;
    description.entryPoint = plainName(description.entryPoint);
    const uint32_t words = description.argumentWords();
    if (kernel.entry->arg_size() != (words > maxDirectArguments ? 1 : words) ||
        !all_of(kernel.entry->args(), [](auto &each) { return each.getType()->isIntegerTy(64); }))
      throw Error("internal error: ", description.location,
                  " does not take the words of its arguments");
  }
}

} // namespace ompspirv

#include "frontend/flang/Flang.h"

#include "common/FortranNames.h"
#include "frontend/FrontEnds.h"
#include "frontend/clang/Clang.h"

#include <llvm/ADT/StringExtras.h>

namespace ompspirv {
namespace {

constexpr auto passes = std::to_array<Pass<Program>>({
    {"unpack-captures", unpackCaptures},
    {"repair-flang-output", repairFlangOutput},
    {"place-flang-temporaries", placeFlangTemporaries},
    {"share-flang-loops", shareFlangLoops},
    {"match-flang-calls", matchFlangCalls},
});

/// A routine of flang's runtime, by what the program wrote.
std::string describeRoutine(StringRef name) {
  if (name.starts_with("io"))
    return "Fortran input or output, other than PRINT, FLUSH and a formatted WRITE to a unit,";
  // A type may follow the intrinsic's name, as in CppSumComplex4.
  name.consume_front("Cpp");
  for (const StringRef rest :
       {"Integer", "Real", "Complex", "Logical", "Character", "Dim", "Count"})
    name = name.take_front(name.find(rest, 1));
  return "Fortran's " + StringRef(convertToSnakeFromCamelCase(name)).upper();
}

std::optional<std::string> describe(StringRef symbol) {
  if (symbol.consume_front("_FortranA"))
    return describeRoutine(symbol);
  symbol = symbol.split("..omp_par").first;
  if (const std::optional<RegionName> region = RegionName::parse(symbol)) {
    const std::optional<std::string> name = fortranProcedureName(region->function);
    return name ? std::optional(
                      concat("the target region in ", *name, " at line ", region->line.str()))
                : std::nullopt;
  }
  return fortranName(symbol.split("_omp_outlined").first);
}

} // namespace

const FrontEnd flangFrontEnd{[](Module &) -> llvm::Error { return llvm::Error::success(); },
                             describe, passes};

SmallVector<Function *> flangFunctions(Module &module) {
  return to_vector(make_filter_range(make_pointer_range(module), [](const Function *function) {
    return function->hasFnAttribute(flang::compiled);
  }));
}

} // namespace ompspirv

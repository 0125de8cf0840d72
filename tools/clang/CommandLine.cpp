#include "tools/clang/CommandLine.h"

#include "common/Error.h"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

namespace ompspirv {
namespace {

using Words = std::span<const std::string_view>;

constexpr const char *forDevice = "-Xopenmp-target=spirv64";
constexpr const char *emitBitcode = "-Xclang=-emit-llvm-bc";

constexpr std::string_view plainTriple = "spirv64";
constexpr auto tripleSpellings =
    std::to_array<std::string_view>({"spirv64", "spirv64-unknown", "spirv64-unknown-unknown",
                                     "spirv64-intel", "spirv64-intel-unknown"});

constexpr auto targetListOptions =
    std::to_array<std::string_view>({"-fopenmp-targets=", "--offload-targets=", "--offload="});
constexpr std::string_view architectureOption = "--offload-arch=";

/// Each of these ends in a triple, and the next argument is for that target alone.
constexpr auto perTargetOptions = std::to_array<std::string_view>(
    {"-Xopenmp-target=", "-Xoffload-linker-", "-Xoffload-compiler-", "-Xarch_"});

/// These need the host's runtimes or instructions. Clang would apply them to the device as well.
constexpr auto hostOnlyOptions = std::to_array<std::string_view>(
    {"-fsanitize", "-fno-sanitize", "-fcf-protection", "--coverage", "-fprofile-arcs",
     "-ftest-coverage", "-fprofile-generate", "-fprofile-instr-generate", "-fcoverage-mapping",
     "-finstrument-function", "-fxray-", "-fveclib=", "-fpatchable-function-entry=",
     "-fzero-call-used-regs=", "-fbasic-block-sections=", "-fsplit-machine-functions"});

/// With these, clang also runs the device compiler for something other than an object.
constexpr auto intermediateOutputOptions =
    std::to_array<std::string_view>({"-save-temps", "--save-temps", "--offload-device-only"});
constexpr auto stopsBeforeCodeOptions =
    std::to_array<std::string_view>({"-E", "-M", "-MM", "-fsyntax-only"});

std::optional<std::string_view> prefixOf(std::string_view argument, Words options) {
  const auto found = std::ranges::find_if(
      options, [&](std::string_view option) { return argument.starts_with(option); });
  return found == options.end() ? std::nullopt : std::optional(*found);
}

bool isOneOf(std::string_view word, Words words) { return std::ranges::count(words, word) != 0; }

bool isSpirv(std::string_view triple) { return isOneOf(triple, tripleSpellings); }

std::vector<std::string_view> splitAtCommas(std::string_view list) {
  std::vector<std::string_view> items;
  for (size_t comma = list.find(','); comma != std::string_view::npos; comma = list.find(',')) {
    items.push_back(list.substr(0, comma));
    list.remove_prefix(comma + 1);
  }
  items.push_back(list);
  return items;
}

/// The option in its one form, if it names a SPIR-V target.
std::optional<std::string> plainTargetList(std::string_view argument) {
  const bool namesArchitectures = argument.starts_with(architectureOption);
  if (!namesArchitectures && !prefixOf(argument, targetListOptions))
    return std::nullopt;
  auto targets = splitAtCommas(argument.substr(argument.find('=') + 1));
  if (std::erase_if(targets, isSpirv) == 0)
    return std::nullopt;
  if (namesArchitectures && !targets.empty())
    throw Error("clang cannot take spirv64 and ", targets.front(),
                " in one --offload-arch. Name each triple in -fopenmp-targets, and give the "
                "architecture with -Xopenmp-target=TRIPLE -march=",
                targets.front());
  std::string option = concat(targetListOptions.front(), plainTriple);
  for (const std::string_view target : targets)
    option += concat(',', target);
  return option;
}

std::string withPlainTriple(const std::string &argument) {
  const auto option = prefixOf(argument, perTargetOptions);
  return option && isSpirv(std::string_view(argument).substr(option->size()))
             ? concat(*option, plainTriple)
             : argument;
}

} // namespace

bool forwardsNext(std::string_view argument) {
  return argument == "-mllvm" || (argument.starts_with("-X") && !argument.starts_with("-Xclang="));
}

bool namesSpirvAlone(std::string_view argument) {
  return plainTargetList(argument) == concat(targetListOptions.front(), plainTriple);
}

bool isForHostAlone(std::string_view argument) {
  return prefixOf(argument, hostOnlyOptions).has_value();
}

std::optional<Arguments> offloadingArguments(const Arguments &given,
                                             const std::string &configurationFile) {
  Arguments rewritten;
  bool usesOpenMP = false;
  bool targetsSpirv = false;
  bool showsIntermediates = false;
  for (auto argument = given.begin(); argument != given.end(); ++argument) {
    if (forwardsNext(*argument) && argument + 1 != given.end()) {
      const std::string option = withPlainTriple(*argument++);
      if (option != forDevice || *argument != emitBitcode) // The CMake package gives this pair.
        rewritten.insert(rewritten.end(), {option, *argument});
    } else if (const auto targets = plainTargetList(*argument)) {
      targetsSpirv = true;
      rewritten.push_back(*targets);
    } else {
      if (*argument == "-fopenmp" || argument->starts_with("-fopenmp="))
        usesOpenMP = true;
      else if (*argument == "-fno-openmp")
        usesOpenMP = false;
      else if (prefixOf(*argument, intermediateOutputOptions) ||
               isOneOf(*argument, stopsBeforeCodeOptions))
        showsIntermediates = true;
      else if (isForHostAlone(*argument))
        rewritten.emplace_back("-Xarch_host");
      rewritten.push_back(*argument);
    }
  }
  if (!usesOpenMP || !targetsSpirv)
    return std::nullopt;
  // Meson asks so which linker there is. With a target, clang's own wrapper would answer.
  if (std::ranges::count(rewritten, "-Wl,--version") != 0) {
    std::erase_if(rewritten, [](const std::string &argument) {
      return argument.starts_with(targetListOptions.front());
    });
    return rewritten;
  }

  // Device objects must stay bitcode. -emit-llvm-bc leaves other targets alone, but it would also
  // turn the device's preprocessed source or assembly into bitcode.
  Arguments arguments{concat("--config=", configurationFile), "--start-no-unused-arguments"};
  if (showsIntermediates)
    arguments.emplace_back("-foffload-lto");
  else
    arguments.insert(arguments.end(), {forDevice, emitBitcode});
  arguments.emplace_back("--end-no-unused-arguments");
  arguments.insert(arguments.end(), rewritten.begin(), rewritten.end());
  return arguments;
}

} // namespace ompspirv

#include "tools/clang/Hip.h"

#include "common/Error.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace ompspirv {
namespace {

using Words = std::span<const std::string_view>;

constexpr auto hipSuffixes = std::to_array<std::string_view>({".hip", ".cu"});
constexpr auto cxxSuffixes = std::to_array<std::string_view>({".cpp", ".cc", ".cxx", ".C"});

/// The argument after one of these is no input, whatever its name ends in.
constexpr auto optionsWithFile = std::to_array<std::string_view>(
    {"-o", "-MF", "-MT", "-MQ", "-include", "-imacros", "-I", "-isystem", "-L", "-D"});

/// An executable of ours runs on any device, and its device code is always linked as a whole.
constexpr auto needlessOptions = std::to_array<std::string_view>(
    {"--offload-arch=gfx", "--offload-arch=native", "--amdgpu-target=", "-munsafe-fp-atomics",
     "-mno-unsafe-fp-atomics", "-fgpu-rdc", "-fno-gpu-rdc", "--hip-link",
     "--rocm-path=", "--hip-path="});

bool endsWithAny(std::string_view argument, Words suffixes) {
  return !argument.starts_with('-') &&
         std::ranges::any_of(suffixes, [&](auto suffix) { return argument.ends_with(suffix); });
}

/// Calls `visit(argument, next)` for each argument. `next` is null unless the argument takes it.
template <class Visit>
void forEachOption(const Arguments &given, const Visit &visit) {
  for (auto argument = given.begin(); argument != given.end(); ++argument) {
    const bool takesNext =
        argument + 1 != given.end() && (*argument == "-x" || forwardsNext(*argument) ||
                                        std::ranges::count(optionsWithFile, *argument) != 0);
    visit(*argument, takesNext ? &argument[1] : nullptr);
    argument += takesNext ? 1 : 0;
  }
}

/// Names a language for each input that has one of the suffixes, and no `-x` before it.
Arguments withLanguage(const Arguments &given, Words suffixes, const char *language) {
  Arguments result;
  bool isNamed = false;
  bool endsLanguage = false;
  forEachOption(given, [&](const std::string &argument, const std::string *next) {
    // Clang warns of an `-x` that no input follows.
    if (!argument.starts_with('-') && std::exchange(endsLanguage, false))
      result.emplace_back("-xnone");
    if (argument.starts_with("-x")) {
      isNamed = (next != nullptr ? *next : argument.substr(2)) != "none";
      endsLanguage = false;
    } else if (!isNamed && endsWithAny(argument, suffixes)) {
      result.push_back(concat("-x", language));
      endsLanguage = true;
    }
    result.push_back(argument);
    if (next != nullptr)
      result.push_back(*next);
  });
  return result;
}

/// Clang describes no source for this target, whatever `-g` says. Gives the option that has it do
/// so, or null.
const char *debugOption(const Arguments &given) {
  constexpr auto full =
      std::to_array<std::string_view>({"-g", "-g2", "-g3", "-ggdb", "-ggdb2", "-ggdb3", "-glldb"});
  constexpr auto lines = std::to_array<std::string_view>({"-g1", "-ggdb1", "-gline-tables-only"});
  const char *option = nullptr;
  forEachOption(given, [&](const std::string &argument, const std::string * /*next*/) {
    if (std::ranges::count(full, argument) != 0 || argument.starts_with("-gdwarf-"))
      option = "-Wp,-debug-info-kind=constructor";
    else if (std::ranges::count(lines, argument) != 0)
      option = "-Wp,-debug-info-kind=line-tables-only";
    else if (argument == "-g0" || argument == "-ggdb0")
      option = nullptr;
  });
  return option;
}

} // namespace

Arguments fromHipcc(const Arguments &given) {
  constexpr auto cSuffix = std::to_array<std::string_view>({".c"});
  Arguments arguments = withLanguage(withLanguage(given, cxxSuffixes, "hip"), cSuffix, "c");
  // As AMD's does, it optimises unless it is told otherwise.
  arguments.insert(arguments.begin(), {"--offload=spirv64", "--hip-link", "-O3"});
  return arguments;
}

std::optional<Arguments> hipArguments(const Arguments &given,
                                      const std::filesystem::path &libraries) {
  Arguments arguments{concat("--config=", (libraries / "hip.cfg").string())};
  bool targetsSpirv = false;
  bool namesHip = false;
  bool usesOpenMP = false;
  bool namesOpenMPTarget = false;
  forEachOption(withLanguage(given, hipSuffixes, "hip"), [&](const std::string &argument,
                                                             const std::string *next) {
    namesHip |= argument == "--hip-link" || argument == "-xhip" ||
                (argument == "-x" && next != nullptr && *next == "hip");
    const bool namesOpenMP = argument == "-fopenmp" || argument.starts_with("-fopenmp=");
    usesOpenMP |= namesOpenMP;
    if (namesSpirvAlone(argument)) {
      (argument.starts_with("-fopenmp") ? namesOpenMPTarget : targetsSpirv) = true;
      return;
    }
    if (std::ranges::any_of(needlessOptions, [&](auto each) { return argument.starts_with(each); }))
      return;
    // Clang would take -fopenmp beside a target for a wish to offload.
    if (namesOpenMP || isForHostAlone(argument))
      arguments.emplace_back("-Xarch_host");
    arguments.push_back(argument);
    if (next != nullptr)
      arguments.push_back(*next);
  });
  const auto hasSuffix = [](const std::string &each) {
    return endsWithAny(each, cxxSuffixes) || each.ends_with(".c");
  };
  // Without a sign of either language, as in a link, the target alone stands for HIP.
  const bool compilesOther = !namesHip && std::ranges::any_of(given, hasSuffix);
  if (!targetsSpirv || compilesOther || (usesOpenMP && !namesHip))
    return std::nullopt;
  // Clang would compile such regions for the host alone, without a word.
  if (namesOpenMPTarget && usesOpenMP && std::ranges::any_of(given, [&](const std::string &each) {
        return hasSuffix(each) || endsWithAny(each, hipSuffixes);
      }))
    throw Error("clang cannot compile HIP and OpenMP offload in one command. Keep them in "
                "different files, compile each with -c, and link the objects together");
  if (const char *option = debugOption(given))
    arguments.insert(arguments.end(), {"--start-no-unused-arguments", "-Xarch_device", option,
                                       "--end-no-unused-arguments"});
  if (usesOpenMP)
    arguments.insert(arguments.end(),
                     {"--start-no-unused-arguments", "-lomp", "--end-no-unused-arguments"});
  return arguments;
}

} // namespace ompspirv

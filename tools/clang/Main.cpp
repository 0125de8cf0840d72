// The `clang`, `clang++` and `hipcc` commands: they run stock clang, with our configuration if, and
// only if, the command offloads to SPIR-V.
#include "common/Error.h"
#include "tools/clang/DeviceCode.h"
#include "tools/clang/Hip.h"
#include "tools/clang/Sanitizer.h"
#include "tools/clang/Stock.h"

#include <llvm/Support/Program.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <span>

namespace ompspirv {
namespace {

std::optional<Arguments> configuredArguments(const Arguments &given,
                                             const std::filesystem::path &configuration) {
  std::optional<Arguments> arguments = hipArguments(given, configuration.parent_path());
  if (!arguments)
    arguments = offloadingArguments(given, configuration);
  if (arguments) {
    const Arguments added = sanitizerArguments(given, configuration.parent_path());
    arguments->insert(arguments->begin(), added.begin(), added.end());
  }
  return arguments;
}

/// ccache knows a file by what -E prints, and that is the host's text alone: it would reuse an
/// object after a change that only the device sees. It sets this variable for its compiler.
bool isPreprocessingForCcache(const Arguments &arguments) {
  return std::getenv("CCACHE_DISABLE") != nullptr && std::ranges::count(arguments, "-E") != 0;
}

/// Writes the host's text, then the device's.
[[noreturn]] void preprocessBothSides(const Stock &clang, const Arguments &given,
                                      const std::string &configuration) {
  const auto forSide = [&](std::initializer_list<std::string> options) {
    Arguments arguments = given;
    arguments.insert(arguments.end(), options);
    return asResponseFile(*configuredArguments(arguments, configuration));
  };
  if (llvm::sys::ExecuteAndWait(clang.path, {clang.name, forSide({"--offload-host-only"})}) != 0)
    std::exit(1);
  const auto output = std::ranges::find(given, "-o");
  if (given.end() - output > 1 && output[1] != "-" &&
      std::freopen(output[1].c_str(), "a", stdout) == nullptr)
    throw Error("cannot write ", output[1], ": ", std::strerror(errno));
  clang.replaceProcess({forSide({"--offload-device-only", "-o", "-"})});
}

[[noreturn]] void runClang(std::span<char *> command) {
  const std::string path = findStock("clang", settings::clang).path;
  const bool isHipcc = std::string_view(command.front()).ends_with("hipcc");
  const bool isCxx = isHipcc || std::string_view(command.front()).ends_with("++");
  const Stock clang{path, isCxx ? std::filesystem::path(path).replace_filename("clang++").string()
                                : path};

  const Arguments given(command.begin() + 1, command.end());
  Arguments expanded = expandResponseFiles(command.subspan(1));
  const bool hadResponseFiles = expanded != given;
  if (isHipcc)
    expanded = fromHipcc(expanded);
  else if (linksUnnamedDeviceCode(expanded))
    expanded.insert(expanded.begin(), {"-fopenmp", "-fopenmp-targets=spirv64"});
  const auto configuration = ownPath().parent_path().parent_path() / OMP_SPIRV_CONFIGURATION;
  const auto offloading = configuredArguments(expanded, configuration);
  if (!offloading)
    clang.replaceProcess(given);

  requireSupportedVersion(clang, "clang", settings::clang);
  if (isPreprocessingForCcache(expanded))
    preprocessBothSides(clang, expanded, configuration);
  clang.replaceProcess(hadResponseFiles ? Arguments{asResponseFile(*offloading)} : *offloading);
}

} // namespace
} // namespace ompspirv

int main(int argc, char **argv) {
  try {
    ompspirv::runClang({argv, static_cast<size_t>(argc)});
  } catch (const std::exception &failure) {
    std::cerr << "omp-spirv: " << failure.what() << '\n';
    return 1;
  }
}

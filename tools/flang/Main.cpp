// The `flang` command. Stock flang's driver cannot offload to SPIR-V, so it is asked what it would
// do for the host alone, and those jobs are run with the device's added.
#include "common/Error.h"
#include "common/Settings.h"
#include "tools/clang/DeviceCode.h"
#include "tools/clang/Sanitizer.h"
#include "tools/clang/Stock.h"
#include "tools/flang/Offloading.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>

#include <iostream>

namespace ompspirv {
namespace {

using llvm::StringRef;

/// Moves the options that stock flang lacks to `offloading`. False if SPIR-V is no target.
bool takeOffloadOptions(Arguments &arguments, Offloading &offloading) {
  Arguments rest;
  bool targetsSpirv = false;
  for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
    const StringRef option = *argument;
    if (forwardsNext(option) && argument + 1 != arguments.end()) {
      const std::string &value = *++argument;
      if (option.starts_with("-Xoffload-linker"))
        offloading.linkerOptions.push_back(value);
      else if (option.starts_with("-Xopenmp-target"))
        offloading.deviceOptions.push_back(value);
      else
        rest.insert(rest.end(), {option.str(), value});
    } else if (namesSpirvAlone(option)) {
      targetsSpirv = true;
    } else if (option.contains("spirv64") &&
               (option.starts_with("-fopenmp-targets=") || option.starts_with("--offload"))) {
      throw Error("flang cannot offload to spirv64 and another target at once");
    } else if (option != "-fsanitize=address" && option != "-fno-sanitize=address") {
      offloading.isVerbose |= option == "-v";
      rest.push_back(*argument);
    }
  }
  if (checksKernels(arguments))
    offloading.linkerOptions.emplace_back(sanitizeOption);
  arguments = rest;
  return targetsSpirv;
}

bool usesOpenMP(const Arguments &arguments) {
  for (const StringRef option : llvm::reverse(arguments))
    if (option == "-fopenmp" || option == "-fno-openmp" || option.starts_with("-fopenmp="))
      return option != "-fno-openmp";
  return false;
}

void runFlang(std::span<char *> command) {
  const Stock flang = findStock("flang", settings::flang);
  Arguments arguments = expandResponseFiles(command.subspan(1));
  if (linksUnnamedDeviceCode(arguments))
    arguments.insert(arguments.begin(), {"-fopenmp", "-fopenmp-targets=spirv64"});
  Offloading offloading;
  if (!takeOffloadOptions(arguments, offloading))
    flang.replaceProcess({command.begin() + 1, command.end()});
  if (!usesOpenMP(arguments) || llvm::is_contained(arguments, "-###"))
    flang.replaceProcess(arguments);
  requireSupportedVersion(flang, "flang", settings::flang);

  llvm::SmallString<128> scratch;
  if (const std::error_code problem = llvm::sys::fs::createUniqueDirectory("omp-spirv", scratch))
    throw Error("cannot make a temporary folder: ", problem.message());
  const llvm::scope_exit cleanUp([&] { std::filesystem::remove_all(scratch.c_str()); });
  offloading.scratch = scratch.c_str();
  // The driver names its objects there too, so that they are removed with it.
  setenv("TMPDIR", scratch.c_str(), /*replace=*/1);

  const Plan plan = askDriver(flang.path, arguments);
  if (plan.jobs.empty())
    return run({flang.path, asResponseFile(arguments)});
  std::cerr << (offloading.isVerbose ? plan.introduction : "") << plan.diagnostics;
  for (const Job &job : plan.jobs)
    offloading.run(job);
}

} // namespace
} // namespace ompspirv

int main(int argc, char **argv) {
  try {
    ompspirv::runFlang({argv, static_cast<size_t>(argc)});
  } catch (const ompspirv::JobFailed &failure) {
    return failure.status;
  } catch (const std::exception &failure) {
    std::cerr << "omp-spirv: " << failure.what() << '\n';
    return 1;
  }
}

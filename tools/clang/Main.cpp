// The `clang`, `clang++` and `hipcc` commands: they run stock clang, with our configuration if, and
// only if, the command offloads to SPIR-V.
#include "common/BuiltInPath.h"
#include "common/Error.h"
#include "common/Settings.h"
#include "tools/clang/CommandLine.h"
#include "tools/clang/DeviceCode.h"
#include "tools/clang/Hip.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Program.h>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <span>

namespace ompspirv {
namespace {

std::filesystem::path ownPath() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::string stockClang() {
  const std::string wanted = settings::clang.text().value_or(builtInPath(OMP_SPIRV_STOCK_CLANG));
  const auto found = llvm::sys::findProgramByName(wanted);
  if (!found || access(found->c_str(), X_OK) != 0 || std::filesystem::equivalent(*found, ownPath()))
    throw Error("there is no stock clang at ", wanted, ". Install clang ", OMP_SPIRV_CLANG_MAJOR,
                ", or set ", settings::clang.name, " to its path");
  return *found;
}

/// A file in memory that child processes inherit.
struct MemoryFile {
  int descriptor = memfd_create("omp-spirv", 0);
  std::string path = concat("/proc/self/fd/", descriptor);
};

/// Other versions emit other runtime calls and other bitcode.
void requireSupportedVersion(const std::string &clang) {
  const MemoryFile output;
  llvm::sys::ExecuteAndWait(clang, {clang, "-dumpversion"}, std::nullopt,
                            {std::nullopt, llvm::StringRef(output.path), std::nullopt});
  std::array<char, 64> text{};
  const ssize_t size = read(output.descriptor, text.data(), text.size());
  close(output.descriptor);
  const llvm::StringRef version = llvm::StringRef(text.data(), std::max<ssize_t>(size, 0)).trim();
  if (version.split('.').first != OMP_SPIRV_CLANG_MAJOR)
    throw Error("offloading to SPIR-V needs clang ", OMP_SPIRV_CLANG_MAJOR, ", but ", clang,
                " is version '", version.str(), "'. Set ", settings::clang.name,
                " to the path of clang ", OMP_SPIRV_CLANG_MAJOR);
}

Arguments expandResponseFiles(std::span<char *> given) {
  llvm::SmallVector<const char *> arguments(given.begin(), given.end());
  llvm::BumpPtrAllocator storage;
  llvm::cl::ExpansionContext context(storage, llvm::cl::TokenizeGNUCommandLine);
  // Clang reports an unreadable response file itself.
  llvm::consumeError(context.expandResponseFiles(arguments));
  return {arguments.begin(), arguments.end()};
}

/// What came in response files may be too long for a command line.
std::string asResponseFile(const Arguments &arguments) {
  const MemoryFile file;
  llvm::raw_fd_ostream text(file.descriptor, /*shouldClose=*/false);
  for (const std::string &argument : arguments) {
    llvm::sys::printArg(text, argument, /*Quote=*/true);
    text << '\n';
  }
  return "@" + file.path;
}

/// The stock compiler. Clang picks its language from the name that it is called by.
struct Clang {
  std::string path;
  std::string name;

  [[noreturn]] void replaceProcess(Arguments arguments) const {
    arguments.insert(arguments.begin(), name);
    std::vector<char *> pointers;
    for (std::string &argument : arguments)
      pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    execv(path.c_str(), pointers.data());
    throw Error("cannot run ", path, ": ", std::strerror(errno));
  }
};

std::optional<Arguments> configuredArguments(const Arguments &given,
                                             const std::filesystem::path &configuration) {
  if (auto forHip = hipArguments(given, configuration.parent_path()))
    return forHip;
  return offloadingArguments(given, configuration);
}

/// ccache knows a file by what -E prints, and that is the host's text alone: it would reuse an
/// object after a change that only the device sees. It sets this variable for its compiler.
bool isPreprocessingForCcache(const Arguments &arguments) {
  return std::getenv("CCACHE_DISABLE") != nullptr && std::ranges::count(arguments, "-E") != 0;
}

/// Writes the host's text, then the device's.
[[noreturn]] void preprocessBothSides(const Clang &clang, const Arguments &given,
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
  const std::string path = stockClang();
  const bool isHipcc = std::string_view(command.front()).ends_with("hipcc");
  const bool isCxx = isHipcc || std::string_view(command.front()).ends_with("++");
  const Clang clang{path, isCxx ? std::filesystem::path(path).replace_filename("clang++").string()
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

  requireSupportedVersion(path);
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

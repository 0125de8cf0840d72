// The `clang` and `clang++` commands: they run stock clang, with our configuration if, and only
// if, the command offloads to SPIR-V.
#include "common/Error.h"
#include "common/Settings.h"
#include "tools/clang/CommandLine.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Program.h>

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <span>

namespace ompspirv {
namespace {

std::filesystem::path ownPath() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::string stockClang() {
  const std::string wanted = settings::clang.text().value_or(OMP_SPIRV_STOCK_CLANG);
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

[[noreturn]] void runClang(std::span<char *> command) {
  std::string clang = stockClang();
  const auto given = command.subspan(1);
  Arguments arguments(given.begin(), given.end());

  const Arguments expanded = expandResponseFiles(given);
  const auto configuration = ownPath().parent_path().parent_path() / OMP_SPIRV_CONFIGURATION;
  if (const auto offloading = offloadingArguments(expanded, configuration)) {
    requireSupportedVersion(clang);
    arguments = expanded == arguments ? *offloading : Arguments{asResponseFile(*offloading)};
  }

  // Clang picks its language from the name that it is called by.
  std::string name = clang;
  if (std::string_view(command.front()).ends_with("++"))
    name = std::filesystem::path(clang).replace_filename("clang++");
  std::vector<char *> pointers{name.data()};
  for (std::string &argument : arguments)
    pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  execv(clang.c_str(), pointers.data());
  throw Error("cannot run ", clang, ": ", std::strerror(errno));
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

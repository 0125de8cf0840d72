#include "tools/clang/Stock.h"

#include "common/BuiltInPath.h"
#include "common/Error.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

namespace ompspirv {

std::filesystem::path ownPath() { return std::filesystem::read_symlink("/proc/self/exe"); }

MemoryFile::MemoryFile()
    : descriptor(memfd_create("omp-spirv", 0)), path(concat("/proc/self/fd/", descriptor)) {}

std::string MemoryFile::read() const {
  const auto file = llvm::MemoryBuffer::getFileAsStream(path);
  return file ? (*file)->getBuffer().str() : "";
}

void Stock::replaceProcess(Arguments arguments) const {
  arguments.insert(arguments.begin(), name);
  std::vector<char *> pointers;
  for (std::string &argument : arguments)
    pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  execv(path.c_str(), pointers.data());
  throw Error("cannot run ", path, ": ", std::strerror(errno));
}

Stock findStock(const char *tool, const Setting &setting) {
  const std::string wanted =
      setting.text().value_or(concat(builtInPath(OMP_SPIRV_LLVM_BIN), '/', tool));
  const auto found = llvm::sys::findProgramByName(wanted);
  if (!found || access(found->c_str(), X_OK) != 0 || std::filesystem::equivalent(*found, ownPath()))
    throw Error("there is no stock ", tool, " at ", wanted, ". Install ", tool, ' ',
                OMP_SPIRV_LLVM_MAJOR, ", or set ", setting.name, " to its path");
  return {*found, *found};
}

void requireSupportedVersion(const Stock &compiler, const char *tool, const Setting &setting) {
  const MemoryFile output;
  llvm::sys::ExecuteAndWait(compiler.path, {compiler.path, "-dumpversion"}, std::nullopt,
                            {std::nullopt, llvm::StringRef(output.path), std::nullopt});
  const std::string version = llvm::StringRef(output.read()).trim().str();
  close(output.descriptor);
  if (llvm::StringRef(version).split('.').first != OMP_SPIRV_LLVM_MAJOR)
    throw Error("offloading to SPIR-V needs ", tool, ' ', OMP_SPIRV_LLVM_MAJOR, ", but ",
                compiler.path, " is version '", version, "'. Set ", setting.name,
                " to the path of ", tool, ' ', OMP_SPIRV_LLVM_MAJOR);
}

Arguments expandResponseFiles(std::span<char *> given) {
  llvm::SmallVector<const char *> arguments(given.begin(), given.end());
  llvm::BumpPtrAllocator storage;
  llvm::cl::ExpansionContext context(storage, llvm::cl::TokenizeGNUCommandLine);
  // Clang reports an unreadable response file itself.
  llvm::consumeError(context.expandResponseFiles(arguments));
  return {arguments.begin(), arguments.end()};
}

std::string asResponseFile(const Arguments &arguments) {
  const MemoryFile file;
  llvm::raw_fd_ostream text(file.descriptor, /*shouldClose=*/false);
  for (const std::string &argument : arguments) {
    llvm::sys::printArg(text, argument, /*Quote=*/true);
    text << '\n';
  }
  return "@" + file.path;
}

} // namespace ompspirv

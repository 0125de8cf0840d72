#include "support/Files.h"

#include "common/Error.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

namespace ompspirv {

std::string readFile(const llvm::Twine &path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    throw Error("cannot read ", path.str(), ": ", buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

void writeFile(const llvm::Twine &path, llvm::StringRef bytes) {
  llvm::Error error = llvm::writeToOutput(path.str(), [bytes](llvm::raw_ostream &stream) {
    stream << bytes;
    return llvm::Error::success();
  });
  if (error)
    throw Error("cannot write ", llvm::toString(std::move(error)));
}

TemporaryFolder::TemporaryFolder() {
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("omp-spirv", path))
    throw Error("cannot make a temporary folder: ", error.message());
}

TemporaryFolder::~TemporaryFolder() { std::ignore = llvm::sys::fs::remove_directories(path); }

void TemporaryFolder::run(llvm::ArrayRef<llvm::StringRef> command) const {
  const auto program = llvm::sys::findProgramByName(command.front());
  if (!program)
    throw Error("cannot find the program ", command.front().str());
  const std::string log = file("log");
  std::string problem;
  if (llvm::sys::ExecuteAndWait(*program, command, {}, {{""}, {log}, {log}}, 0, 0, &problem) != 0)
    throw Error(*program, " failed: ", problem, llvm::sys::fs::exists(log) ? readFile(log) : "");
}

} // namespace ompspirv

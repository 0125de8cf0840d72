#include "support/ChildTask.h"

#include "common/Error.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace ompspirv {
namespace {

constexpr int threwStatus = 2;

[[noreturn]] void runAndExit(llvm::function_ref<std::string()> task, int output) {
  llvm::raw_fd_ostream stream(output, /*shouldClose=*/false, /*unbuffered=*/true);
  try {
    stream << task();
  } catch (const std::exception &error) {
    stream << error.what();
    _exit(threwStatus);
  }
  _exit(stream.has_error() ? 1 : 0);
}

} // namespace

ChildTask::ChildTask(llvm::function_ref<std::string()> task) {
  std::array<int, 2> ends{};
  child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0)
    throw Error("cannot start a process: ", std::strerror(errno));
  if (child == 0)
    runAndExit(task, ends[1]);
  close(ends[1]);
  output = ends[0];
}

ChildTask::~ChildTask() {
  close(output);
  if (child != 0) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
  }
}

std::string ChildTask::result() {
  const auto bytes = llvm::MemoryBuffer::getOpenFile(output, "pipe", -1);
  int status = 1;
  waitpid(std::exchange(child, 0), &status, 0);
  if (bytes && status == 0)
    return (*bytes)->getBuffer().str();
  if (bytes && WIFEXITED(status) && WEXITSTATUS(status) == threwStatus)
    throw Error((*bytes)->getBuffer().str());
  throw Error("internal error: the compiler crashed");
}

} // namespace ompspirv

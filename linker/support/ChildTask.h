#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>
#include <sys/types.h>

namespace ompspirv {

/// Runs a function in a forked copy of this process.
class ChildTask {
public:
  explicit ChildTask(llvm::function_ref<std::string()> task);
  ChildTask(const ChildTask &) = delete;
  ChildTask &operator=(const ChildTask &) = delete;
  /// Ends a child whose result was not asked for.
  ~ChildTask();

  /// Waits, and gives what the function returned or throws what it threw.
  std::string result();

private:
  pid_t child = 0;
  int output = -1;
};

} // namespace ompspirv

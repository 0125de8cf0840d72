#pragma once

#include "backends/opencl/Context.h"
#include "backends/opencl/Event.h"

namespace ompspirv::opencl {

class OpenClStream final : public DriverStream {
public:
  OpenClStream(OpenClContext &context, cl_command_queue queue);

  void copy(void *to, const void *from, uint64_t size, Direction direction) override;
  void fill(void *to, uint8_t byte, uint64_t size) override;
  void launch(DriverProgram &program, const Grid &grid,
              std::span<const uint64_t> arguments) override;
  void wait() override;
  std::shared_ptr<DriverEvent> record() override;
  void follow(const std::shared_ptr<DriverEvent> &event) override;
  void checkUpTo(const DriverEvent &event) override;
  tgt_rtl_native_handles nativeHandles() override;

private:
  struct Command {
    const char *call;
    OwnedEvent event;
    const DriverProgram *program = nullptr; ///< If it is a launch.
  };

  /// `function` takes the queue, the arguments, a wait list and an event to set.
  template <class Enqueue, class... Arguments>
  void enqueue(const char *call, Enqueue function, Arguments... arguments);
  /// One work-item, on this thread. Nothing may be queued, since it would not wait for that.
  void runDirectly(cl_kernel kernel);
  /// Throws `Error` if the finished command has failed.
  void check(const Command &command) const;

  OpenClContext &context;
  const OpenClTarget &target;
  const cl_icd_dispatch &api;
  cl_command_queue queue;
  std::vector<Command> commands; ///< Those whose outcome has not been read.
  uint64_t commandCount = 0;
  /// The queue runs its commands at once, on the thread that gives them. Made at its first use.
  cl_command_queue directQueue = nullptr;
  bool holdsOtherWork = false; ///< Markers or barriers, since the last wait.
  bool isExposed = false;      ///< The program may add commands of its own.
};

} // namespace ompspirv::opencl

#pragma once

#include "queue/MessageSlot.h"

namespace ompspirv {

/// Numbers a queue's submissions, from 1. They finish in that order.
using Ticket = uint64_t;

/// A run of a queue's commands: what must live until they are done, and what the host does then.
struct Submission {
  /// A retrieval that the device copies only as far as the staging buffer.
  struct StagedRetrieval {
    void *host;
    const char *staged;
    uint64_t size;
  };

  struct LaunchedKernel {
    const DriverProgram *program;
    const std::string *label;
  };

  struct Messages {
    const std::string *label;
    std::unique_ptr<MessageSlot> slot;
  };

  /// Lets go of everything. The lists keep their storage, so that the next region allocates none.
  void clear() {
    hasCommands = false;
    writesHostMemory = false;
    retrievals.clear();
    kernels.clear();
    messages.clear();
    words.clear();
    blocks.clear();
    clock.reset();
  }

  /// Both are set when it is closed.
  Ticket ticket = 0;
  std::shared_ptr<DriverEvent> end;

  bool hasCommands = false;
  bool writesHostMemory = false;
  std::vector<StagedRetrieval> retrievals;
  std::vector<LaunchedKernel> kernels; ///< Each once, to name them after a fault.
  std::vector<Messages> messages;      ///< In the order of the launches.
  std::vector<std::vector<uint64_t>> words;
  std::vector<Block> blocks;
  Clock::Use clock;
};

} // namespace ompspirv

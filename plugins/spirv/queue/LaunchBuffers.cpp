#include "queue/LaunchBuffers.h"

#include "common/Error.h"
#include "common/Settings.h"
#include "omp-spirv/Messages.h"
#include "queue/Queue.h"

namespace ompspirv {

char *LaunchBuffers::scratch(uint64_t size) {
  if (size > scratchBytes) {
    queue.drain();
    scratchBlock.reset();
    scratchBytes = 0;
    scratchBlock = queue.device.allocateBlock(
        size, MemoryKind::Device,
        concat("the teams' memory and stacks (see ", settings::stackSize.name, ")"));
    scratchBytes = size;
  }
  return scratchBlock.get();
}

char *LaunchBuffers::reductionCounters() {
  if (!counterBlock)
    counterBlock =
        queue.device.allocateBlock(reductionCounterBytes, MemoryKind::Device, "reductions");
  if (!countersAreZero)
    queue.fill(counterBlock.get(), 0, reductionCounterBytes);
  countersAreZero = true;
  return counterBlock.get();
}

char *LaunchBuffers::messages() {
  if (!messageBlock) {
    messageBlock = queue.device.allocateBlock(messageBytes(), MemoryKind::Device,
                                              concat("printf (", settings::printfSize.name, ")"));
    messagesAreEmpty = false;
  }
  if (!messagesAreEmpty)
    queue.fill(messageBlock.get(), 0, sizeof(MessageBuffer));
  messagesAreEmpty = true;
  return messageBlock.get();
}

uint64_t LaunchBuffers::messageBytes() const {
  return sizeof(MessageBuffer) + roundUp(queue.device.options.printfBytes, sizeof(uint64_t));
}

void LaunchBuffers::releaseLargeOnes() {
  scratchBlock.reset();
  scratchBytes = 0;
  messageBlock.reset();
}

} // namespace ompspirv

#include "host/launch/Backlog.h"

#include "host/tracing/Report.h"

#include <algorithm>

namespace ompspirv {
namespace {

/// Beyond this, blocks that the program has unmapped would crowd out new ones.
constexpr uint64_t maxBlockBytes = 16 << 20;

thread_local Backlog *ofThisThread = nullptr;

} // namespace

Backlog *Backlog::held() { return ofThisThread; }

void Backlog::finishHeld(const OffloadDevice *except) {
  if (Backlog *backlog = ofThisThread; backlog != nullptr && &backlog->device != except)
    backlog->finish();
}

bool Backlog::tryHold(tgt_rtl_queue *withWork) {
  tgt_rtl_queue *none = nullptr;
  if (!queue.compare_exchange_strong(none, withWork))
    return false;
  ofThisThread = this;
  target.emplace(device);
  return true;
}

void Backlog::awaitWork() {
  const std::scoped_lock lock(mutex);
  if (queue != nullptr && device.plugin.synchronize(queue) != 0)
    failure = device.plugin.last_error();
  if (!failure.empty())
    throw Error(failure);
}

tgt_rtl_queue *Backlog::queueForWork() {
  if (++operations == maxOperations) {
    awaitWork();
    releaseBlocks();
  }
  return queue;
}

void Backlog::keepLoaded(OffloadDevice::LoadedModule &image) {
  if (std::ranges::find(images, &image) != images.end())
    return;
  images.push_back(&image);
  ++image.runningKernels;
}

void Backlog::releaseWhenDone(OffloadDevice::Storage storage, uint64_t size) {
  blocks.push_back(storage);
  blockBytes += size;
  if (blockBytes > maxBlockBytes || blocks.size() > maxOperations)
    finish();
}

void Backlog::releaseBlocks() {
  for (const OffloadDevice::Storage storage : blocks)
    device.release(storage);
  blocks.clear();
  blockBytes = operations = 0;
}

void Backlog::finish() {
  if (wants(Info::Launches))
    inform(device.number, "waiting for queued work");
  awaitWork();
  releaseBlocks();
  // Once an image is let go, `exit` may end the drivers, and once the queue is, another thread may
  // hold the backlog.
  const std::scoped_lock lock(mutex);
  device.plugin.release_queue(queue);
  for (OffloadDevice::LoadedModule *image : images)
    --image->runningKernels;
  images.clear();
  target.reset();
  ofThisThread = nullptr;
  ++finished;
  queue = nullptr;
}

} // namespace ompspirv

#include "host/hip/Stream.h"

#include "host/launch/Backlog.h"

namespace ompspirv::hip {
namespace {

/// Those that the stream keeps in step with, if it is the default one.
std::vector<std::shared_ptr<Stream>> blockingPartners(const Stream &stream) {
  std::vector<std::shared_ptr<Stream>> partners;
  if (stream.kind == Stream::Kind::Default && stream.device.blockingStreams != 0)
    for (auto &[handle, other] : createdStreams(stream.device))
      if (other->kind == Stream::Kind::Blocking)
        partners.push_back(std::move(other));
  return partners;
}

} // namespace

std::shared_ptr<Stream> Stream::find(hipStream_t handle) {
  // One stream for all threads keeps more order than a stream for each, which does no harm.
  if (handle == nullptr || handle == hipStreamLegacy || handle == hipStreamPerThread)
    return Device::current().defaultStream();
  require(!hasEnded(), hipErrorDeinitialized);
  return Streams::get().find(handle);
}

Stream::Stream(Device &device, Kind kind) : device(device), plugin(device.plugin), kind(kind) {
  // Any stream may be given an event, and any event be asked for its time.
  plugin.check(plugin.acquire_timed_queue(device.offload.index, &queue));
  device.blockingStreams += kind == Kind::Blocking ? 1 : 0;
}

Stream::~Stream() {
  delete earlyFailure.load();
  device.blockingStreams -= kind == Kind::Blocking ? 1 : 0;
  if (!hasEnded())
    plugin.release_queue(queue);
}

void Stream::prepare() {
  if (issued - finished >= Backlog::maxOperations)
    wait();
  if (kind == Kind::Blocking)
    catchUp(*device.defaultStream(), followedOfDefault);
  for (const std::shared_ptr<Stream> &other : blockingPartners(*this))
    catchUp(*other, other->followedByDefault);
}

void Stream::catchUp(Stream &other, std::atomic<uint64_t> &followed) {
  const uint64_t count = other.issued;
  if (count <= followed || count <= other.finished)
    return;
  plugin.check(plugin.follow_event(queue, other.markNow().get()));
  followed = count;
}

tgt_rtl_timing Stream::lastTiming() const {
  tgt_rtl_timing timing{};
  plugin.get_timing(queue, &timing);
  return timing;
}

void Stream::failAtWait(const Error &failure) { delete earlyFailure.exchange(new Error(failure)); }

Marker Stream::markNow() {
  tgt_rtl_event *event = nullptr;
  plugin.check(plugin.record_event(queue, &event));
  return {event, [release = plugin.release_event](tgt_rtl_event *done) {
            if (!hasEnded())
              release(done);
          }};
}

Marker Stream::mark() {
  prepare();
  Marker marker = markNow();
  ++issued;
  return marker;
}

void Stream::follow(const Marker &marker) {
  issue([&](tgt_rtl_queue *on) { return plugin.follow_event(on, marker.get()); });
}

void Stream::wait() {
  const uint64_t count = issued;
  if (count == finished)
    return;
  const int32_t status = plugin.synchronize(queue);
  finished = count;
  if (earlyFailure != nullptr)
    if (const std::unique_ptr<const Error> failure{earlyFailure.exchange(nullptr)})
      throw Error(failure->what());
  plugin.check(status);
}

void Stream::synchronize() {
  require(!capture, hipErrorStreamCaptureUnsupported);
  for (const std::shared_ptr<Stream> &other : blockingPartners(*this))
    other->wait();
  wait();
}

void Stream::waitForTurn() {
  if (kind == Kind::Blocking)
    device.defaultStream()->wait();
  synchronize();
}

bool Stream::isIdle() {
  require(!capture, hipErrorStreamCaptureUnsupported);
  for (const std::shared_ptr<Stream> &other : blockingPartners(*this))
    if (!other->isIdle())
      return false;
  tgt_rtl_ticket ticket = 0;
  int32_t done = 0;
  plugin.check(plugin.get_ticket(queue, &ticket));
  plugin.check(plugin.poll_ticket(queue, ticket, &done));
  return done != 0;
}

} // namespace ompspirv::hip

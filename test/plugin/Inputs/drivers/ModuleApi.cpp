#include "ModuleApi.h"

#include "common/Error.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <map>
#include <memory>
#include <set>
#include <utility>

namespace ompspirv::module_api {

struct OpaqueContext {};
/// Work may still refer to it after its event is destroyed.
struct Recording {
  StreamHandle stream;
  std::optional<std::chrono::steady_clock::time_point> time;
};
struct OpaqueEvent {
  DeviceHandle card;
  bool timed;
  bool polled = false;
  std::shared_ptr<Recording> recording;
};

namespace {

struct Range {
  const char *start;
  Memory kind;
};

struct State {
  std::mutex mutex;
  OpaqueContext primary;
  std::map<const char *, Range> known; ///< By end.
  std::set<ModuleHandle> modules;
  std::deque<OpaqueStream> streams;
  std::set<EventHandle> events;
};

State &state() {
  static State &only = *new State;
  return only;
}

void remember(void *start, size_t bytes, Memory kind) {
  state().known[static_cast<char *>(start) + bytes] = {static_cast<char *>(start), kind};
}

void forget(void *start, std::initializer_list<Memory> kinds) {
  require(std::erase_if(state().known,
                        [&](const auto &entry) {
                          return entry.second.start == start &&
                                 std::ranges::count(kinds, entry.second.kind) != 0;
                        }) == 1,
          "memory is freed twice, was never allocated, or is of another kind");
}

bool isKnown(const void *address, size_t bytes) {
  const auto *start = static_cast<const char *>(address);
  const auto range = state().known.upper_bound(start);
  if (range == state().known.end() || range->second.start > start)
    return false;
  require(start + bytes <= range->first, "a copy or a fill runs past the end of its allocation");
  return true;
}

void runNext(StreamHandle stream) {
  const std::function<void()> work = std::move(stream->work.front());
  stream->work.pop_front();
  work();
}

Result finish(StreamHandle stream) {
  while (!stream->work.empty())
    runNext(stream);
  return success;
}

Result runUpTo(const Recording &recording) {
  while (!recording.time)
    runNext(recording.stream);
  return success;
}

const std::shared_ptr<Recording> &recordingOf(EventHandle event) {
  require(state().events.contains(event) && event->recording,
          "an event is used that was destroyed, or never recorded");
  return event->recording;
}

[[gnu::destructor]] void checkForLeaks() {
  require(state().modules.empty() || !mock::failingCall().empty(), "a module was leaked");
}

} // namespace

std::optional<Result> enter(std::string_view function) {
  constexpr Result unknown = 999;
#define TRANSLATE(name, cuda, suffix, hip, ...)                                                    \
  std::pair<std::string_view, std::string_view>{#name, VENDORS_CHOICE(#cuda, #hip)},
  for (const auto &[ours, vendors] : {OMP_SPIRV_MODULE_FUNCTIONS(TRANSLATE)})
    if (function == ours)
      function = vendors;
#undef TRANSLATE
  return mock::intercept(function, unknown);
}

std::mutex &driverMutex() { return state().mutex; }
int cardCount() { return static_cast<int>(mock::controlNumber("OMP_SPIRV_MOCK_GPUS", 1)); }
ContextHandle primaryContext() { return &state().primary; }

Result allocate(void **address, size_t bytes, Memory kind) {
  require(bytes != 0, "an allocation is empty");
  *address = std::aligned_alloc(256, bytes);
  if (*address == nullptr)
    return outOfMemory;
  remember(*address, bytes, kind);
  return success;
}

bool hasAllocated(Memory kind) {
  return std::ranges::any_of(state().known,
                             [&](const auto &entry) { return entry.second.kind == kind; });
}

Result enqueueCopy(void *to, const void *from, size_t bytes, StreamHandle stream) {
  stream->work.emplace_back([=] { std::memcpy(to, from, bytes); });
  const bool knowsSource = isKnown(from, bytes);
  if (isKnown(to, bytes) && knowsSource)
    return success;
  mock::note("pageable copy");
  return finish(stream);
}

std::string describeLaunch(const LaunchParameters &launch, size_t argumentCount) {
  require(launch.groups[0] != 0 && launch.groups[0] <= INT32_MAX && launch.groupSize[0] != 0 &&
              launch.groupSize[0] <= 1024,
          "a launch is empty or too large");
  require(launch.extra == nullptr, "a launch gives its arguments in two ways");
  std::string line = concat("launch ", launch.groups[0], " x ", launch.groupSize[0], " with");
  for (size_t index = 0; index < argumentCount; ++index)
    line += concat(' ', *static_cast<uint64_t *>(launch.arguments[index]));
  return line;
}

void noteLoaded(ModuleHandle module) { state().modules.insert(module); }

void noteUnloaded(ModuleHandle module) {
  require(state().modules.erase(module) == 1, "a module is unloaded twice");
}

Result deviceCount(int *count) {
  ENTER();
  *count = cardCount();
  return success;
}

Result getDevice(DeviceHandle *device, int ordinal) {
  ENTER();
  *device = ordinal;
  return success;
}

Result retainContext(ContextHandle *context, DeviceHandle /*device*/) {
  ENTER();
  *context = primaryContext();
  return success;
}

Result allocateDevice(void **address, size_t bytes) {
  ENTER_CONTEXT();
  mock::note(concat("allocate on card ", card));
  return allocate(address, bytes, Memory::Device);
}

Result allocateManaged(void **address, size_t bytes, unsigned flags) {
  ENTER_CONTEXT();
  return flags == attachGlobal ? allocate(address, bytes, Memory::Device) : invalidValue;
}

Result freeDevice(void *address) {
  ENTER_CONTEXT();
  forget(address, {Memory::Device});
  std::free(address);
  return success;
}

Result freeHost(void *address) {
  ENTER_CONTEXT();
  forget(address, {Memory::Host, Memory::NonCoherentHost});
  std::free(address);
  return success;
}

Result registerHost(void *address, size_t bytes, unsigned /*flags*/) {
  ENTER_CONTEXT();
  remember(address, bytes, Memory::Registered);
  return success;
}

Result unregisterHost(void *address) {
  ENTER_CONTEXT();
  forget(address, {Memory::Registered});
  return success;
}

Result fill(void *to, uint8_t byte, size_t bytes, StreamHandle stream) {
  ENTER_CONTEXT();
  require(isKnown(to, bytes), "a fill names memory that is not the driver's");
  stream->work.emplace_back([=] { std::memset(to, byte, bytes); });
  return success;
}

Result createStream(StreamHandle *stream, unsigned /*flags*/) {
  ENTER_CONTEXT();
  *stream = &state().streams.emplace_back(card);
  return success;
}

Result createEvent(EventHandle *event, unsigned flags) {
  ENTER_CONTEXT();
  checkEventFlags(flags);
  *event = *state().events.insert(new OpaqueEvent{card, (flags & eventWithoutTiming) == 0}).first;
  return success;
}

Result recordEvent(EventHandle event, StreamHandle stream) {
  ENTER_CONTEXT();
  require(event->card == stream->card, "an event is recorded on another card's stream");
  event->recording = std::make_shared<Recording>(stream);
  stream->work.emplace_back(
      [recording = event->recording] { recording->time = std::chrono::steady_clock::now(); });
  return success;
}

Result waitForStream(StreamHandle stream) {
  ENTER_CONTEXT();
  return finish(stream);
}

Result followEvent(StreamHandle stream, EventHandle event, unsigned flags) {
  ENTER_CONTEXT();
  require(flags == 0, "a stream waits for an event with flags");
  stream->work.emplace_back([recording = recordingOf(event)] { runUpTo(*recording); });
  return success;
}

Result destroyEvent(EventHandle event) {
  ENTER_CONTEXT();
  require(state().events.erase(event) == 1, "an event is destroyed twice");
  delete event;
  return success;
}

/// The work gets done between the first question and the second.
Result queryEvent(EventHandle event) {
  ENTER_CONTEXT();
  const Recording &recording = *recordingOf(event);
  return recording.time || std::exchange(event->polled, true) ? runUpTo(recording) : notReady;
}

Result waitForEvent(EventHandle event) {
  ENTER_CONTEXT();
  return runUpTo(*recordingOf(event));
}

Result elapsedTime(float *milliseconds, EventHandle start, EventHandle end) {
  ENTER_CONTEXT();
  const auto from = recordingOf(start)->time;
  const auto to = recordingOf(end)->time;
  if (!start->timed || !end->timed)
    return invalidHandle;
  if (!from || !to)
    return notReady;
  *milliseconds = std::chrono::duration<float, std::milli>(*to - *from).count();
  return success;
}

} // namespace ompspirv::module_api

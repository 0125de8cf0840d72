#include "host/tracing/Profile.h"

#include "common/Settings.h"
#include "host/devices/OffloadDevice.h"
#include "host/tracing/Report.h"
#include "host/tracing/Summary.h"
#include "host/tracing/Trace.h"

#include <chrono>
#include <iomanip>
#include <mutex>
#include <unistd.h>
#include <utility>

namespace ompspirv::profile {
namespace {

struct Recorder {
  const pid_t process = getpid();
  /// That takes as long as the copies themselves, which would show as gaps in a trace.
  bool comparesCopies = false;
  std::mutex mutex;
  std::optional<Trace> trace;
  std::optional<Summary> summary;
  /// A hash of what was last copied, either way, by device and by the host's address and size.
  std::map<std::tuple<int, const void *, uint64_t>, size_t> copiedBytes;
};

Recorder *recorder;
thread_local const HostSpan *innermostSpan;

/// Before any lock is taken, since it may wait for the dynamic loader.
Place currentPlace() {
  const std::string text = innermostSpan != nullptr ? innermostSpan->place() : "";
  return text.empty() ? Place::ofCaller() : Place{text};
}

Row &addToRow(Summary &summary, int device, const std::string &name, tgt_rtl_timing time) {
  Row &row = summary.rows[{device, name}];
  ++row.calls;
  row.nanoseconds += time.end - time.start;
  row.length.add(time.end - time.start);
  return row;
}

/// A GPU hides its latency with far fewer threads than it can hold. A brief launch would gain
/// nothing from more.
bool isSparse(const tgt_rtl_device_info &info, const tgt_rtl_launch &launch, uint64_t nanoseconds) {
  return info.is_gpu != 0 ? launch.share_of_device <= 0.125F && nanoseconds >= 20'000
                          : launch.share_of_device <= 0.5F && nanoseconds >= 100'000;
}

/// Empty if the program is not to blame: the runtime gives a light loop few teams on purpose.
std::string explainSparse(const tgt_rtl_launch &launch) {
  const auto count = [](uint64_t number, const char *noun) {
    return concat(number, ' ', noun, number == 1 ? "" : "s");
  };
  const std::string text =
      concat(count(launch.granted_teams, "team"), " of ", count(launch.granted_threads, "thread"),
             " can use ", std::setprecision(2), 100 * launch.share_of_device, "% of it");
  const uint64_t asked =
      uint64_t{launch.teams[0]} * std::max(launch.teams[1], 1U) * std::max(launch.teams[2], 1U);
  if (asked == launch.granted_teams)
    return text + (asked == 1 ? ", because it has no `teams` or asks for one"
                              : ", because it asks for no more teams");
  if (launch.trip_count != 0 &&
      launch.trip_count <= uint64_t{launch.granted_teams} * launch.granted_threads)
    return concat(text, ", because its loop has only ", count(launch.trip_count, "iteration"));
  return {};
}

bool repeatsLastCopy(int device, const void *host, uint64_t size) {
  constexpr size_t mostRanges = 1 << 16;
  const size_t hash = std::hash<std::string_view>()({static_cast<const char *>(host), size});
  const std::scoped_lock lock(recorder->mutex);
  if (recorder->copiedBytes.size() == mostRanges)
    recorder->copiedBytes.clear();
  const auto [last, isNew] = recorder->copiedBytes.try_emplace({device, host, size}, hash);
  return std::exchange(last->second, hash) == hash && !isNew;
}

} // namespace

void start() {
  const std::string table = settings::pluginProfile.choice().value_or("f");
  const bool wantsTable = table == "t" || table == "1";
  const std::optional<std::string> tracePath = settings::profile.text();
  if (!wantsTable && !tracePath)
    return;
  recorder = new Recorder;
  if (tracePath)
    recorder->trace.emplace(*tracePath);
  if (wantsTable)
    recorder->summary.emplace();
  recorder->comparesCopies = wantsTable;
  active = true;
}

// A library's destructor runs after every atexit handler and static destructor of the program.
__attribute__((destructor)) void finish() {
  if (recorder == nullptr || getpid() != recorder->process)
    return;
  const std::scoped_lock lock(recorder->mutex);
  if (recorder->summary) {
    report(recorder->summary->table());
    for (const std::string &finding : recorder->summary->findings())
      report(finding);
  }
  if (recorder->trace)
    recorder->trace->finish();
  recorder->summary.reset();
  recorder->trace.reset();
}

void recordKernel(const OffloadDevice &device, tgt_rtl_kernel *kernel, const char *symbol,
                  const tgt_rtl_launch &launch, tgt_rtl_timing time) {
  const std::string name = describeKernel(symbol);
  tgt_rtl_kernel_description description{};
  device.plugin.describe_kernel(kernel, &description);
  std::unique_lock lock(recorder->mutex);
  const bool isFirst =
      recorder->summary && !recorder->summary->rows.contains({device.number, name});
  lock.unlock();
  const Place place = isFirst ? currentPlace() : Place();
  lock.lock();
  if (recorder->trace)
    recorder->trace->add(device.number, shortenKernel(name), "kernel", time,
                         {{"symbol", symbol},
                          {"teams", launch.granted_teams},
                          {"threads", launch.granted_threads},
                          {"plan", description.plan}});
  if (!recorder->summary)
    return;
  std::optional<KernelSummary> &known =
      addToRow(*recorder->summary, device.number, name, time).kernel;
  if (!known)
    known = {place, description.plan, description.missed_plan, description.registers,
             description.spill_bytes};
  known->teams.add(launch.granted_teams);
  known->threads.add(launch.granted_threads);
  const uint64_t length = time.end - time.start;
  std::string why = isSparse(device.info, launch, length) ? explainSparse(launch) : "";
  if (why.empty())
    return;
  known->sparseNanoseconds += length;
  if (length > known->longestSparse) {
    known->longestSparse = length;
    known->whySparse = std::move(why);
  }
}

void recordTransfer(int device, Transfer kind, uint64_t bytes, tgt_rtl_timing time,
                    const void *host) {
  constexpr std::array names{"copy to device", "copy to host", "copy within device", "fill"};
  const char *name = names.at(static_cast<size_t>(kind));
  const std::string item = describeName(CopiedItem::name, "");
  const bool repeats =
      recorder->comparesCopies && host != nullptr && repeatsLastCopy(device, host, bytes);
  const Place place = repeats ? currentPlace() : Place();
  const std::scoped_lock lock(recorder->mutex);
  if (recorder->trace)
    recorder->trace->add(device, item.empty() ? name : concat(name, ": ", item), "transfer", time,
                         {{"bytes", bytes}});
  if (!recorder->summary)
    return;
  addToRow(*recorder->summary, device, name, time).bytes += bytes;
  if (!repeats)
    return;
  RepeatedCopies &copies = recorder->summary->repeatedCopies[{place, kind == Transfer::ToDevice}];
  ++copies.count;
  copies.nanoseconds += time.end - time.start;
  copies.bytes += bytes;
  if (!item.empty())
    copies.bytesByName[item] += bytes;
}

uint64_t HostSpan::now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void HostSpan::open() {
  outer = std::exchange(innermostSpan, this);
  begin = now();
}

std::string HostSpan::place() const {
  if (const std::string line = describeLine(location); !line.empty())
    return line;
  return kernel != nullptr ? shortenKernel(describeKernel(kernel)) : "";
}

void HostSpan::close() const {
  innermostSpan = outer;
  const tgt_rtl_timing time{begin, now()};
  const std::scoped_lock lock(recorder->mutex);
  if (recorder->trace)
    recorder->trace->add(
        Trace::host,
        concat(name, kernel != nullptr ? " " + shortenKernel(describeKernel(kernel)) : "",
               describeLocation(location)),
        "host", time, nlohmann::json::object());
}

} // namespace ompspirv::profile

#include "host/tracing/Profile.h"

#include "common/Settings.h"
#include "host/tracing/Report.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

namespace ompspirv::profile {
namespace {

struct Totals {
  uint64_t calls = 0;
  uint64_t nanoseconds = 0;
  uint64_t shortest = UINT64_MAX;
  uint64_t longest = 0;
  uint64_t bytes = 0;
};

/// A track group in the trace: the host's is 0, and a device's is its number plus one.
constexpr int hostGroup = 0;

class Recorder {
public:
  Recorder(std::optional<std::string> path, bool wantsTable)
      : tracePath(std::move(path)), wantsTable(wantsTable) {
    if (!tracePath)
      return;
    if (const size_t mark = tracePath->find("%p"); mark != std::string::npos)
      tracePath->replace(mark, 2, concat(process));
    tracePath = std::filesystem::absolute(*tracePath);
    // Events wait in a file, so that memory stays flat, but not in the final one, which the stock
    // library overwrites if it is in the process too. A buffer would be flushed again after a fork.
    spool = std::tmpfile();
    if (spool == nullptr || !std::ofstream(*tracePath))
      throw Error("cannot write the trace ", *tracePath, ": ", std::strerror(errno),
                  "; change LIBOMPTARGET_PROFILE");
    (void)std::setvbuf(spool, nullptr, _IONBF, 0);
  }

  void add(int group, const std::string &name, const char *category, tgt_rtl_timing time,
           const nlohmann::json &details, uint64_t bytes = 0) {
    const uint64_t length = time.end - time.start;
    const std::scoped_lock lock(mutex);
    if (group != hostGroup) {
      Totals &row = rows[{group - 1, name}];
      ++row.calls;
      row.nanoseconds += length;
      row.shortest = std::min(row.shortest, length);
      row.longest = std::max(row.longest, length);
      row.bytes += bytes;
    }
    if (spool == nullptr)
      return;
    if (groups.insert(group).second)
      write({{"ph", "M"},
             {"name", "process_name"},
             {"pid", group},
             {"args", {{"name", group == hostGroup ? "host" : concat("device ", group - 1)}}}});
    write({{"ph", "X"},
           {"name", name},
           {"cat", category},
           {"pid", group},
           {"tid", syscall(SYS_gettid)},
           {"ts", static_cast<double>(time.start) / 1e3},
           {"dur", static_cast<double>(length) / 1e3},
           {"args", details}});
  }

  void finish() {
    if (getpid() != process)
      return;
    const std::scoped_lock lock(mutex);
    if (std::exchange(wantsTable, false))
      printTable();
    if (spool == nullptr)
      return;
    std::ofstream trace(*tracePath);
    trace << R"({"traceEvents":[)";
    lostEvents = std::fseek(spool, 0, SEEK_SET) != 0 || lostEvents;
    std::array<char, BUFSIZ> buffer{};
    while (const size_t size = std::fread(buffer.data(), 1, buffer.size(), spool))
      trace.write(buffer.data(), static_cast<std::streamsize>(size));
    trace << "\n]}\n" << std::flush;
    if (!trace || lostEvents)
      report(concat("the trace ", *tracePath, " is incomplete; is its disk or /tmp full?"));
    (void)std::fclose(std::exchange(spool, nullptr));
  }

private:
  void write(const nlohmann::json &event) {
    const std::string line = (std::exchange(hasEvents, true) ? ",\n" : "\n") +
                             event.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    lostEvents = lostEvents || std::fwrite(line.data(), 1, line.size(), spool) != line.size();
  }

  void printTable() const {
    std::vector<std::pair<std::pair<int, std::string>, Totals>> sorted(rows.begin(), rows.end());
    std::ranges::sort(sorted, std::greater(),
                      [](const auto &row) { return row.second.nanoseconds; });
    std::ostringstream table;
    const auto printRow = [&](const auto &name, const auto &...cells) {
      ((table << std::setw(12) << cells << ' '), ...);
      table << ' ' << name;
    };
    table << "time on the devices\n" << std::fixed << std::setprecision(3);
    printRow("name", "device", "calls", "total ms", "mean us", "min us", "max us", "MB");
    for (const auto &[key, row] : sorted) {
      const auto total = static_cast<double>(row.nanoseconds);
      table << '\n';
      printRow(key.second, key.first, row.calls, total / 1e6, total / 1e3 / row.calls,
               row.shortest / 1e3, row.longest / 1e3, row.bytes / 1e6);
    }
    report(table.str());
  }

  const pid_t process = getpid();
  std::optional<std::string> tracePath;
  bool wantsTable;

  std::mutex mutex;
  std::map<std::pair<int, std::string>, Totals> rows;
  std::FILE *spool = nullptr;
  std::set<int> groups;
  bool hasEvents = false;
  bool lostEvents = false;
};

Recorder *recorder;

} // namespace

void start() {
  const std::string table = settings::pluginProfile.choice().value_or("f");
  const bool wantsTable = table == "t" || table == "1";
  const std::optional<std::string> tracePath = settings::profile.text();
  active = wantsTable || tracePath;
  if (active)
    recorder = new Recorder(tracePath, wantsTable);
}

// A library's destructor runs after every atexit handler and static destructor of the program.
__attribute__((destructor)) void finish() {
  if (recorder != nullptr)
    recorder->finish();
}

void recordKernel(int device, const char *name, const tgt_rtl_launch &launch, tgt_rtl_timing time) {
  recorder->add(
      device + 1, describeKernel(name), "kernel", time,
      {{"symbol", name}, {"teams", launch.granted_teams}, {"threads", launch.granted_threads}});
}

void recordTransfer(int device, const char *kind, uint64_t bytes, tgt_rtl_timing time) {
  recorder->add(device + 1, kind, "transfer", time, {{"bytes", bytes}}, bytes);
}

uint64_t HostSpan::now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void HostSpan::record() const {
  recorder->add(hostGroup, name + describeLocation(location), "host", {begin, now()},
                nlohmann::json::object());
}

} // namespace ompspirv::profile

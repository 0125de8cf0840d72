#include "host/tracing/Trace.h"

#include "host/tracing/Report.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

namespace ompspirv::profile {

Trace::Trace(std::string wanted) : path(std::move(wanted)) {
  if (const size_t mark = path.find("%p"); mark != std::string::npos)
    path.replace(mark, 2, concat(getpid()));
  path = std::filesystem::absolute(path);
  // Events wait in a file, so that memory stays flat, but not in the final one, which the stock
  // library overwrites if it is in the process too. A buffer would be flushed again after a fork.
  spool = std::tmpfile();
  if (spool == nullptr || !std::ofstream(path))
    throw Error("cannot write the trace ", path, ": ", std::strerror(errno),
                "; change LIBOMPTARGET_PROFILE");
  (void)std::setvbuf(spool, nullptr, _IONBF, 0);
}

void Trace::add(int device, const std::string &name, const char *category, tgt_rtl_timing time,
                const nlohmann::json &details) {
  const auto label = [&](const char *what, long track, const std::string &text) {
    write({{"ph", "M"},
           {"name", what},
           {"pid", process},
           {"tid", track},
           {"args", {{"name", text}}}});
  };
  // Viewers fold each process away, so a device's track passes for a thread of this one, with a
  // number that no real thread has.
  constexpr long threadNumbers = 10'000'000;
  const long thread = syscall(SYS_gettid);
  const long track = ((device - host) * threadNumbers) + thread;
  if (tracks.empty())
    label("process_name", process, program_invocation_short_name);
  if (tracks.insert(track).second) {
    const std::string owner = thread == process ? "main thread" : concat("thread ", thread);
    label("thread_name", track,
          device == host ? concat("host (", owner, ')')
                         : concat("device ", device, " (", owner, ')'));
  }
  write({{"ph", "X"},
         {"name", name},
         {"cat", category},
         {"pid", process},
         {"tid", track},
         {"ts", static_cast<double>(time.start) / 1e3},
         {"dur", static_cast<double>(time.end - time.start) / 1e3},
         {"args", details}});
}

void Trace::finish() {
  std::ofstream trace(path);
  trace << R"({"traceEvents":[)";
  lostEvents = std::fseek(spool, 0, SEEK_SET) != 0 || lostEvents;
  std::array<char, BUFSIZ> buffer{};
  while (const size_t size = std::fread(buffer.data(), 1, buffer.size(), spool))
    trace.write(buffer.data(), static_cast<std::streamsize>(size));
  trace << "\n]}\n" << std::flush;
  if (!trace || lostEvents)
    report(concat("the trace ", path, " is incomplete; is its disk or /tmp full?"));
  (void)std::fclose(std::exchange(spool, nullptr));
}

void Trace::write(const nlohmann::json &event) {
  const std::string line = (std::exchange(hasEvents, true) ? ",\n" : "\n") +
                           event.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  lostEvents = lostEvents || std::fwrite(line.data(), 1, line.size(), spool) != line.size();
}

} // namespace ompspirv::profile

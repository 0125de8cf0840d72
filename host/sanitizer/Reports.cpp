#include "host/sanitizer/Reports.h"

#include "host/tracing/Report.h"

#include <set>

namespace ompspirv::sanitizer {
namespace {

std::string line(std::string_view label, std::string_view text) {
  constexpr size_t column = 8;
  return text.empty() ? ""
                      : concat("\n  ", label, ':', std::string(column - label.size(), ' '), text);
}

const char *verbFor(checks::Access access) {
  return access == checks::Access::Write ? "writes" : "reads";
}

std::string placeOf(const Site &site) {
  return site.location.empty() ? "" : ", at " + site.location;
}

/// HIP's threads and blocks have coordinates.
std::string coordinates(uint32_t number, const uint32_t (&extents)[3]) {
  if (extents[1] <= 1 && extents[2] <= 1)
    return concat(number);
  const uint32_t width = std::max(extents[0], 1U);
  const uint32_t height = std::max(extents[1], 1U);
  return concat('(', number % width, ", ", number / width % height, ", ", number / width / height,
                ')');
}

std::string describeThread(const FailedLaunch &launch) {
  const checks::Fault &fault = launch.fault;
  const std::string thread = concat("thread ", coordinates(fault.thread, launch.request.threads),
                                    launch.directive != nullptr ? " of team " : " of block ",
                                    coordinates(fault.team, launch.request.teams));
  std::string counters;
  std::istringstream names{std::string(launch.image.text(fault.loop))};
  std::string name;
  for (size_t level = 0; level < checks::maxCounters && std::getline(names, name); ++level)
    counters +=
        concat(level == 0 ? "" : ", ", name, name.empty() ? "" : " = ", fault.counters[level]);
  return counters.empty() ? thread : concat("iteration ", counters, " (", thread, ')');
}

std::string describeAccess(const checks::Fault &fault, const Site &site) {
  const bool isInRegionItself = site.function.starts_with("the target region");
  return concat(fault.bytes, fault.bytes == 1 ? " byte" : " bytes",
                site.variable.empty() ? "" : concat(" through '", site.variable, '\''),
                isInRegionItself || site.function == site.kernel ? "" : ", in " + site.function);
}

/// The mapping's name, or words that stand for it.
std::string nameOf(const Record &record) { return record.name.empty() ? "a mapping" : record.name; }

void warnOnce(const Record &record, const Site &site, const std::string &what,
              const std::string &details) {
  static auto *const given = new std::set<std::string>;
  // Any of a kernel's accesses to the mapping may be the one that was noted.
  if (given->insert(what + site.kernel + record.made.directive).second)
    report(concat("warning: ", what, placeOf(site), line("region", site.kernel),
                  line("memory", describe(record)), details));
}

} // namespace

std::string describe(const Record &record) {
  const std::string range = concat(record.size(), " bytes at ",
                                   hexadecimal(record.host != 0 ? record.host : record.begin));
  const auto named = [&](std::string_view otherwise) {
    return concat(record.name.empty() ? otherwise : record.name, " (", range, ')');
  };
  const auto history = [&](const char *made, const char *ended) {
    const std::string start = record.made.describe();
    return concat(start.empty() ? "" : concat(", ", made, start),
                  record.isFreed ? concat(", ", ended, record.ended.describe()) : "");
  };
  switch (record.kind) {
  case Record::Kind::Mapping:
    return named("a mapping") + history("mapped", "unmapped");
  case Record::Kind::Allocation:
    return named("an allocation") + history("allocated", "freed");
  case Record::Kind::Firstprivate:
    return named("a region's firstprivate data") + history("copied", "gone since the region");
  case Record::Kind::Variable:
    return "the device's variable " + named("");
  case Record::Kind::OtherGlobals:
    break;
  }
  return named("the device's own variables");
}

void stopForFault(const FailedLaunch &launch) {
  const checks::Fault &fault = launch.fault;
  const Site site = launch.image.site(fault.site, launch.kernel);
  const std::string region =
      line(launch.directive != nullptr ? "region" : "kernel",
           concat(site.kernel,
                  launch.directive != nullptr ? describeLocation(launch.directive->location) : "",
                  ", on device ", launch.device.number, " (", launch.device.info.name, ')'));
  if (fault.kind == checks::FaultKind::FreedTwice)
    stop(concat("a kernel frees memory that is not allocated", region,
                line("memory", hexadecimal(fault.address)),
                line("fix", "free only what a kernel has allocated, and only once")));
  const Diagnosis diagnosis = diagnose(launch, site);
  stop(concat("a kernel ", verbFor(fault.access), ' ', diagnosis.what, placeOf(site),
              line("access", describeAccess(fault, site)), region,
              line("by", describeThread(launch)), line("memory", diagnosis.memory),
              line("fix", diagnosis.remedy),
              line("note", fault.kind == checks::FaultKind::Unwritten
                               ? concat("if the value does not matter, set ", settings::checks.name,
                                        "=addresses")
                               : ""),
              line("note", site.location.empty() ? "compile with -g to get lines and names" : "")));
}

void stopForCopy(const Record &record, Address begin, uint64_t size, checks::Access access) {
  const Diagnosis diagnosis = diagnoseAt(record, begin, size);
  const std::string place = Event::here().describe();
  stop(
      concat("a copy ", verbFor(access), ' ', diagnosis.what, place.empty() ? "" : ",", place,
             line("access", concat(size, " bytes")), line("memory", diagnosis.memory),
             line("fix", record.isFreed ? diagnosis.remedy : "check the copy's size and offsets")));
}

void warnOfStaleRead(const Record &record, const Site &site) {
  if (!record.isExposed)
    warnOnce(record, site,
             concat("a kernel reads ", nameOf(record),
                    ", whose host copy changed after the last transfer"),
             line("fix", "if the kernel needs the new values, send them first with `target update "
                         "to` or map(always, to: ...)"));
}

void warnIfDropped(Record &record, const std::string &fate) {
  const std::optional<Site> site = std::exchange(record.unreadWrite, std::nullopt);
  if (site && !record.isExposed)
    warnOnce(record, *site,
             concat("a kernel's last writes to ", nameOf(record), " are never copied back or read"),
             line("lost", fate) +
                 line("fix", "if the host needs them, map it `from` or `tofrom` where the mapping "
                             "ends, or add `target update from`"));
}

} // namespace ompspirv::sanitizer

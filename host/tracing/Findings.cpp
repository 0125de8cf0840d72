// The lines under the table. A user should be able to act on each, so they are few: a kind of waste
// is told only if it takes much of the time, and then with its worst places.
#include "common/Error.h"
#include "host/tracing/Summary.h"

#include <functional>
#include <iomanip>
#include <ranges>

namespace ompspirv::profile {
namespace {

constexpr double leastShare = 0.05;
constexpr double leastShareOfPlace = 0.02;
constexpr uint64_t leastNanoseconds = 1'000'000;
constexpr size_t mostPlaces = 4;
constexpr size_t mostNames = 3;

/// Finding a place's line can be slow, so only those that are shown are put into words.
using Culprits = std::multimap<uint64_t, std::function<std::string()>, std::greater<>>;

std::string describeCopies(const RepeatedCopies &copies, bool toDevice) {
  std::multimap<uint64_t, std::string, std::greater<>> largestFirst;
  for (const auto &[name, bytes] : copies.bytesByName)
    largestFirst.emplace(bytes, name);
  std::string names;
  for (const auto &[bytes, name] : largestFirst | std::views::take(mostNames))
    names += (names.empty() ? " of " : ", ") + name;
  if (largestFirst.size() > mostNames)
    names += concat(" and ", largestFirst.size() - mostNames, " more");
  return concat(copies.count, copies.count == 1 ? " copy" : " copies",
                toDevice ? " to the device" : " to the host", names, ", ", std::fixed,
                std::setprecision(1), static_cast<double>(copies.bytes) / 1e6, " MB in all");
}

/// The compiler may have made several calls of one, as in a loop that it has unrolled. Only the
/// costliest are looked up.
auto mergeByLine(const std::map<std::pair<Place, bool>, RepeatedCopies> &copies,
                 uint64_t allNanoseconds) {
  constexpr uint64_t mostLookUps = 200;
  std::map<std::pair<Place, bool>, RepeatedCopies> merged;
  for (const auto &[key, some] : copies) {
    const bool matters = some.nanoseconds >= allNanoseconds / mostLookUps;
    RepeatedCopies &sum = merged[{matters ? Place{key.first.describe()} : key.first, key.second}];
    sum.count += some.count;
    sum.nanoseconds += some.nanoseconds;
    sum.bytes += some.bytes;
    for (const auto &[name, bytes] : some.bytesByName)
      sum.bytesByName[name] += bytes;
  }
  return merged;
}

void addFinding(std::vector<std::string> &findings, const char *what, const Culprits &culprits,
                uint64_t allNanoseconds) {
  const auto shareOf = [&](uint64_t nanoseconds) {
    return static_cast<double>(nanoseconds) / static_cast<double>(allNanoseconds);
  };
  const auto percent = [&](uint64_t nanoseconds, int width) {
    return concat(std::fixed, std::setprecision(0), std::setw(width), 100 * shareOf(nanoseconds),
                  '%');
  };
  uint64_t rest = 0;
  for (const auto &[nanoseconds, describe] : culprits)
    rest += nanoseconds;
  if (rest < leastNanoseconds || shareOf(rest) < leastShare)
    return;
  std::string text = concat(percent(rest, 0), " of that time goes to ", what);
  size_t shown = 0;
  for (const auto &[nanoseconds, describe] : culprits | std::views::take(mostPlaces)) {
    if (shown != 0 && shareOf(nanoseconds) < leastShareOfPlace)
      break;
    text += concat('\n', percent(nanoseconds, 5), "  ", describe());
    rest -= nanoseconds;
    ++shown;
  }
  if (shareOf(rest) >= leastShareOfPlace)
    text += concat('\n', percent(rest, 5), "  ", culprits.size() - shown, " more");
  findings.push_back(std::move(text));
}

} // namespace

std::vector<std::string> Summary::findings() const {
  uint64_t all = 0;
  Culprits sparse;
  Culprits slowPlans;
  for (const auto &[key, row] : rows) {
    all += row.nanoseconds;
    if (!row.kernel)
      continue;
    const KernelSummary &kernel = *row.kernel;
    const auto saying = [&kernel](const std::string &words) {
      return [&] { return concat(kernel.place.describe(), ": ", words); };
    };
    if (kernel.sparseNanoseconds != 0)
      sparse.emplace(kernel.sparseNanoseconds, saying(kernel.whySparse));
    if (!kernel.missedPlan.empty())
      slowPlans.emplace(row.nanoseconds, saying(kernel.missedPlan));
  }
  Culprits copies;
  const auto byLine = mergeByLine(repeatedCopies, all);
  for (const auto &entry : byLine)
    copies.emplace(entry.second.nanoseconds, [&entry] {
      return concat(entry.first.first.describe(), ": ",
                    describeCopies(entry.second, entry.first.second));
    });

  std::vector<std::string> findings;
  addFinding(findings, "copies of data that has not changed since its last copy", copies, all);
  addFinding(findings, "launches that fill little of the device", sparse, all);
  addFinding(findings, "kernels that missed a faster plan", slowPlans, all);
  return findings;
}

} // namespace ompspirv::profile

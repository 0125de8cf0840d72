#include "host/tracing/Report.h"
#include "host/tracing/Summary.h"

#include <iomanip>

namespace ompspirv::profile {
namespace {

/// Longer names push their plan to the right.
constexpr size_t widestAligned = 40;

using Cells = std::vector<std::string>;

std::string decimal(double value) { return concat(std::fixed, std::setprecision(3), value); }

std::string range(const Extremes &numbers) {
  return numbers.least == numbers.most ? concat(numbers.most)
                                       : concat(numbers.least, '-', numbers.most);
}

std::string ifTold(int32_t number) { return number < 0 ? "" : concat(number); }

Cells cellsOf(int device, const std::string &name, const Row &row) {
  const auto total = static_cast<double>(row.nanoseconds);
  Cells cells{concat(device),
              concat(row.calls),
              decimal(total / 1e6),
              decimal(total / 1e3 / static_cast<double>(row.calls)),
              decimal(static_cast<double>(row.length.least) / 1e3),
              decimal(static_cast<double>(row.length.most) / 1e3)};
  if (const auto &kernel = row.kernel)
    cells.insert(cells.end(),
                 {"-", range(kernel->teams), range(kernel->threads), ifTold(kernel->registers),
                  ifTold(kernel->spillBytes), name, kernel->plan});
  else
    cells.insert(cells.end(),
                 {decimal(static_cast<double>(row.bytes) / 1e6), "", "", "", "", name, ""});
  return cells;
}

} // namespace

std::string Summary::table() const {
  if (rows.empty())
    return "time on the devices: none";
  std::multimap<uint64_t, Cells, std::greater<>> longestFirst;
  for (const auto &[key, row] : rows)
    longestFirst.emplace(row.nanoseconds, cellsOf(key.first, shortenKernel(key.second), row));
  std::vector<Cells> lines{{"device", "calls", "total ms", "mean us", "min us", "max us", "MB",
                            "teams", "threads", "registers", "spills", "name", "plan"}};
  if (std::ranges::all_of(longestFirst, [](const auto &row) { return row.second.back().empty(); }))
    lines.front().back().clear();
  for (auto &[nanoseconds, cells] : longestFirst)
    lines.push_back(std::move(cells));

  // A column that no row fills keeps the width 0, and is left out.
  const size_t nameColumn = lines.front().size() - 2;
  std::vector<size_t> widths(nameColumn + 1);
  for (const Cells &cells : std::span(lines).subspan(1))
    for (size_t column = 0; column < widths.size(); ++column)
      if (const size_t size = cells[column].size(); size != 0)
        widths[column] =
            std::max({widths[column], std::min(size, widestAligned), lines.front()[column].size()});

  std::ostringstream text;
  text << "time on the devices";
  for (const Cells &cells : lines) {
    text << '\n' << std::right;
    for (size_t column = 0; column < nameColumn; ++column)
      if (widths[column] != 0)
        text << "  " << std::setw(static_cast<int>(widths[column]))
             << (cells[column].empty() ? "-" : cells[column]);
    text << "  " << std::left
         << std::setw(cells.back().empty() ? 0 : static_cast<int>(widths.back()))
         << cells[nameColumn] << (cells.back().empty() ? "" : "  ") << cells.back();
  }
  return text.str();
}

} // namespace ompspirv::profile

#include "backends/cuda/FixParameters.h"

#include <algorithm>
#include <regex>
#include <sstream>

namespace ompspirv::cuda {
namespace {

/// Takes a line such as `ld.param.s16 %r3, [name_param_2+4];`, and gives `mov.b32 %r3, 7;`.
std::string withConstant(const std::string &line, std::string_view entryPoint,
                         std::span<const FixedParameter> fixed) {
  static const std::regex load(R"(\s*ld\.param(?:::entry)?\.([bsu])(8|16|32|64)\s+(%r([sd]?)\d+), )"
                               R"(\[(\w+)_param_(\d+)(?:\+([0-7]))?\];)");
  std::smatch part;
  if (!std::regex_match(line, part, load) || part.str(5) != entryPoint)
    return line;
  const auto parameter = std::ranges::find(fixed, std::stoul(part[6]), &FixedParameter::index);
  if (parameter == fixed.end())
    return line;
  const unsigned unusedBits = 64 - std::stoul(part[2]);
  const unsigned registerBits = part[4] == "s" ? 16 : part[4] == "d" ? 64 : 32;
  uint64_t value = parameter->value >> (part[7].matched ? 8 * std::stoul(part[7]) : 0);
  value <<= unusedBits;
  value = part[1] == "s" ? static_cast<int64_t>(value) >> unusedBits : value >> unusedBits;
  return concat("\tmov.b", registerBits, ' ', part.str(3), ", ",
                value & UINT64_MAX >> (64 - registerBits), "U;");
}

} // namespace

std::string fixParameters(const std::string &ptx, std::string_view entryPoint,
                          std::span<const FixedParameter> fixed) {
  std::string result;
  std::istringstream lines(ptx);
  for (std::string line; std::getline(lines, line);)
    result += withConstant(line, entryPoint, fixed) + '\n';
  return result;
}

} // namespace ompspirv::cuda

#include "host/tracing/Report.h"

#include "common/FortranNames.h"
#include "host/tracing/Profile.h"

#include <cstdio>
#include <cstdlib>
#include <cxxabi.h>
#include <memory>

namespace ompspirv {
namespace {

/// Field `index` of a text of the form `;first;second;...`.
std::string_view field(std::string_view text, int index) {
  for (int skipped = 0; skipped <= index; ++skipped) {
    const size_t separator = text.find(';');
    if (separator == std::string_view::npos)
      return {};
    text.remove_prefix(separator + 1);
  }
  return text.substr(0, text.find(';'));
}

} // namespace

void report(std::string_view text) {
  const std::string line = concat("omp-spirv: ", text, '\n');
  (void)std::fwrite(line.data(), 1, line.size(), stderr);
}

void stop(std::string_view text) {
  (void)std::fflush(stdout);
  report(concat("error: ", text));
  profile::finish();
  std::abort();
}

std::string describeLocation(const Ident *location) {
  if (location == nullptr || location->text == nullptr)
    return {};
  const std::string_view text = location->text;
  if (field(text, 0).empty() || field(text, 0) == "unknown")
    return {};
  return concat(" at ", field(text, 0), ':', field(text, 2), ':', field(text, 3));
}

std::string describeLine(const Ident *location) {
  if (describeLocation(location).empty())
    return {};
  const std::string_view file = field(location->text, 0);
  return concat(file.substr(file.rfind('/') + 1), ':', field(location->text, 2));
}

std::string describeName(const char *name, std::string_view fallback) {
  if (name == nullptr)
    return std::string(fallback);
  // A declare-target variable has its symbol for a name.
  const std::string_view expression = *name == ';' ? field(name, 0) : name;
  if (expression.empty() || expression == "unknown")
    return std::string(fallback);
  return concat('\'', fortranName(expression).value_or(std::string(expression)), '\'');
}

std::string describeStorage(const char *name, Address begin, uint64_t size) {
  const std::string range = concat(size, " bytes at ", hexadecimal(begin));
  const std::string expression = describeName(name, "");
  return expression.empty() ? range : concat(expression, " (", range, ')');
}

static std::string demangle(const std::string &symbol) {
  if (!symbol.starts_with("_Z"))
    return symbol;
  const std::unique_ptr<char, void (*)(void *)> demangled(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return demangled ? demangled.get() : symbol;
}

std::string describeKernel(std::string_view name) {
  // __omp_offloading_<file system>_<file>_<function>_l<line>
  constexpr std::string_view prefix = "__omp_offloading_";
  const size_t line = name.rfind("_l");
  const size_t start = name.find('_', name.find('_', prefix.size()) + 1) + 1;
  if (!name.starts_with(prefix) || line == std::string_view::npos || start <= prefix.size() ||
      start > line)
    return demangle(std::string(name.substr(0, name.find(".intern.")))); // A kernel of HIP's.
  const std::string function(name.substr(start, line - start));
  return concat(fortranProcedureName(function).value_or(demangle(function)), ':',
                name.substr(line + 2));
}

std::string shortenKernel(std::string description) {
  constexpr size_t longest = 32;
  if (description.size() <= longest)
    return description;
  if (description.starts_with("void "))
    description.erase(0, description.find(' ') + 1);
  std::string kept;
  int depth = 0;
  for (size_t at = 0; at < description.size(); ++at) {
    if (description[at] == ')' && depth != 0)
      --depth;
    else if (description[at] == '(' && !description.substr(at).starts_with("(anonymous "))
      ++depth;
    else if (depth == 0)
      kept += description[at];
  }
  return kept;
}

std::string hexadecimal(Address address) { return concat("0x", std::hex, address); }

} // namespace ompspirv

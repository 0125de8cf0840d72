#include "common/FortranNames.h"

namespace ompspirv {
namespace {

constexpr std::string_view nameLetters = "abcdefghijklmnopqrstuvwxyz0123456789_";

} // namespace

std::optional<std::string> fortranName(std::string_view symbol) {
  if (symbol == "_QQmain")
    return "main";
  if (!symbol.starts_with("_Q"))
    return std::nullopt;
  // Each scope is a capital and a name: module, submodule, host, block, procedure or entity.
  std::string name;
  for (symbol.remove_prefix(2); !symbol.empty();) {
    const char kind = symbol.front();
    if (std::string_view("MSFBPEC").find(kind) == std::string_view::npos)
      return std::nullopt;
    const std::string_view part = symbol.substr(1, symbol.find_first_not_of(nameLetters, 1) - 1);
    symbol.remove_prefix(1 + part.size());
    if (kind != 'B' && !part.empty())
      name.append(name.empty() ? "" : "::").append(part);
  }
  return name.empty() ? std::nullopt : std::optional(name);
}

std::optional<std::string> fortranProcedureName(std::string_view symbol) {
  if (symbol.ends_with('_') && !symbol.starts_with('_') &&
      symbol.find_first_not_of(nameLetters) == std::string_view::npos)
    return std::string(symbol.substr(0, symbol.size() - 1));
  return fortranName(symbol);
}

} // namespace ompspirv

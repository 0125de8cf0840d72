#include "common/Settings.h"

#include "common/Error.h"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdlib>

namespace ompspirv {

std::optional<std::string> Setting::text() const {
  const char *value = std::getenv(name);
  if (value == nullptr || *value == 0)
    return std::nullopt;
  return value;
}

std::optional<std::string> Setting::choice() const {
  const std::optional<std::string> given = text();
  if (!given)
    return std::nullopt;
  std::string word = *given;
  std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
  if (word.find('|') == std::string::npos &&
      concat('|', values, '|').find(concat('|', word, '|')) != std::string::npos)
    return word;
  std::string known;
  for (const char letter : values)
    known += letter == '|' ? std::string(", ") : std::string(1, letter);
  throw Error(name, " has the unknown value '", *given, "'; the known ones are ", known);
}

std::optional<int64_t> Setting::number() const {
  const std::optional<std::string> given = text();
  if (!given)
    return std::nullopt;
  const bool isSize = values == "BYTES";
  char *end = nullptr;
  errno = 0;
  int64_t value = std::strtoll(given->c_str(), &end, given->starts_with("0x") ? 16 : 10);
  bool valid = errno == 0 && end != given->c_str() && (!isSize || value >= 0);
  if (const size_t unit = std::string_view("KMG").find(static_cast<char>(std::toupper(*end)));
      isSize && unit != std::string_view::npos) {
    valid = valid && !__builtin_mul_overflow(value, int64_t{1} << (10 * (unit + 1)), &value);
    ++end;
  }
  if (!valid || *end != 0)
    throw Error(name, " has the value '", *given, "', which is not ",
                isSize ? "a size such as 4096, 64K, 8M or 1G" : "a whole number");
  return value;
}

} // namespace ompspirv

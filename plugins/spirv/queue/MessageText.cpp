#include "queue/MessageText.h"

#include "core/Arithmetic.h"
#include "queue/FortranOutput.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <cwchar>
#include <optional>
#include <string_view>

namespace ompspirv {
namespace {

/// Past the record's end, numbers are 0 and texts empty.
class Items {
public:
  explicit Items(std::span<const char> bytes) : rest(bytes) {}

  uint64_t number() {
    uint64_t value = 0;
    if (rest.size() >= sizeof value)
      std::memcpy(&value, rest.data(), sizeof value);
    skip(sizeof value);
    return value;
  }

  std::string text() {
    std::string value(rest.begin(), std::ranges::find(rest, '\0'));
    skip(roundUp(value.size() + 1, sizeof(uint64_t)));
    return value;
  }

private:
  void skip(size_t size) { rest = rest.subspan(std::min(size, rest.size())); }

  std::span<const char> rest;
};

template <class Value>
std::string format(const std::string &specification, Value value) {
  char *text = nullptr;
  const int length = asprintf(&text, specification.c_str(), value);
  if (length < 0)
    return {};
  std::string result(text, length);
  std::free(text);
  return result;
}

/// The conversion up to its length modifier, with each `*` replaced by its value.
std::string flagsWidthAndPrecision(const Conversion &conversion, Items &items) {
  std::string text(conversion.begin, conversion.length);
  if (conversion.starWidth)
    text.replace(text.find('*'), 1, std::to_string(static_cast<int>(items.number())));
  if (conversion.starPrecision) {
    const int precision = static_cast<int>(items.number());
    text.resize(text.rfind('.'));
    if (precision >= 0)
      text += '.' + std::to_string(precision);
  }
  return text;
}

std::string formatConversion(const Conversion &conversion, Items &items) {
  const std::string start = flagsWidthAndPrecision(conversion, items);
  std::string asWritten(conversion.begin, conversion.end);
  if (!conversion.takesArgument())
    return conversion.letter == '%' ? "%" : asWritten;

  const char letter = conversion.letter;
  if (letter == 's')
    return format(start + 's', items.text().c_str());
  const uint64_t bits = items.number();
  const std::string_view length(conversion.length, conversion.end - 1);
  if (std::strchr("diouxXbB", letter) != nullptr) {
    if (length.empty() || length == "h" || length == "hh")
      return format(start + std::string(length) + letter, static_cast<unsigned>(bits));
    return format(start + "ll" + letter, static_cast<unsigned long long>(bits));
  }
  if (std::strchr("aAeEfFgG", letter) != nullptr)
    return format(start + letter, std::bit_cast<double>(bits));
  if (letter == 'c')
    return length == "l" ? format(start + "lc", static_cast<wint_t>(bits))
                         : format(start + 'c', static_cast<int>(bits));
  if (letter == 'p')
    return format(start + 'p', pointerTo(bits));
  // The device has stored the count for %n.
  return letter == 'n' ? "" : asWritten;
}

std::optional<MessageRecord> headerOf(std::span<const char> bytes) {
  MessageRecord header{};
  if (bytes.size() < sizeof header)
    return std::nullopt;
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.bytes < sizeof header || header.bytes > bytes.size())
    return std::nullopt;
  return header;
}

} // namespace

std::string formatRecord(std::span<const char> bytes) {
  const std::optional<MessageRecord> header = headerOf(bytes);
  if (!header)
    return "its message was overwritten";
  Items items(bytes.first(header->bytes).subspan(sizeof(MessageRecord)));
  const std::string pattern = items.text();
  std::string text;
  const char *rest = pattern.c_str();
  for (Conversion next = nextConversion(rest); next.begin != nullptr; next = nextConversion(rest)) {
    text.append(rest, next.begin).append(formatConversion(next, items));
    rest = next.end;
  }
  return text + rest;
}

void printRecords(std::span<const char> bytes, std::FILE *out, std::FILE *err) {
  FortranOutput fortran;
  while (!bytes.empty()) {
    const std::optional<MessageRecord> header = headerOf(bytes);
    if (!header) {
      std::fprintf(err,
                   "omp-spirv: a kernel overwrote the last %zu bytes of what it printed. Check "
                   "its pointers and indices\n",
                   bytes.size());
      break;
    }
    if (header->kind == MessageKind::Fortran) {
      fortran.add(bytes.first(header->bytes).subspan(sizeof(MessageRecord)));
    } else {
      const std::string text = formatRecord(bytes);
      std::fwrite(text.data(), 1, text.size(), header->kind == MessageKind::Stdout ? out : err);
    }
    bytes = bytes.subspan(header->bytes);
  }
  // What a kernel printed before it stopped must survive the abort that follows.
  std::fflush(out);
  fortran.stopIfAsked();
}

} // namespace ompspirv

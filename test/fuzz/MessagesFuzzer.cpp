// A kernel can overwrite its printf records with anything. The host must stay inside them, and
// hand the C library only formats that take the one argument that it passes.
#include "plugins/spirv/queue/MessageText.h"

#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <vector>

/// The linker sends the parser's calls of asprintf here.
extern "C" int __wrap_asprintf(char **text, const char *format, ...) {
  const std::string_view conversion(format);
  if (conversion.rfind('%') != 0 || conversion.find_first_of("*$n") != std::string_view::npos)
    std::abort();
  // A width of a billion is legal, and would only measure the C library.
  for (const char *at = format; *at != 0; ++at)
    if (std::strspn(at, "0123456789") > 4)
      return -1;
  va_list arguments;
  va_start(arguments, format);
  const int length = vasprintf(text, format, arguments);
  va_end(arguments);
  return length;
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  using namespace ompspirv;
  static std::FILE *const nowhere = std::fopen("/dev/null", "w");
  printRecords({data, size}, nowhere, nowhere);

  // The same bytes as the body of one well-formed record.
  const MessageRecord header{static_cast<uint32_t>(sizeof header + size), MessageKind::Stdout};
  const auto *start = reinterpret_cast<const char *>(&header);
  std::vector<char> record(start, start + sizeof header);
  record.insert(record.end(), data, data + size);
  formatRecord(record);
  return 0;
}

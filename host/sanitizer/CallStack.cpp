#include "host/sanitizer/CallStack.h"

#include "host/process/LoadedFile.h"
#include "host/sanitizer/Sanitizer.h"

#include <array>
#include <dlfcn.h>
#include <execinfo.h>

namespace ompspirv::sanitizer {

CallStack CallStack::here() {
  std::array<void *, 24> frames{};
  CallStack stack;
  stack.returns.assign(frames.begin(), frames.begin() + backtrace(frames.data(), frames.size()));
  return stack;
}

std::string CallStack::describe() const {
  using Symbolize = void (*)(void *, const char *, char *, size_t);
  const auto symbolize =
      reinterpret_cast<Symbolize>(dlsym(RTLD_DEFAULT, "__sanitizer_symbolize_pc"));
  const std::optional<LoadedFile> library = LoadedFile::holding(addressOf(&active));
  if (symbolize == nullptr || !library)
    return {};
  bool hasLeftInterceptor = false;
  for (void *frame : returns) {
    const bool isOurs = library->begin <= addressOf(frame) && addressOf(frame) < library->end;
    hasLeftInterceptor |= isOurs;
    if (isOurs || !hasLeftInterceptor)
      continue;
    // There is a text for each inlined call, and then an empty one.
    std::array<char, 4096> texts{};
    symbolize(frame, "%s:%l", texts.data(), texts.size() - 2);
    for (std::string_view text = texts.data(); !text.empty(); text = text.end() + 1) {
      if (text.ends_with(":0") || text.starts_with('<'))
        return {};
      if (text.find("/hip/include/hip/") == text.npos)
        return " at " + std::string(text);
    }
  }
  return {};
}

} // namespace ompspirv::sanitizer

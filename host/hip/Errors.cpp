#include "host/hip/Errors.h"

#include "host/tracing/Report.h"

#include <utility>

namespace ompspirv::hip {
namespace {

thread_local hipError_t lastError = hipSuccess;
thread_local size_t lastTextHash = 0;

} // namespace

hipError_t noteFailure(hipError_t usual) noexcept {
  try {
    throw;
  } catch (const Refusal &refusal) {
    return lastError = refusal.code;
  } catch (const std::bad_alloc &) {
    return lastError = hipErrorOutOfMemory;
  } catch (const std::exception &error) {
    const std::string_view text = error.what();
    // A program that checks nothing may fail in the same way on each round of a long loop.
    const size_t hash = std::hash<std::string_view>()(text);
    if (std::exchange(lastTextHash, hash) != hash)
      report(text);
    return lastError = text.find(": assertion `") != text.npos ? hipErrorAssert : usual;
  }
}

} // namespace ompspirv::hip

hipError_t hipGetLastError() { return std::exchange(ompspirv::hip::lastError, hipSuccess); }

hipError_t hipPeekAtLastError() { return ompspirv::hip::lastError; }

const char *hipGetErrorName(hipError_t error) {
  switch (error) {
#define OMP_SPIRV_NAME(name, number, text)                                                         \
  case name:                                                                                       \
    return #name;
    __HIP_ERRORS(OMP_SPIRV_NAME)
  }
  return "hipErrorUnknown";
}

const char *hipGetErrorString(hipError_t error) {
  switch (error) {
#define OMP_SPIRV_TEXT(name, number, text)                                                         \
  case name:                                                                                       \
    return text;
    __HIP_ERRORS(OMP_SPIRV_TEXT)
  }
  return "unknown error";
}

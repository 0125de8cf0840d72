// What the mocks of CUDA and HIP share. They do work only when a stream or an event is waited for,
// check handles and ranges of memory, and make any call fail on request. ModuleApi.cpp defines the
// functions that behave alike, and each mock the rest.
#pragma once

#include "Controls.h"
#include "backends/module_api/Api.h"

#include <deque>
#include <mutex>

namespace ompspirv::module_api {

#ifdef OMP_SPIRV_MOCK_HIP
#define VENDORS_CHOICE(cuda, hip) hip
#else
#define VENDORS_CHOICE(cuda, hip) cuda
#endif

#define DECLARE(name, cuda, suffix, hip, ...)                                                      \
  [[gnu::visibility("default")]] Result name(__VA_ARGS__) asm(VENDORS_CHOICE(#cuda suffix, #hip));
OMP_SPIRV_MODULE_FUNCTIONS(DECLARE)
#undef DECLARE

using mock::require;

inline constexpr Result invalidValue = 1;
inline constexpr Result invalidHandle = 400;
inline constexpr Result notFound = 500;

struct OpaqueStream {
  DeviceHandle card;
  std::deque<std::function<void()>> work;
};

enum class Memory : uint8_t { Device, Host, NonCoherentHost, Registered };

// Each mock defines these two.
/// The calling thread's. It ends the process if there is none.
DeviceHandle currentCard();
void checkEventFlags(unsigned flags);

/// Logs the call under the vendor's name, and gives the code with which it must fail, if any.
std::optional<Result> enter(std::string_view function);
std::mutex &driverMutex();

#define ENTER()                                                                                    \
  if (const std::optional<Result> code = enter(__func__))                                          \
    return *code;                                                                                  \
  const std::scoped_lock lock(driverMutex())
#define ENTER_CONTEXT()                                                                            \
  ENTER();                                                                                         \
  [[maybe_unused]] const DeviceHandle card = currentCard()

int cardCount();
ContextHandle primaryContext();
Result allocate(void **address, size_t bytes, Memory kind);
bool hasAllocated(Memory kind);
Result enqueueCopy(void *to, const void *from, size_t bytes, StreamHandle stream);
/// Checks what every driver asks of a launch, and gives its line for the log.
std::string describeLaunch(const LaunchParameters &launch, size_t argumentCount);
void noteLoaded(ModuleHandle module);
void noteUnloaded(ModuleHandle module);

} // namespace ompspirv::module_api

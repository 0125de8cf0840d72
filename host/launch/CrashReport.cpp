#include "host/launch/CrashReport.h"

#include "host/launch/FaultNote.h"
#include "host/tracing/Report.h"

#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <thread>
#include <unistd.h>

namespace ompspirv {
namespace {

struct NamedKernel {
  OffloadDevice *device;
  std::string name;
  std::function<std::string()> note;
};

std::mutex namesMutex;
/// Never destroyed, since exit handlers launch kernels too.
std::unordered_map<tgt_rtl_kernel *, NamedKernel> &namedKernels() {
  static auto &kernels = *new std::unordered_map<tgt_rtl_kernel *, NamedKernel>;
  return kernels;
}

/// A launch takes its kernel's place here if that is free. A report borrows the launch from it.
std::atomic<const RunningRegion *> &placeOf(const tgt_rtl_kernel *kernel) {
  constexpr size_t places = 509;
  static std::array<std::atomic<const RunningRegion *>, places> running;
  return running[addressOf(kernel) % places];
}

/// The thread that launched the kernel may hold the lock of `stderr`.
void writeError(std::string_view text) {
  std::ignore = write(STDERR_FILENO, text.data(), text.size());
}

std::string describeRunningRegion(OffloadDevice &device, tgt_rtl_kernel *kernel, bool isNearNull) {
  std::atomic<const RunningRegion *> &place = placeOf(kernel);
  // Any value that is neither null nor a launch keeps the place taken.
  const auto *borrowed = reinterpret_cast<const RunningRegion *>(&place);
  const RunningRegion *region = place.exchange(borrowed);
  const std::string note = region != nullptr && region->kernel == kernel
                               ? describePointersOfCrash(device, region->items, isNearNull)
                               : "";
  place = region;
  return note;
}

} // namespace

void reportCrash(const tgt_rtl_crash *crash) {
  const std::scoped_lock lock(namesMutex);
  const auto found = namedKernels().find(crash->kernel);
  const NamedKernel *kernel = found != namedKernels().end() ? &found->second : nullptr;

  // The kernel may have damaged the heap, so the first line does without it.
  std::array<char, 64> cause{};
  (void)std::snprintf(cause.data(), cause.size(),
                      crash->has_address != 0 ? ": %s at address 0x%" PRIx64 : ": %s",
                      crash->signal == SIGFPE   ? "integer division by zero, or one that overflows"
                      : crash->signal == SIGBUS ? "bus error"
                                                : "segmentation fault",
                      crash->address);
  writeError("omp-spirv: error: ");
  writeError(kernel != nullptr ? std::string_view(kernel->name)
                               : "a constructor or destructor of the device's globals");
  writeError(cause.data());
  if (kernel != nullptr && crash->signal != SIGFPE) {
    constexpr uint64_t nearNull = 1 << 20;
    writeError(kernel->note
                   ? kernel->note()
                   : describeRunningRegion(*kernel->device, crash->kernel,
                                           crash->has_address != 0 && crash->address < nearNull));
  }
  writeError(
      "\nomp-spirv: note: to find the line, compile with -g -O0 and run the program in gdb\n");
}

void nameForCrashes(OffloadDevice &device, tgt_rtl_kernel *kernel, std::string_view name,
                    std::function<std::string()> note) {
  const std::scoped_lock lock(namesMutex);
  namedKernels()[kernel] = {&device, std::string(name), std::move(note)};
}

RunningRegion::RunningRegion(tgt_rtl_kernel *kernel, std::span<const Item> items)
    : kernel(kernel), items(items) {
  const RunningRegion *none = nullptr;
  isListed = placeOf(kernel).compare_exchange_strong(none, this);
}

RunningRegion::~RunningRegion() {
  for (const RunningRegion *self = this;
       isListed && !placeOf(kernel).compare_exchange_strong(self, nullptr); self = this)
    std::this_thread::yield();
}

} // namespace ompspirv

#include "kernels/CrashWatch.h"

#include "os/CrashSignals.h"

#include <gnu/libc-version.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <mutex>

namespace ompspirv {
namespace {

/// A signal handler reads the list, so entries are added at its front and never freed.
struct WatchedCode {
  AddressRange range;
  std::atomic<tgt_rtl_kernel *> kernel;
  WatchedCode *next;
};

std::atomic<WatchedCode *> watchedCode;
std::atomic<void (*)(const tgt_rtl_crash *)> crashReporter;
AddressRange cLibrary;

tgt_rtl_kernel *kernelAt(uintptr_t address) {
  for (const WatchedCode *code = watchedCode; code != nullptr; code = code->next)
    if (tgt_rtl_kernel *kernel = code->kernel; kernel != nullptr && code->range.contains(address))
      return kernel;
  return nullptr;
}

/// Drivers turn loops into calls of `memcpy` and `memset`, which have no frame of their own.
tgt_rtl_kernel *runningKernel(const mcontext_t &machine) {
#ifdef __x86_64__
  const uintptr_t instruction = machine.gregs[REG_RIP];
  if (!cLibrary.contains(instruction))
    return kernelAt(instruction);
  uintptr_t caller = 0;
  const iovec to{&caller, sizeof caller};
  const iovec top{reinterpret_cast<void *>(machine.gregs[REG_RSP]), sizeof caller};
  process_vm_readv(getpid(), &to, 1, &top, 1, 0);
  return kernelAt(caller);
#elif defined(__aarch64__)
  constexpr size_t linkRegister = 30;
  return kernelAt(cLibrary.contains(machine.pc) ? machine.regs[linkRegister] : machine.pc);
#else
  return nullptr;
#endif
}

void reportIfInKernel(const siginfo_t &info, const ucontext_t &context) {
  tgt_rtl_kernel *kernel = runningKernel(context.uc_mcontext);
  if (kernel == nullptr)
    return;
  static std::atomic<bool> hasBegun;
  static std::atomic<bool> hasEnded;
  if (!hasBegun.exchange(true)) {
    // The processor gives no address for one that no memory could have.
    const bool hasAddress = info.si_signo != SIGFPE && info.si_code != SI_KERNEL;
    const tgt_rtl_crash crash{kernel, info.si_signo, hasAddress ? 1 : 0,
                              reinterpret_cast<uintptr_t>(info.si_addr)};
    crashReporter.load()(&crash);
    hasEnded = true;
  }
  // The kernel's other threads often crash too, and would end the process in mid-report.
  constexpr int mostMilliseconds = 5000;
  for (int waited = 0; !hasEnded && waited < mostMilliseconds; ++waited)
    usleep(1000);
}

} // namespace

void CrashWatch::reportTo(void (*report)(const tgt_rtl_crash *)) { crashReporter = report; }

CrashWatch::CrashWatch(tgt_rtl_kernel *kernel, std::span<const AddressRange> code)
    : kernel(kernel) {
  if (code.empty() || crashReporter == nullptr)
    return;
  static std::once_flag found;
  std::call_once(found, [] { cLibrary = codeOfLibraryAt(gnu_get_libc_version()); });
  for (const AddressRange &range : code) {
    auto *entry = new WatchedCode{range, kernel, watchedCode};
    while (!watchedCode.compare_exchange_weak(entry->next, entry)) {
    }
  }
  observeCrashes(reportIfInKernel);
}

CrashWatch::~CrashWatch() {
  for (WatchedCode *code = watchedCode; code != nullptr; code = code->next)
    if (code->kernel == kernel)
      code->kernel = nullptr;
}

} // namespace ompspirv

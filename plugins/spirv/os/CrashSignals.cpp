#include "os/CrashSignals.h"

#include "common/Imports.h"
#include "os/DriverSignals.h"

#include <sched.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <mutex>
#include <set>

/// `sigaction` under a name that sanitizers do not intercept. They hide their own handlers.
extern "C" int plainSigaction(int, const struct sigaction *, struct sigaction *) asm("__sigaction");

namespace ompspirv {
namespace {

using FullHandler = void (*)(int, siginfo_t *, void *);

/// What the program takes to be a signal's handler.
struct Successor {
  int signal;
  std::atomic<FullHandler> handler = nullptr; ///< Null is SIG_DFL.
  int addedFlags = 0;
};

std::array<Successor, 3> successors{{{SIGSEGV}, {SIGBUS}, {SIGFPE}}};
std::atomic<CrashObserver> crashObserver;

Successor *successorFor(int number) {
  for (Successor &successor : successors)
    if (successor.signal == number)
      return &successor;
  return nullptr;
}

/// Handlers and forked children call `sigaction` too, so a mutex will not do.
class ActionLock {
public:
  ActionLock() {
    sigset_t all{};
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &mask);
    while (owner.exchange(getpid()) == getpid())
      sched_yield();
  }
  ~ActionLock() {
    owner = 0;
    pthread_sigmask(SIG_SETMASK, &mask, nullptr);
  }
  ActionLock(const ActionLock &) = delete;
  ActionLock &operator=(const ActionLock &) = delete;

private:
  static inline std::atomic<pid_t> owner = 0;
  sigset_t mask{};
};

void observeAndPassOn(int number, siginfo_t *info, void *context) {
  const bool wasSent = info->si_code <= 0;
  if (const int error = errno; !wasSent) {
    crashObserver.load()(*info, *static_cast<const ucontext_t *>(context));
    errno = error;
  }
  // The kernel too passes all three arguments to a handler that takes one.
  if (const FullHandler handler = successorFor(number)->handler)
    return handler(number, info, context);
  // The instruction runs again and ends the process, so that a core file shows it.
  const struct sigaction byDefault{};
  plainSigaction(number, &byDefault, nullptr);
  if (wasSent)
    (void)raise(number);
}

int installBefore(struct sigaction action, Successor &successor) {
  // An ignored signal must stay so across `exec`.
  if (action.sa_handler != SIG_IGN && action.sa_sigaction != observeAndPassOn) {
    successor.handler = action.sa_sigaction;
    successor.addedFlags = ~action.sa_flags & SA_SIGINFO;
    action.sa_sigaction = observeAndPassOn;
    action.sa_flags |= SA_SIGINFO;
  }
  return plainSigaction(successor.signal, &action, nullptr);
}

int chainedSigaction(int number, const struct sigaction *wanted, struct sigaction *present) {
  Successor *successor = successorFor(number);
  if (successor == nullptr)
    return sigaction(number, wanted, present);
  const ActionLock lock;
  struct sigaction old{};
  plainSigaction(number, nullptr, &old);
  // A handler that has replaced ours may pass signals on to it, which must not lead in a circle.
  if (old.sa_sigaction != observeAndPassOn)
    return sigaction(number, wanted, present);
  old.sa_sigaction = successor->handler;
  old.sa_flags &= ~successor->addedFlags;
  const int status = wanted != nullptr ? installBefore(*wanted, *successor) : 0;
  if (present != nullptr)
    *present = old;
  return status;
}

template <sighandler_t (*original)(int, sighandler_t), unsigned flags>
sighandler_t chainedSignal(int number, sighandler_t wanted) {
  if (successorFor(number) == nullptr || wanted == SIG_ERR)
    return original(number, wanted);
  struct sigaction action{};
  action.sa_handler = wanted;
  action.sa_flags = static_cast<int>(flags);
  struct sigaction old{};
  return chainedSigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

} // namespace

void observeCrashes(CrashObserver observer) {
  static std::mutex mutex;
  // Never destroyed, since exit handlers build kernels too.
  static auto &redirected = *new std::set<const void *>;
  const std::scoped_lock once(mutex);
  for (const dl_phdr_info &library : loadedLibraries())
    if (redirected.insert(library.dlpi_phdr).second && !holds(library, &successors) &&
        !DriverSignals::restrains(library))
      redirectImports(library,
                      {{"sigaction", chainedSigaction},
                       {"signal", chainedSignal<signal, SA_RESTART>},
                       // What `signal` means in strict ISO C.
                       {"__sysv_signal", chainedSignal<sysv_signal, SA_RESETHAND | SA_NODEFER>}},
                      "A kernel that crashes may not be named");
  if (crashObserver.exchange(observer) != nullptr)
    return;
  const ActionLock lock;
  for (Successor &successor : successors)
    if (struct sigaction present{}; plainSigaction(successor.signal, nullptr, &present) == 0)
      installBefore(present, successor);
}

} // namespace ompspirv

// Lets the plugin see a crash before the program's handler does, without the program noticing.
//
// A signal has one handler, so ours takes the place of the program's, with its flags and its mask,
// and passes each signal on. The program's calls of `sigaction` and `signal` are redirected, so
// that they go on setting and returning the handler that comes after ours. Code that installs a
// handler in some other way replaces ours, and is then left alone.
#pragma once

#include <signal.h>

namespace ompspirv {

using CrashObserver = void (*)(const siginfo_t &info, const ucontext_t &context);

/// From now on the observer runs first for each bad access and division by zero in the process. It
/// must be the same each time; a later call takes in the libraries that were loaded since.
void observeCrashes(CrashObserver observer);

} // namespace ompspirv

// Keeps the drivers alive for the program's static destructors and atexit handlers.
//
// Exit handlers run in the reverse order of their registration. A driver's compiler registers most
// of its own at its first build, after the program's, so it would be destroyed before a handler of
// the program that launches a new kernel. PoCL and Intel's CPU runtime both crash then.
#pragma once

namespace ompspirv {

/// The drivers' exit handlers will run as if they had been registered now.
void reserveTurnForDriverExit();

/// Call this before loading the drivers. The libraries that are loaded from now on count as theirs.
void markProgramLibraries();
/// Takes over the exit handlers that those libraries register from now on.
void collectDriverExitHandlers();

} // namespace ompspirv

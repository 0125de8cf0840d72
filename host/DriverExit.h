// Keeps the drivers alive for the program's static destructors and atexit handlers.
//
// Exit handlers run in the reverse order of their registration. A driver's compiler registers most
// of its own at its first build, after the program's, so it would be destroyed before a handler of
// the program that launches a new kernel. PoCL and Intel's CPU runtime both crash then.
#pragma once

#include <cstddef>

namespace ompspirv {

size_t countLoadedLibraries();

/// Whatever exit handlers the libraries past the first `count` register from now on will run as if
/// they had been registered now.
void backdateExitHandlers(size_t count);

} // namespace ompspirv

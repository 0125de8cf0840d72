// Living with a program that opens libraries or forks.
//
// A library's constructors and destructors run under the dynamic loader's lock, and may offload.
// Drivers need the same lock when they start or compile. So that two threads never wait for each
// other, whoever calls a driver for such work takes the loader's lock first, before any of ours.
#pragma once

#include "host/hooks/LoaderHooks.h"

#include <functional>

namespace ompspirv {

/// Opens the library that lies beside this one. The unit tests link a definition that gives null.
const LoaderHooks *loadLoaderHooks();

namespace loader {

/// Call it once, before the rest. Returns true if the program may fork, and
/// `callBeforeEachLibraryStarts` works.
bool inspectProgram();

bool mayOpenLibraries();

/// Takes no lock in a program that cannot open a library.
void withLock(const std::function<void()> &work);
/// libomp too needs the loader's lock when it starts, and takes its own first. This starts it
/// early, if that cannot meet another thread doing the same.
void startLibomp();

/// Null ends it.
void callBeforeEachLibraryStarts(void (*function)());

} // namespace loader
} // namespace ompspirv

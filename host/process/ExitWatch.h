// Tells `exit` from `dlclose`, each of which unregisters a module through the same handler.
#pragma once

#include "host/api/Abi.h"

namespace ompspirv {

/// Makes `isExiting` true before `exit` reaches the handler of this module, which is registered
/// already.
void watchForExit(const BinaryDescriptor *module);
/// For a module that was closed, so that opening it again and again leaks no handlers.
void stopWatchingForExit(const BinaryDescriptor *module);

bool isExiting();
/// True on threads that run on while another is in `exit`.
bool isLeftBehind();

} // namespace ompspirv

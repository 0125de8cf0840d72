#pragma once

#include "Plugin.h"

namespace ompspirv {

/// With -g, tells the runtime where each directive of the host's code stands.
void locateDirectives(Module &module);

} // namespace ompspirv

#pragma once

#include "host/api/Abi.h"

namespace ompspirv {

/// Whether the address is in the constants of the program or of a library that it has loaded.
bool isReadOnlyData(Address address);

} // namespace ompspirv

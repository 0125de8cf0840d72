// Changes what one loaded library calls, leaving the rest of the process alone. For drivers whose
// use of the C library would hang or crash the program.
#pragma once

#include <link.h>
#include <string_view>
#include <vector>

namespace ompspirv {

/// In the order in which they were loaded.
std::vector<dl_phdr_info> loadedLibraries();

/// From now on the library calls `replacement` in place of the function that it imports as `name`.
void redirectImport(const dl_phdr_info &library, std::string_view name, void *replacement);

} // namespace ompspirv

// Reads and changes what one loaded library calls, leaving the rest of the process alone. For
// drivers whose use of the C library would hang or crash the program.
#pragma once

#include <initializer_list>
#include <link.h>
#include <string_view>
#include <vector>

namespace ompspirv {

/// In the order in which they were loaded, which is also the order in which symbols are looked up.
std::vector<dl_phdr_info> loadedLibraries();

bool holds(const dl_phdr_info &library, const void *address);
bool importsAny(const dl_phdr_info &library, std::initializer_list<std::string_view> functions);

struct Redirection {
  template <class Function>
  Redirection(std::string_view name, Function *replacement)
      : name(name), replacement(reinterpret_cast<void *>(replacement)) {}

  std::string_view name;
  void *replacement;
};

/// From now on the library calls each replacement in place of the function of that name, if it
/// imports one. Returns how many entries of its tables were changed. If one cannot be, it warns,
/// and ends the warning with `consequence`.
size_t redirectImports(const dl_phdr_info &library, std::initializer_list<Redirection> redirections,
                       std::string_view consequence);

/// The same for the loaded library that `function` belongs to.
size_t redirectImportsOfOwner(const void *function, std::initializer_list<Redirection> redirections,
                              std::string_view consequence);

/// For a caller who knows that a library should have had something to redirect.
void warnNotRedirected(std::string_view library, std::string_view cause,
                       std::string_view consequence);

} // namespace ompspirv

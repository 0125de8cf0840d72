// Flang's symbols, as the Fortran program spells them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ompspirv {

/// `_QMmeshPrefine` gives `mesh::refine`. Nothing for a symbol that is not one of flang's.
std::optional<std::string> fortranName(std::string_view symbol);

/// The same, and also for an external procedure. Its symbol is its name and an underscore, as a
/// function of C's might be.
std::optional<std::string> fortranProcedureName(std::string_view symbol);

} // namespace ompspirv

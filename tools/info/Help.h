#pragma once

#include <ostream>

namespace ompspirv {

void printHelp(std::ostream &out);

/// The table in docs/settings.md.
void printSettingsAsMarkdown(std::ostream &out);

} // namespace ompspirv

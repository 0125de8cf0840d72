#pragma once

#include "backends/Backend.h"

namespace ompspirv::module_api {

/// What both translators turn into instructions that every card has.
SpirvSupport translatableSpirv();

/// Lists the cards of a driver that has started. One whose description throws is passed over.
Findings describeEach(int count, std::string_view label,
                      const std::function<FoundDevice(int ordinal)> &describe);

} // namespace ompspirv::module_api

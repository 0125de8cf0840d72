#include "backends/module_api/Devices.h"

#include "kernels/SpirvModule.h"

namespace ompspirv::module_api {

SpirvSupport translatableSpirv() {
  SpirvSupport support{spirvVersion(1, 4), baseFeatures()};
  support.features.insert({"GenericPointer", "Float16", "Float64", "Int64Atomics",
                           "AtomicFloat32AddEXT", "AtomicFloat64AddEXT",
                           "SPV_EXT_shader_atomic_float_add"});
  addSubGroupShuffles(support);
  return support;
}

Findings describeEach(int count, std::string_view label,
                      const std::function<FoundDevice(int ordinal)> &describe) {
  Findings findings;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    try {
      findings.devices.push_back(describe(ordinal));
    } catch (const Error &error) {
      findings.skipped.push_back(concat(label, " device ", ordinal, ": ", error.what()));
    }
  }
  return findings;
}

} // namespace ompspirv::module_api

// What only some devices have. A kernel that gains from such a feature gets variants with and
// without.
#pragma once

#include "support/Llvm.h"

namespace ompspirv {

/// Every GPU has the registers for a group this large. A kernel that needs more says so in its
/// SPIR-V.
inline constexpr uint32_t threadsThatAlwaysFit = 256;

/// A later one matters more, so that counting down goes from the best set to the worst.
enum class Feature : uint8_t {
  Halves,       ///< Arithmetic on `_Float16`.
  FloatAtomics, ///< SPV_EXT_shader_atomic_float_add.
  SubGroups,    ///< Shuffles among lanes that may have branched apart.
  Clock,        ///< The cycle counter of Intel's GPUs.
  /// `warpsFeature`. It changes the plan, so such a variant is a unit of its own.
  Warps,
};

struct Features {
  constexpr Features(std::initializer_list<Feature> list = {}) {
    for (const Feature feature : list)
      add(feature);
  }

  constexpr void add(Feature feature) { bits |= 1U << static_cast<unsigned>(feature); }
  [[nodiscard]] bool has(Feature feature) const { return (bits & Features{feature}.bits) != 0; }

  unsigned bits = 0;
};

} // namespace ompspirv

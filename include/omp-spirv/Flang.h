// What the plugin for flang leaves in an object, for the linker's adapter and the runtime to find.
// Objects hold these names and numbers, so they do not change.
#pragma once

#include <stdint.h>

namespace ompspirv::flang {

/// An attribute of every function that flang defined.
inline constexpr const char *compiled = "omp-spirv-flang";

/// `count = share.iN(Sharing, is last, lower, upper, stride)`, with the arguments and result of the
/// service `cyclic`. It stands for a loop whose schedule is the default.
inline constexpr const char *share = "omp_spirv.flang.share.";
enum class Sharing : uint32_t {
  Threads,
  Teams,
  Combined,
  ThreadsByOne,  ///< With a written `schedule(static, 1)`.
  CombinedByOne, ///< The same.
};

/// Metadata on the store that gives a reduction's variable its first value, and on the load of a
/// variable that is then folded into another.
inline constexpr const char *reduction = "omp_spirv.flang.reduction";

/// Has the type and meaning of the primitive `loop_index`.
inline constexpr const char *counter = "omp_spirv.flang.counter";

/// A bit of a map type, which comes with `ompx_hold`. The item is a derived type that is mapped
/// only to hold the descriptors of components, as for `map(grid%u)`. To other items it is still
/// absent, so they copy it.
inline constexpr uint64_t holdsDescriptors = uint64_t{1} << 45;
/// Another. The item is the target of a pointer component that no clause names. OpenMP does not map
/// it, and flang does. A region maps it here, and a data directive does not count it.
inline constexpr uint64_t unnamedTarget = uint64_t{1} << 46;

} // namespace ompspirv::flang

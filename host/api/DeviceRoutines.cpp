// The routines that count and describe devices.
#include "host/api/Routine.h"

#include <cstdio>
#include <cstring>

using namespace ompspirv;

namespace {
constexpr const char *hostUid = "HOST";
} // namespace

/// libomp's omp_get_num_devices and omp_get_initial_device call this.
OMP_SPIRV_EXPORT int __tgt_get_num_devices() {
  return orStop([] { return Runtime::get().deviceCount(); });
}

OMP_SPIRV_EXPORT int omp_get_num_devices() { return __tgt_get_num_devices(); }
OMP_SPIRV_EXPORT int omp_get_initial_device() { return __tgt_get_num_devices(); }
OMP_SPIRV_EXPORT int omp_get_device_num() { return __tgt_get_num_devices(); }

OMP_SPIRV_EXPORT const char *omp_get_uid_from_device(int device) {
  if (!Runtime::get().isValid(device))
    return nullptr;
  const Target target = routineTarget(__func__, device);
  if (target.isStock())
    return OMP_SPIRV_STOCK(omp_get_uid_from_device)(target.stockNumber);
  return target.isHost() ? hostUid : target.device->info.uid;
}

OMP_SPIRV_EXPORT int omp_get_device_from_uid(const char *uid) {
  for (int device = 0; uid != nullptr && device <= __tgt_get_num_devices(); ++device)
    if (const char *known = omp_get_uid_from_device(device);
        known != nullptr && std::strcmp(known, uid) == 0)
      return device;
  return omp_invalid_device;
}

OMP_SPIRV_EXPORT int __tgt_print_device_info(int64_t device) {
  const Target target = routineTarget(__func__, static_cast<int>(device));
  if (target.isStock())
    return OMP_SPIRV_STOCK(__tgt_print_device_info)(target.stockNumber);
  if (target.isHost())
    return 0;
  const tgt_rtl_device_info &info = target.device->info;
  std::puts(concat("Device ", device, ": ", info.name, " (", info.platform, ", ", info.backend,
                   "), ", info.compute_units, " compute units, ", info.memory_bytes >> 20, " MiB")
                .c_str());
  return 1;
}

OMP_SPIRV_EXPORT void __tgt_set_info_flag(uint32_t bits) {
  orStop([&] {
    Runtime::get(); // It would otherwise overwrite the bits with the setting.
    infoBits = bits;
    if (stock::deviceCount() != 0)
      OMP_SPIRV_STOCK(__tgt_set_info_flag)(bits);
  });
}

OMP_SPIRV_EXPORT void ompx_dump_mapping_tables() {
  orStop([] {
    Runtime::get().printTables();
    if (stock::deviceCount() != 0)
      OMP_SPIRV_STOCK(ompx_dump_mapping_tables)();
  });
}

// The library starts at its first use, and a module's end releases what it loaded.
OMP_SPIRV_EXPORT void __tgt_rtl_init() { __tgt_get_num_devices(); }
OMP_SPIRV_EXPORT void __tgt_rtl_deinit() {}

OMP_SPIRV_EXPORT void __tgt_init_all_rtls() {
  for (int device = 0; device < __tgt_get_num_devices(); ++device)
    routineTarget(__func__, device);
}

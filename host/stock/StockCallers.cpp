// A library that was linked with the stock libomptarget asks for its symbols at version VERS1.0.
// Where we come first in the search order these stand-ins answer, so that such a library shares the
// process's device numbers. Each translates the numbers and calls the stock library.
#include "host/api/Directives.h"
#include "host/api/Interop.h"
#include "host/api/Routine.h"

using namespace ompspirv;

namespace {

/// Such a library has no image for our devices, one of which is the default. It gets the stock
/// library's first device in their place, as it would in a process without us.
int32_t toStock(int64_t number) {
  const Runtime &runtime = Runtime::get();
  if (number == -1 || number == runtime.deviceCount())
    return stock::deviceCount();
  return static_cast<int32_t>(number < 0 ? number
                                         : std::max<int64_t>(number - runtime.ownDeviceCount(), 0));
}

/// That exchange would show, as stale data, if an item were mapped on the device that was named.
int32_t toStock(int64_t number, const Ident *location, const MapClauses &clauses) noexcept {
  if (number == defaultDevice)
    number = omp_get_default_device();
  if (number < 0 || number >= Runtime::get().ownDeviceCount())
    return toStock(number);
  MappingTable &table = Runtime::get().ownDevice(number).table;
  const std::scoped_lock lock(table.mutex);
  for (uint32_t index = 0; index < clauses.count; ++index) {
    if ((clauses.types[index] & (maptype::literal | maptype::isPrivate | maptype::attach)) != 0)
      continue;
    if (const Mapping *mapping = table.find(addressOf(clauses.begins[index]), clauses.sizes[index]))
      stop(concat("a directive", describeLocation(location), " uses ",
                  describeStorage(mapping->name, mapping->begin, mapping->size()), " on device ",
                  number,
                  ", for which its library has no image; add spirv64 to the library's "
                  "-fopenmp-targets, or put the data on another device"));
  }
  return toStock(number);
}

} // namespace

#define OMP_SPIRV_STAND_IN(Result, name, parameters)                                               \
  __asm__(".symver standIn" #name ", " #name "@VERS1.0");                                          \
  OMP_SPIRV_EXPORT Result standIn##name parameters

#define OMP_SPIRV_FORWARD(Result, name, parameters, arguments)                                     \
  OMP_SPIRV_STAND_IN(Result, name, parameters) {                                                   \
    static auto *const function =                                                                  \
        reinterpret_cast<decltype(&standIn##name)>(stock::symbol(#name));                          \
    return function arguments;                                                                     \
  }

// libomp has resolved the dependences of a nowait form already, so the plain form serves for both.
#define OMP_SPIRV_FORWARD_DATA(name, plainName)                                                    \
  OMP_SPIRV_STAND_IN(void, name, (OMP_SPIRV_DATA_PARAMETERS)) {                                    \
    device =                                                                                       \
        toStock(device, location, {static_cast<uint32_t>(count), bases, begins, sizes, types});    \
    OMP_SPIRV_STOCK(plainName)(location, device, count, bases, begins, sizes, types, names,        \
                               mappers);                                                           \
  }

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
OMP_SPIRV_STAND_IN(void, __tgt_register_lib, (const BinaryDescriptor *descriptor)) {
  orStop([&] { stock::registerModule(descriptor); });
}

OMP_SPIRV_FORWARD(int32_t, __tgt_target_kernel,
  (const Ident *location, int64_t device, int32_t teams, int32_t threads, const void *region,
   KernelArguments *arguments),
  (location, toStock(device, location, arguments->clauses()), teams, threads, region, arguments))
OMP_SPIRV_FORWARD_DATA(__tgt_target_data_begin_mapper, __tgt_target_data_begin_mapper)
OMP_SPIRV_FORWARD_DATA(__tgt_target_data_begin_nowait_mapper, __tgt_target_data_begin_mapper)
OMP_SPIRV_FORWARD_DATA(__tgt_target_data_end_mapper, __tgt_target_data_end_mapper)
OMP_SPIRV_FORWARD_DATA(__tgt_target_data_end_nowait_mapper, __tgt_target_data_end_mapper)
OMP_SPIRV_FORWARD_DATA(__tgt_target_data_update_mapper, __tgt_target_data_update_mapper)
OMP_SPIRV_FORWARD_DATA(__tgt_target_data_update_nowait_mapper, __tgt_target_data_update_mapper)

#define OMP_SPIRV_FORWARD_ALLOCATOR(allocator, deallocator)                                        \
  OMP_SPIRV_FORWARD(void *, allocator, (size_t size, int device), (size, toStock(device)))         \
  OMP_SPIRV_FORWARD(void, deallocator, (void *block, int device), (block, toStock(device)))
OMP_SPIRV_FORWARD_ALLOCATOR(omp_target_alloc, omp_target_free)
OMP_SPIRV_FORWARD_ALLOCATOR(llvm_omp_target_alloc_device, llvm_omp_target_free_device)
OMP_SPIRV_FORWARD_ALLOCATOR(llvm_omp_target_alloc_host, llvm_omp_target_free_host)
OMP_SPIRV_FORWARD_ALLOCATOR(llvm_omp_target_alloc_shared, llvm_omp_target_free_shared)

OMP_SPIRV_FORWARD(void *, llvm_omp_target_lock_mem, (void *host, size_t size, int device),
  (host, size, toStock(device)))
OMP_SPIRV_FORWARD(void, llvm_omp_target_unlock_mem, (void *host, int device),
  (host, toStock(device)))
OMP_SPIRV_FORWARD(int, omp_target_is_present, (void *host, int device), (host, toStock(device)))
OMP_SPIRV_FORWARD(void *, omp_get_mapped_ptr, (void *host, int device), (host, toStock(device)))
OMP_SPIRV_FORWARD(int, omp_target_is_accessible, (void *host, size_t size, int device),
  (host, size, toStock(device)))
OMP_SPIRV_FORWARD(int, omp_target_associate_ptr,
  (void *host, void *block, size_t size, size_t offset, int device),
  (host, block, size, offset, toStock(device)))
OMP_SPIRV_FORWARD(int, omp_target_disassociate_ptr, (void *host, int device),
  (host, toStock(device)))
OMP_SPIRV_FORWARD(void *, omp_target_memset, (void *block, int value, size_t size, int device),
  (block, value, size, toStock(device)))
OMP_SPIRV_FORWARD(void *, omp_target_memset_async,
  (void *block, int value, size_t size, int device, int count, omp_depend_t *dependences),
  (block, value, size, toStock(device), count, dependences))
OMP_SPIRV_FORWARD(int, omp_target_memcpy,
  (void *to, void *from, size_t size, size_t toOffset, size_t fromOffset, int toDevice,
   int fromDevice),
  (to, from, size, toOffset, fromOffset, toStock(toDevice), toStock(fromDevice)))
OMP_SPIRV_FORWARD(int, omp_target_memcpy_async,
  (void *to, void *from, size_t size, size_t toOffset, size_t fromOffset, int toDevice,
   int fromDevice, int count, omp_depend_t *dependences),
  (to, from, size, toOffset, fromOffset, toStock(toDevice), toStock(fromDevice), count,
   dependences))
OMP_SPIRV_FORWARD(int, omp_target_memcpy_rect,
  (void *to, void *from, size_t size, int rank, size_t *volume, size_t *toOffsets,
   size_t *fromOffsets, size_t *toSizes, size_t *fromSizes, int toDevice, int fromDevice),
  (to, from, size, rank, volume, toOffsets, fromOffsets, toSizes, fromSizes, toStock(toDevice),
   toStock(fromDevice)))
OMP_SPIRV_FORWARD(int, omp_target_memcpy_rect_async,
  (void *to, void *from, size_t size, int rank, size_t *volume, size_t *toOffsets,
   size_t *fromOffsets, size_t *toSizes, size_t *fromSizes, int toDevice, int fromDevice,
   int count, omp_depend_t *dependences),
  (to, from, size, rank, volume, toOffsets, fromOffsets, toSizes, fromSizes, toStock(toDevice),
   toStock(fromDevice), count, dependences))

// libomp sends every query of an interop object to us, so these must make objects of our kind.
OMP_SPIRV_STAND_IN(void, __tgt_interop_init,
  (const Ident *location, int32_t thread, omp_interop_t *object, int32_t type, int32_t device,
   int32_t count, LibompDependence *dependences)) {
  *object = makeStockInterop({location, thread, count, dependences}, type,
                             toStock(device, location, {}));
}
#define OMP_SPIRV_FORWARD_INTEROP(name)                                                            \
  OMP_SPIRV_STAND_IN(void, name,                                                                   \
    (const Ident *location, int32_t thread, omp_interop_t *object, int32_t device, int32_t count,  \
     LibompDependence *dependences)) {                                                             \
    name(location, thread, object, device, count, dependences, 0);                                 \
  }
OMP_SPIRV_FORWARD_INTEROP(__tgt_interop_use)
OMP_SPIRV_FORWARD_INTEROP(__tgt_interop_destroy)

OMP_SPIRV_STAND_IN(const char *, omp_get_uid_from_device, (int device)) {
  return omp_get_uid_from_device(device);
}
OMP_SPIRV_STAND_IN(int, omp_get_device_from_uid, (const char *uid)) {
  return omp_get_device_from_uid(uid);
}
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

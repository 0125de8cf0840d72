// The `interop` directive, which lends the program a driver's context and one of its queues.
// `nowait` is only a permission, so each action is done before its directive returns.
#include "host/api/Interop.h"

#include "host/api/Routine.h"
#include "host/sanitizer/Sanitizer.h"

#include <string_view>
#include <utility>

namespace ompspirv {

OMP_SPIRV_EXPORT void __tgt_interop_init(const Ident *location, int32_t thread,
                                         omp_interop_t *object, int32_t type, int32_t device,
                                         int32_t dependenceCount, LibompDependence *dependences,
                                         int32_t nowait);

namespace {

/// An id and name from OpenMP's Additional Definitions.
struct Known {
  omp_intptr_t id;
  const char *name;
};

struct Interop {
  const OffloadDevice *device = nullptr;
  tgt_rtl_queue *queue = nullptr;
  tgt_rtl_native_handles handles{};

  omp_interop_t stockObject = omp_interop_none;
  int32_t stockNumber = 0;

  [[nodiscard]] Known runtime() const {
    const std::string_view backend = device->info.backend;
    if (backend == "cuda")
      return {omp_ifr_cuda_driver, "cuda_driver"};
    if (backend == "amd")
      return {omp_ifr_hip, "hip"};
    return {backend == "opencl" ? omp_ifr_opencl : omp_ifr_level_zero, device->info.backend};
  }

  [[nodiscard]] Known vendor() const {
    switch (device->info.pci_vendor) {
    case 0x1002:
    case 0x1022:
      return {1, "amd"};
    case 0x8086:
      return {8, "intel"};
    case 0x10de:
      return {11, "nvidia"};
    default:
      return {0, "unknown"};
    }
  }
};

struct Property {
  const char *name;
  omp_interop_rc_t type;
  /// The C type of its value under OpenCL, Level Zero, CUDA and HIP.
  std::array<const char *, 4> typeNames;
};

constexpr std::array<const char *, 4> always(const char *name) { return {name, name, name, name}; }

/// From omp_ipr_fr_id (-1) downwards.
constexpr std::array<Property, -omp_ipr_first> properties{{
    {"fr_id", omp_irc_type_int, always("omp_interop_fr_t")},
    {"fr_name", omp_irc_type_str, always("const char *")},
    {"vendor", omp_irc_type_int, always("int")},
    {"vendor_name", omp_irc_type_str, always("const char *")},
    {"device_num", omp_irc_type_int, always("int")},
    {"platform", omp_irc_type_ptr, {"cl_platform_id", "ze_driver_handle_t", nullptr, nullptr}},
    {"device", omp_irc_type_ptr, {"cl_device_id", "ze_device_handle_t", "CUdevice", "hipDevice_t"}},
    {"device_context",
     omp_irc_type_ptr,
     {"cl_context", "ze_context_handle_t", "CUcontext", "hipCtx_t"}},
    {"targetsync",
     omp_irc_type_ptr,
     {"cl_command_queue", "ze_command_list_handle_t", "CUstream", "hipStream_t"}},
}};

const Property *findProperty(omp_interop_property_t id) {
  return id < 0 && id >= omp_ipr_first ? &properties[-id - 1] : nullptr;
}

const char *typeName(const Interop &interop, const Property &property) {
  const omp_intptr_t runtime = interop.runtime().id;
  if (runtime == omp_ifr_cuda_driver || runtime == omp_ifr_hip)
    return property.typeNames[runtime == omp_ifr_hip ? 3 : 2];
  return property.typeNames[runtime == omp_ifr_opencl ? 0 : 1];
}

omp_interop_rc_t checkQuery(const Interop *interop, omp_interop_property_t id,
                            omp_interop_rc_t wanted) {
  if (interop == nullptr)
    return omp_irc_empty;
  const Property *property = findProperty(id);
  if (property == nullptr)
    return omp_irc_out_of_range;
  if (typeName(*interop, *property) == nullptr)
    return omp_irc_no_value;
  const omp_intptr_t runtime = interop->runtime().id;
  const bool numbersDevices = runtime == omp_ifr_cuda_driver || runtime == omp_ifr_hip;
  const omp_interop_rc_t type =
      id == omp_ipr_device && numbersDevices ? omp_irc_type_int : property->type;
  return type == wanted ? omp_irc_success : type;
}

Address valueOf(const Interop &interop, omp_interop_property_t id) {
  const std::array<Address, properties.size()> values{static_cast<Address>(interop.runtime().id),
                                                      addressOf(interop.runtime().name),
                                                      static_cast<Address>(interop.vendor().id),
                                                      addressOf(interop.vendor().name),
                                                      static_cast<Address>(interop.device->number),
                                                      addressOf(interop.handles.platform),
                                                      addressOf(interop.handles.device),
                                                      addressOf(interop.handles.context),
                                                      addressOf(interop.handles.queue)};
  return values[-id - 1];
}

Address query(omp_interop_t object, omp_interop_property_t id, omp_interop_rc_t type, int *status) {
  const auto *interop = static_cast<const Interop *>(object);
  const omp_interop_rc_t result = checkQuery(interop, id, type);
  if (status != nullptr)
    *status = result;
  return result == omp_irc_success ? valueOf(*interop, id) : 0;
}

omp_interop_t stockObjectOf(omp_interop_t object) {
  return object != nullptr ? static_cast<const Interop *>(object)->stockObject : nullptr;
}

template <class Action>
void runDirective(const InteropDependences &dependences, const Action &action) noexcept {
  dependences.wait();
  try {
    action();
  } catch (const std::exception &error) {
    stop(concat("interop", describeLocation(dependences.location), ": ", error.what()));
  }
}

} // namespace

omp_interop_t makeStockInterop(const InteropDependences &dependences, int32_t type,
                               int32_t stockNumber) {
  omp_interop_t object = omp_interop_none;
  OMP_SPIRV_STOCK(__tgt_interop_init)
  (dependences.location, dependences.thread, &object, type, stockNumber, dependences.count,
   dependences.list, 0);
  if (object == omp_interop_none)
    return omp_interop_none;
  return new Interop{.stockObject = object, .stockNumber = stockNumber};
}

// Every object gets a queue, since clang passes `init(target, targetsync: ...)` as plain `target`.
void __tgt_interop_init(const Ident *location, int32_t thread, omp_interop_t *object, int32_t type,
                        int32_t device, int32_t dependenceCount, LibompDependence *dependences,
                        int32_t /*nowait*/) {
  runDirective({location, thread, dependenceCount, dependences}, [&] {
    *object = omp_interop_none;
    const Target target = Runtime::get().forConstruct(device);
    if (target.isStock())
      *object = makeStockInterop({location, thread, 0, nullptr}, type, target.stockNumber);
    if (target.device == nullptr)
      return;
    auto *interop = new Interop{target.device};
    const PluginApi &plugin = target.device->plugin;
    plugin.check(plugin.acquire_queue(target.device->index, &interop->queue));
    plugin.check(plugin.get_native_handles(interop->queue, &interop->handles));
    if (sanitizer::isActive())
      sanitizer::exposeDriver();
    *object = interop;
  });
}

void __tgt_interop_use(const Ident *location, int32_t thread, omp_interop_t *object,
                       int32_t /*device*/, int32_t dependenceCount, LibompDependence *dependences,
                       int32_t /*nowait*/) {
  runDirective({location, thread, dependenceCount, dependences}, [&] {
    auto *interop = static_cast<Interop *>(*object);
    if (interop == nullptr)
      return;
    if (const OffloadDevice *device = interop->device)
      device->plugin.check(device->plugin.synchronize(interop->queue));
    else
      OMP_SPIRV_STOCK(__tgt_interop_use)(location, thread, &interop->stockObject,
                                         interop->stockNumber, 0, nullptr, 0);
  });
}

void __tgt_interop_destroy(const Ident *location, int32_t thread, omp_interop_t *object,
                           int32_t device, int32_t dependenceCount, LibompDependence *dependences,
                           int32_t nowait) {
  __tgt_interop_use(location, thread, object, device, dependenceCount, dependences, nowait);
  const std::unique_ptr<Interop> interop(static_cast<Interop *>(std::exchange(*object, nullptr)));
  if (interop == nullptr)
    return;
  if (interop->device != nullptr)
    interop->device->plugin.release_queue(interop->queue);
  else
    OMP_SPIRV_STOCK(__tgt_interop_destroy)(location, thread, &interop->stockObject,
                                           interop->stockNumber, 0, nullptr, 0);
}

} // namespace ompspirv

using namespace ompspirv;

/// libomp 22 calls this at every barrier and wait, to finish what `nowait` left pending on interop
/// objects. Nothing is left pending here.
OMP_SPIRV_EXPORT void __tgt_target_sync(const Ident * /*location*/, int /*thread*/, void * /*task*/,
                                        void * /*event*/) {}

OMP_SPIRV_EXPORT int omp_get_num_interop_properties(omp_interop_t /*object*/) { return 0; }

OMP_SPIRV_EXPORT omp_intptr_t omp_get_interop_int(omp_interop_t object, omp_interop_property_t id,
                                                  int *status) {
  if (omp_interop_t stockObject = stockObjectOf(object))
    return OMP_SPIRV_STOCK(omp_get_interop_int)(stockObject, id, status) +
           (id == omp_ipr_device_num ? Runtime::get().ownDeviceCount() : 0);
  return static_cast<omp_intptr_t>(query(object, id, omp_irc_type_int, status));
}

OMP_SPIRV_EXPORT void *omp_get_interop_ptr(omp_interop_t object, omp_interop_property_t id,
                                           int *status) {
  if (omp_interop_t stockObject = stockObjectOf(object))
    return OMP_SPIRV_STOCK(omp_get_interop_ptr)(stockObject, id, status);
  return pointerTo(query(object, id, omp_irc_type_ptr, status));
}

OMP_SPIRV_EXPORT const char *omp_get_interop_str(omp_interop_t object, omp_interop_property_t id,
                                                 int *status) {
  if (omp_interop_t stockObject = stockObjectOf(object))
    return OMP_SPIRV_STOCK(omp_get_interop_str)(stockObject, id, status);
  return pointerTo(query(object, id, omp_irc_type_str, status));
}

OMP_SPIRV_EXPORT const char *omp_get_interop_name(omp_interop_t /*object*/,
                                                  omp_interop_property_t id) {
  const Property *property = findProperty(id);
  return property != nullptr ? property->name : nullptr;
}

OMP_SPIRV_EXPORT const char *omp_get_interop_type_desc(omp_interop_t object,
                                                       omp_interop_property_t id) {
  if (omp_interop_t stockObject = stockObjectOf(object))
    return OMP_SPIRV_STOCK(omp_get_interop_type_desc)(stockObject, id);
  const Property *property = findProperty(id);
  if (object == nullptr || property == nullptr)
    return nullptr;
  return typeName(*static_cast<const Interop *>(object), *property);
}

OMP_SPIRV_EXPORT const char *omp_get_interop_rc_desc(omp_interop_t /*object*/,
                                                     omp_interop_rc_t status) {
  // From omp_irc_no_value (1) downwards.
  constexpr std::array texts{"the property has no value here", "success",
                             "the object is omp_interop_none", "there is no such property",
                             "the property is an integer",     "the property is a pointer",
                             "the property is a string",       "the query failed"};
  const auto index = static_cast<size_t>(omp_irc_no_value - status);
  return index < texts.size() ? texts[index] : nullptr;
}

/// The spelling under which libomp looks up the routine above.
OMP_SPIRV_EXPORT const char *omp_get_interop_rec_desc(omp_interop_t object,
                                                      omp_interop_rc_t status) {
  return omp_get_interop_rc_desc(object, status);
}

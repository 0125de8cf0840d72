// A constructor that clang writes registers each library's image, and then its kernels and
// variables. The image joins OpenMP's, and is loaded and unloaded with them.
#include "host/hip/Modules.h"

#include "host/devices/Runtime.h"
#include "host/hip/Memory.h"
#include "host/launch/CrashReport.h"
#include "host/launch/WorkStream.h"
#include "host/process/Loader.h"
#include "host/tracing/Profile.h"
#include "host/tracing/Report.h"

#include <cstring>
#include <utility>

namespace ompspirv::hip {
namespace {

struct ManagedVariable {
  const char *name;
  void *storage;
};

struct Library {
  DeviceImage image{};
  BinaryDescriptor descriptor{1, &image};
  std::vector<ManagedVariable> managed;
  /// On each device where its managed variables are set.
  std::map<const Device *, tgt_rtl_image *> loaded;
};

struct Symbol {
  Library *library;
  const char *name;
  std::span<char> managed{};
  std::vector<Kernel> kernels{}; ///< By device number.
};

/// Its lock is never held over a call of the plugin, as with the `Registry`.
struct Symbols {
  std::mutex mutex;
  /// A template's kernel has one address in all the libraries that hold it.
  std::unordered_multimap<const void *, Symbol> byAddress;

  Symbol &find(const void *onHost, hipError_t otherwise) {
    const auto found = byAddress.find(onHost);
    require(found != byAddress.end(), otherwise);
    return found->second;
  }
};

Symbols &symbols() {
  static auto *const only = new Symbols;
  return *only;
}

void addSymbol(const void *onHost, Symbol symbol) {
  const std::scoped_lock lock(symbols().mutex);
  symbols().byAddress.emplace(onHost, std::move(symbol));
}

/// What `__hipRegisterFatBinary` is given.
struct Wrapper {
  uint32_t magic;
  uint32_t version;
  const char *bundle;
};

/// A bundle is a text, a count and entries of (offset, size, length of name, name).
std::span<const char> findImage(const char *bundle) {
  constexpr std::string_view magic = "__CLANG_OFFLOAD_BUNDLE__";
  if (std::strncmp(bundle, magic.data(), magic.size()) != 0)
    throw Error("HIP's device code is not in a plain bundle; link without --offload-compress");
  const char *next = bundle + magic.size();
  const auto number = [&] {
    uint64_t value = 0;
    std::memcpy(&value, std::exchange(next, next + sizeof value), sizeof value);
    return value;
  };
  for (uint64_t count = number(); count != 0; --count) {
    const uint64_t offset = number();
    const uint64_t size = number();
    const uint64_t nameLength = number();
    if (std::string_view(std::exchange(next, next + nameLength), nameLength).starts_with("hip"))
      return {bundle + offset, size};
  }
  return {};
}

std::span<char> findGlobal(Device &device, tgt_rtl_image *image, const char *name) {
  void *address = nullptr;
  uint64_t size = 0;
  device.plugin.check(device.plugin.get_global(image, name, &address, &size));
  return {static_cast<char *>(address), size};
}

tgt_rtl_image *load(Device &device, Library &library) {
  {
    const std::scoped_lock lock(symbols().mutex);
    if (const auto found = library.loaded.find(&device); found != library.loaded.end())
      return found->second;
  }
  const Target target = Runtime::get().forRoutine(device.offload.number);
  tgt_rtl_image *image = device.offload.imageOf(&library.descriptor);
  if (image == nullptr)
    throw Error("a kernel or variable has no SPIR-V image; compile and link its file with "
                "omp-spirv's hipcc, or with --offload=spirv64");
  WorkStream stream(device.offload);
  for (const ManagedVariable &variable : library.managed)
    stream.write(addressOf(findGlobal(device, image, variable.name).data()), &variable.storage,
                 sizeof variable.storage);
  stream.wait();
  const std::scoped_lock lock(symbols().mutex);
  return library.loaded[&device] = image;
}

/// A line for the report of a crash, or nothing.
std::string describeHostPointers(const PluginApi &plugin, const Kernel &kernel) {
  std::string list;
  for (uint32_t index = 0; index < kernel.info.parameter_count; ++index)
    if (uint64_t value = 0;
        plugin.get_latest_pointer(kernel.handle, index, &value) != 0 &&
        (value == 0 || locate(pointerTo(value), 1).kind == MemoryKind::Pageable))
      list += concat(list.empty() ? "" : ", ", "parameter ", index + 1, " = ", hexadecimal(value));
  return list.empty() ? list
                      : concat("\nomp-spirv: note: its latest launch got pointers that lead to no "
                               "allocation of HIP's: ",
                               list);
}

Kernel build(Device &device, Library &library, const char *name) {
  const PluginApi &plugin = device.plugin;
  Kernel kernel{name, load(device, library)};
  plugin.check(plugin.get_function(kernel.image, name, &kernel.handle));
  const profile::HostSpan span("build kernel", nullptr, name);
  loader::withLock([&] { plugin.check(plugin.build_kernel(kernel.handle)); });
  plugin.get_kernel_info(kernel.handle, &kernel.info);
  nameForCrashes(device.offload, kernel.handle, "kernel " + describeKernel(name),
                 [&plugin, kernel] { return describeHostPointers(plugin, kernel); });
  return kernel;
}

} // namespace

Kernel findKernel(Device &device, const void *onHost) {
  const auto number = static_cast<size_t>(device.offload.number);
  std::unique_lock lock(symbols().mutex);
  Symbol &symbol = symbols().find(onHost, hipErrorInvalidDeviceFunction);
  if (number < symbol.kernels.size() && symbol.kernels[number].handle != nullptr)
    return symbol.kernels[number];
  lock.unlock();
  const Kernel kernel = failingWith(hipErrorNoBinaryForGpu,
                                    [&] { return build(device, *symbol.library, symbol.name); });
  lock.lock();
  symbol.kernels.resize(std::max(symbol.kernels.size(), number + 1));
  return symbol.kernels[number] = kernel;
}

std::span<char> findVariable(Device &device, const void *onHost) {
  std::unique_lock lock(symbols().mutex);
  const Symbol &symbol = symbols().find(onHost, hipErrorInvalidSymbol);
  lock.unlock();
  if (!symbol.managed.empty())
    return symbol.managed;
  return failingWith(hipErrorInvalidSymbol, [&] {
    return findGlobal(device, load(device, *symbol.library), symbol.name);
  });
}

} // namespace ompspirv::hip

using namespace ompspirv;
using namespace ompspirv::hip;

// These cannot return a failure. The program learns of it at its first call.

OMP_SPIRV_EXPORT void *__hipRegisterFatBinary(const Wrapper *wrapper) {
  auto *library = new Library;
  attempt(
      [&] {
        const std::span<const char> image = findImage(wrapper->bundle);
        library->image = {image.data(), image.data() + image.size()};
        Runtime::withoutDevices().registerModule(&library->descriptor);
      },
      hipErrorNotInitialized);
  return library;
}

OMP_SPIRV_EXPORT void __hipRegisterFunction(Library *library, const void *onHost,
                                            const char *name) {
  addSymbol(onHost, {library, name});
}

OMP_SPIRV_EXPORT void __hipRegisterVar(Library *library, const void *onHost, const char *name) {
  addSymbol(onHost, {library, name});
}

/// The host and each device reach a managed variable through a pointer of their own.
OMP_SPIRV_EXPORT void __hipRegisterManagedVar(Library *library, void **pointer, void *initial,
                                              const char *name, size_t size) {
  *pointer = initial;
  attempt([&] {
    *pointer =
        std::memcpy(allocate(Device::numbered(0), MemoryKind::Managed, size, true), initial, size);
    library->managed.push_back({name, *pointer});
    addSymbol(*pointer, {library, name, {static_cast<char *>(*pointer), size}});
  });
}

// The constructor names these, though no program that has a texture compiles.
OMP_SPIRV_EXPORT void __hipRegisterSurface() {}
OMP_SPIRV_EXPORT void __hipRegisterTexture() {}

OMP_SPIRV_EXPORT void __hipUnregisterFatBinary(Library *library) {
  // What its kernels print is still to come, and they need their code.
  if (!library->loaded.empty())
    attempt([] {
      for (Device *device : Device::all())
        device->synchronize();
    });
  attempt([&] {
    for (const ManagedVariable &variable : library->managed)
      release(variable.storage);
    Runtime::withoutDevices().unregisterModule(&library->descriptor);
    const std::scoped_lock lock(symbols().mutex);
    std::erase_if(symbols().byAddress,
                  [&](const auto &entry) { return entry.second.library == library; });
    if (!isExiting())
      delete library;
  });
}

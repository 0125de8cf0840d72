#include "host/stock/Stock.h"

namespace ompspirv::stock {
namespace {

std::atomic<int32_t> knownDevices;

void *library() {
  // Local, because it brings libLLVM, which crashes drivers that have their own if it is global.
  static void *const handle = [] {
    void *opened = dlopen(OMP_SPIRV_STOCK_SONAME, RTLD_NOW | RTLD_LOCAL);
    if (opened == nullptr)
      opened = dlopen(OMP_SPIRV_STOCK_FOLDER "/" OMP_SPIRV_STOCK_SONAME, RTLD_NOW | RTLD_LOCAL);
    if (opened == nullptr)
      throw Error("the program has images for other targets, which need LLVM's libomptarget: ",
                  dlerror(), "; install it, or set LIBOMPTARGET_PLUGIN=spirv to do without them");
    return opened;
  }();
  return handle;
}

using Registration = void (*)(const BinaryDescriptor *);

} // namespace

void *symbol(const char *name) {
  void *found = dlsym(library(), name);
  if (found == nullptr)
    throw Error("LLVM's libomptarget has no function ", name);
  return found;
}

void registerModule(const BinaryDescriptor *descriptor) {
  reinterpret_cast<Registration>(symbol("__tgt_register_lib"))(descriptor);
  // libomp asks us for this number while it starts, when the stock library must not be called.
  knownDevices = reinterpret_cast<int (*)()>(symbol("omp_get_num_devices"))();
}

void unregisterModule(const BinaryDescriptor *descriptor) {
  reinterpret_cast<Registration>(symbol("__tgt_unregister_lib"))(descriptor);
}

int32_t deviceCountIfFirst() {
  static const auto count = []() -> int (*)() {
    void *program = dlopen(nullptr, RTLD_LAZY);
    void *first = dlvsym(program, "__tgt_register_lib", "VERS1.0");
    void *stockOnly = dlvsym(program, "omp_get_num_devices", "VERS1.0");
    Dl_info firstLibrary;
    Dl_info stockLibrary;
    (void)dlerror(); // Or the program's next call would find ours.
    if (dladdr(first, &firstLibrary) == 0 || dladdr(stockOnly, &stockLibrary) == 0 ||
        firstLibrary.dli_fbase != stockLibrary.dli_fbase)
      return nullptr;
    return reinterpret_cast<int (*)()>(stockOnly);
  }();
  return count != nullptr ? count() : 0;
}

int32_t deviceCount() { return knownDevices.load(std::memory_order_acquire); }

} // namespace ompspirv::stock

#include "backends/opencl/PoclLoader.h"

#include "common/Imports.h"
#include "os/KernelAddresses.h"

#include <dlfcn.h>
#include <map>
#include <mutex>
#include <string>

namespace ompspirv::opencl {
namespace {

/// A file's handle, under a null library; or a symbol's address.
template <class Load>
void *loadOnce(void *library, const char *name, const Load &load) {
  static std::mutex mutex;
  // Never destroyed, since exit handlers launch kernels too.
  static auto &loaded = *new std::map<std::pair<void *, std::string>, void *>;
  std::unique_lock lock(mutex);
  if (const auto found = loaded.find({library, name}); found != loaded.end())
    return found->second;
  lock.unlock();
  void *result = load();
  lock.lock();
  if (result != nullptr)
    loaded.try_emplace({library, name}, result);
  return result;
}

void *openFile(const char *path, int flags) {
  return loadOnce(nullptr, path != nullptr ? path : "", [&] { return dlopen(path, flags); });
}

void *findSymbol(void *library, const char *name) {
  void *symbol = loadOnce(library, name, [&] { return dlsym(library, name); });
  if (std::string_view(name).starts_with("_pocl_kernel_"))
    CodeCollector::noteLibraryAt(symbol);
  return symbol;
}

int keepOpen(void * /*library*/) { return 0; }

} // namespace

void rememberPoclLoads(const void *functionOfPocl) {
  constexpr const char *consequence =
      "Offloading may hang while the program opens or closes a library";
  if (redirectImportsOfOwner(functionOfPocl,
                             {{"dlopen", openFile}, {"dlsym", findSymbol}, {"dlclose", keepOpen}},
                             consequence) == 0)
    warnNotRedirected("PoCL", "no call of dlopen was found in it that could be", consequence);
}

} // namespace ompspirv::opencl

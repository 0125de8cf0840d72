#include "host/devices/PluginApi.h"

#include "host/process/Loader.h"

#include <array>
#include <climits>
#include <dlfcn.h>

namespace ompspirv {
namespace {

/// The loader's record, unlike the library's name, stays right after the program changes folder.
std::string ownFolder() {
  Dl_info self;
  void *library = nullptr;
  std::array<char, PATH_MAX> folder{};
  if (dladdr1(reinterpret_cast<void *>(&loadPlugin), &self, &library, RTLD_DL_LINKMAP) == 0 ||
      dlinfo(library, RTLD_DI_ORIGIN, folder.data()) != 0)
    throw Error("cannot find the folder of the host library");
  return folder.data();
}

void *openOwnLibrary(const std::string &path, const char *what, int scope) {
  void *library = dlopen(path.c_str(), RTLD_NOW | scope);
  if (library == nullptr)
    throw Error("cannot load ", what, ": ", dlerror(), "; reinstall omp-spirv");
  return library;
}

} // namespace

const LoaderHooks *loadLoaderHooks() {
  return static_cast<const LoaderHooks *>(
      dlsym(openOwnLibrary(ownFolder() + "/libomp-spirv-loader-hooks.so", "the hooks", RTLD_GLOBAL),
            "ompSpirvLoaderHooks"));
}

PluginApi loadPlugin() {
  const std::string path = ownFolder() + "/libomptarget.rtl.spirv.so";
  void *library = openOwnLibrary(path, "the plugin", RTLD_LOCAL);
  PluginApi plugin{};
  bool complete = true;
#define OMP_SPIRV_RESOLVE(name)                                                                    \
  plugin.name = reinterpret_cast<decltype(plugin.name)>(dlsym(library, "__tgt_rtl_" #name));       \
  complete = complete && plugin.name != nullptr;
  OMP_SPIRV_PLUGIN_FUNCTIONS(OMP_SPIRV_RESOLVE)
#undef OMP_SPIRV_RESOLVE
  if (!complete || plugin.version() != TGT_RTL_VERSION)
    throw Error(path, " belongs to another release than the host library; reinstall omp-spirv");
  return plugin;
}

} // namespace ompspirv

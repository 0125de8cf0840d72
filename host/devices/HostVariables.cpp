#include "host/devices/HostVariables.h"

#include "common/Imports.h"

#include <algorithm>
#include <dlfcn.h>
#include <string>

namespace ompspirv {

HostVariables::HostVariables(const Module &module)
    : forPlugin{[](const void *self, const char *name) -> uint64_t {
                  return static_cast<const HostVariables *>(self)->identify(name);
                },
                this},
      module(module) {
  for (const OffloadEntry &entry : module.entries())
    if (entry.kind == OffloadEntry::openMPKind && entry.size != 0)
      entries.emplace(entry.name, addressOf(entry.address));
}

Address HostVariables::identify(const std::string &name) const {
  constexpr std::string_view guardPrefix = "_ZGV";
  if (const auto entry = entries.find(name); entry != entries.end())
    return entry->second;
  // A function's static variable has no entry.
  if (name.starts_with("_ZZ"))
    return askLoader(name);
  if (!name.starts_with(guardPrefix))
    return 0;

  // The flag that says that a variable has been constructed goes where the variable goes. One in no
  // namespace or class has a plain name, which follows its length here.
  const std::string encoded = name.substr(guardPrefix.size());
  const size_t digits = std::min(encoded.find_first_not_of("0123456789"), encoded.size());
  const auto plain = entries.find(std::string_view(encoded).substr(digits));
  return digits != 0 && plain != entries.end() ? plain->second : identify("_Z" + encoded);
}

Address HostVariables::askLoader(const std::string &name) const {
  Dl_info library{};
  void *map = nullptr;
  if (dladdr1(module.descriptor, &library, &map, RTLD_DL_LINKMAP) == 0)
    return 0;
  // An executable's name is empty here, which `dlopen` takes to mean the executable.
  void *handle = dlopen(static_cast<link_map *>(map)->l_name, RTLD_LAZY | RTLD_NOLOAD);
  void *own = handle != nullptr ? dlsym(handle, name.c_str()) : nullptr;
  void *global = dlsym(RTLD_DEFAULT, name.c_str());
  if (handle != nullptr)
    dlclose(handle);
  (void)dlerror(); // Or the program's next call would find ours.
  Dl_info definer{};
  if (dladdr(own, &definer) == 0 || definer.dli_fbase != library.dli_fbase)
    return 0;
  return addressOf(global != nullptr ? global : own);
}

std::vector<Module> inLookupOrder(std::vector<Module> modules) {
  const std::vector<dl_phdr_info> libraries = loadedLibraries();
  std::ranges::sort(modules, {}, [&](const Module &module) {
    const auto library = std::ranges::find_if(
        libraries, [&](const dl_phdr_info &each) { return holds(each, module.descriptor); });
    return std::pair(library - libraries.begin(), module.id);
  });
  return modules;
}

} // namespace ompspirv

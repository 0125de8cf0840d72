#include "SharedLibrary.h"

#include "common/Error.h"

#include <dlfcn.h>
#include <unistd.h>

namespace ompspirv {

SharedLibrary::SharedLibrary(std::string path, int extraFlags)
    : path(std::move(path)),
      handle(dlopen(this->path.c_str(), RTLD_LAZY | RTLD_LOCAL | extraFlags)) {
  if (handle == nullptr)
    throw Error(dlerror());
}

void *SharedLibrary::symbol(const char *name) const {
  void *address = dlsym(handle, name);
  if (address == nullptr)
    throw Error(path, " has no ", name);
  return address;
}

bool hasGraphicsDeviceFile() {
  return access("/dev/dri", F_OK) == 0 || access("/dev/dxg", F_OK) == 0;
}

} // namespace ompspirv

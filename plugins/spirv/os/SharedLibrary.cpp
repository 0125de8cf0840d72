#include "os/SharedLibrary.h"

#include "common/Error.h"
#include "os/DriverSignals.h"

#include <dlfcn.h>
#include <unistd.h>

#include <filesystem>

namespace ompspirv {

SharedLibrary::SharedLibrary(std::string path, int extraFlags)
    : path(std::move(path)),
      handle(dlopen(this->path.c_str(), RTLD_LAZY | RTLD_LOCAL | extraFlags)) {
  if (handle == nullptr)
    throw Error(dlerror());
  DriverSignals::noteNewLibraries();
}

void *SharedLibrary::symbol(const char *name) const {
  void *address = dlsym(handle, name);
  if (address == nullptr)
    throw Error(path, " has no ", name);
  return address;
}

// g++ marks a template's static variables as unique. The loader then lets all libraries share the
// first, whatever their versions and whatever `dlopen` was told.
void SharedLibrary::requireOwnLlvm() const {
  const void *own = dlsym(handle, "LLVMContextCreate");
  const void *unique =
      dlsym(handle, "_ZZN4llvm10FoldingSetINS_6SDNodeEE17getFoldingSetInfoEvE4Info");
  (void)dlerror(); // Or the program's next call would find ours.
  if (own != nullptr && unique != nullptr && fileContaining(own) != fileContaining(unique))
    throw Error(
        "it would crash, because its ", fileContaining(own), " shares tables with ",
        fileContaining(unique),
        ", which the program has loaded. Use another driver, or an LLVM that was built with clang");
}

int flagsForDriverWithLlvm() {
  // A driver that binds to another LLVM than its own crashes. Deep binding prevents that, but also
  // bypasses a replaced malloc, and sanitizers refuse it; so it is used only when needed.
  const bool llvmIsGlobal = dlsym(RTLD_DEFAULT, "LLVMContextCreate") != nullptr;
  const bool isSanitized = dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path") != nullptr;
  return llvmIsGlobal && !isSanitized ? RTLD_DEEPBIND : 0;
}

std::string fileContaining(const void *code) {
  Dl_info library{};
  std::error_code ignored;
  return dladdr(code, &library) != 0 ? std::filesystem::absolute(library.dli_fname, ignored) : "";
}

void requireGraphicsDeviceFile() {
  if (access("/dev/dri", F_OK) != 0 && access("/dev/dxg", F_OK) != 0)
    throw Error("there is no /dev/dri, and so no Intel GPU. If the machine has one, load its "
                "kernel driver or pass it into the container");
}

} // namespace ompspirv

#include "kernels/HostProgram.h"

#include "common/Settings.h"
#include "os/HostState.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>

namespace ompspirv {
namespace {

bool isDebuggerAttached() {
  constexpr std::string_view key = "TracerPid:\t";
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);)
    if (line.starts_with(key))
      return line.substr(key.size()) != "0";
  return false;
}

[[noreturn]] void refuseHostCode(const char *cause) {
  throw Error("cannot load the kernels for a debugger: ", cause, ". Set ", settings::debug.name,
              " to off");
}

} // namespace

std::span<const char> chooseImage(const Device &device, std::span<const char> bytes) {
  const Options &options = device.options;
  if (device.info.transferMode != TransferMode::HostCopy || options.shape == Shape::Gpu ||
      !(options.debugs ? *options.debugs : isDebuggerAttached()))
    return bytes;
  const Image image(bytes);
  const Blob &inner = image.manifest().debugImage;
  return inner.size != 0 ? image.read(inner) : bytes;
}

void *openHostCode(const Image &image) {
  if (image.manifest().hostCode.size == 0)
    return nullptr;
  const std::span<const char> code = image.read(image.manifest().hostCode);
  // A debugger reads the file by the name that it was opened under, so it stays open, and the name
  // must mean the same in another process.
  const int file = memfd_create("omp-spirv kernels", MFD_CLOEXEC);
  if (file < 0 || write(file, code.data(), code.size()) != std::ssize(code))
    refuseHostCode(std::strerror(errno));
  const std::string path = concat(std::filesystem::canonical("/proc/self/fd").string(), '/', file);
  void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    refuseHostCode(dlerror());
  return library;
}

HostProgram::HostProgram(void *library, const Kernel &kernel)
    : entry(reinterpret_cast<decltype(entry)>(dlsym(library, kernel.name.c_str()))) {
  if (entry == nullptr)
    refuseHostCode(dlerror());
  isHostCode = true;
}

void HostProgram::run(const Grid &grid, std::span<const uint64_t> arguments) const {
  const DefaultFloatingPoint floatingPoint;
  for (uint32_t group = 0; group < grid.groups; ++group)
    entry(arguments.data(), group, grid.groups);
}

} // namespace ompspirv

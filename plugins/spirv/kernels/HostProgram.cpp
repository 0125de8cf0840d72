#include "kernels/HostProgram.h"

#include "common/Settings.h"
#include "os/HostState.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>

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

/// Empty if there is none, or no use for it.
std::span<const char> wantedDebugImage(const Options &options, std::span<const char> bytes) {
  if (options.shape == Shape::Gpu || !(options.debugs ? *options.debugs : isDebuggerAttached()))
    return {};
  const Image image(bytes);
  const Blob &inner = image.manifest().debugImage;
  return inner.size != 0 ? image.read(inner) : std::span<const char>();
}

void *openLibrary(std::span<const char> code) {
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

} // namespace

std::span<const char> chooseImage(const Device &device, std::span<const char> bytes) {
  if (device.info.transferMode != TransferMode::HostCopy)
    return bytes;
  const std::span<const char> inner = wantedDebugImage(device.options, bytes);
  return inner.empty() ? bytes : inner;
}

void *openHostCode(const Image &image) {
  const Blob &code = image.manifest().hostCode;
  if (code.size == 0)
    return nullptr;
  static std::mutex mutex;
  // Never destroyed, since exit handlers load images too.
  static auto &opened = *new std::map<std::string, void *>;
  std::unique_lock lock(mutex);
  if (const auto found = opened.find(code.sha256); found != opened.end())
    return found->second;
  // A library's constructor may hold the loader's lock and want this one.
  lock.unlock();
  void *library = openLibrary(image.read(code));
  lock.lock();
  return opened.try_emplace(code.sha256, library).first->second;
}

void announceImage(std::span<const char> bytes) {
  if (const auto inner = wantedDebugImage(Options::fromEnvironment(), bytes); !inner.empty())
    openHostCode(Image(inner));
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

#pragma once

#include "kernels/LoadedKernel.h"

#include <unordered_map>

namespace ompspirv {

/// An image on one device: its globals, and the kernels that have been asked for.
class LoadedImage {
public:
  /// Creates the globals and runs their constructors.
  LoadedImage(Device &device, std::span<const char> bytes, int32_t deviceNumber,
              int32_t deviceCount, const tgt_rtl_host_variables *hostVariables);

  void runDestructors() { runIfPresent(destructorKernel); }

  /// Both throw `Error` for a name that the image lacks.
  [[nodiscard]] std::span<char> global(std::string_view name) const;
  [[nodiscard]] LoadedKernel &kernel(std::string_view name);

  [[nodiscard]] uint64_t globalsAddress() const { return addressOf(globals); }

  Device &device;
  const std::span<const char> bytes;
  const Image contents;
  void *const hostCode; ///< Null unless this is an image for debuggers.

private:
  struct KernelSlot {
    const Kernel *kernel;
    std::unique_ptr<LoadedKernel> loaded;
  };

  void createGlobals(const tgt_rtl_host_variables *hostVariables);
  void shareVariables(const tgt_rtl_host_variables &hostVariables);
  /// Where the byte at this offset of the image's globals lies on the device.
  [[nodiscard]] char *locate(uint64_t offset) const;
  void runIfPresent(const char *name);
  void prepareBatches();

  const int32_t deviceNumber;
  const int32_t deviceCount;
  std::shared_ptr<char> globalsBlock;
  char *globals = nullptr;
  std::unordered_map<std::string_view, const Symbol *> symbols;
  std::vector<std::shared_ptr<SharedVariables::Copy>> copiesInUse;
  /// The variables whose copy belongs to an earlier image, by their own offset.
  std::map<uint64_t, std::span<char>> borrowed;

  BuiltKernel exampleForBatches;

  std::mutex kernelMutex;
  std::unordered_map<std::string_view, KernelSlot> kernels;
};

} // namespace ompspirv

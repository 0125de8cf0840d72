#include "kernels/LoadedImage.h"

#include "common/Error.h"
#include "kernels/HostProgram.h"
#include "queue/Queue.h"

#include <cstring>
#include <ranges>

namespace ompspirv {

LoadedImage::LoadedImage(Device &device, std::span<const char> bytes, int32_t deviceNumber,
                         int32_t deviceCount, const tgt_rtl_host_variables *hostVariables)
    : device(device), bytes(chooseImage(device, bytes)), contents(this->bytes),
      hostCode(openHostCode(contents)), deviceNumber(deviceNumber), deviceCount(deviceCount) {
  for (const Symbol &symbol : contents.manifest().globals.symbols)
    symbols.emplace(symbol.name, &symbol);
  for (const Kernel &kernel : contents.manifest().kernels)
    kernels.emplace(kernel.name, KernelSlot{&kernel});
  createGlobals(hostVariables);
  runIfPresent(constructorKernel);
  if (device.info.batchSize != 0 && !device.hasLoadedImage.exchange(true))
    prepareBatches();
}

// This takes as long as a hundred launches. That is nothing beside opening the device, but a short
// loop would never earn it back. It needs some kernel, which is not worth a build or a long search.
void LoadedImage::prepareBatches() {
  constexpr size_t mostTries = 8;
  for (const Kernel &kernel : contents.manifest().kernels | std::views::take(mostTries)) {
    try {
      exampleForBatches = loadKernelAtHand(device, contents, kernel);
    } catch (const Error &) {
      continue; // Its launch will tell, if there is one.
    }
    if (!exampleForBatches.program)
      continue;
    const size_t words = kernel.argumentWords() + exampleForBatches.variant->launchFields.size();
    device.context->prepareBatches(
        {exampleForBatches.program.get(), {}, std::vector<uint64_t>(words)});
    return;
  }
}

void LoadedImage::shareVariables(const tgt_rtl_host_variables &hostVariables) {
  for (const Symbol &symbol : contents.manifest().globals.symbols) {
    const uint64_t identity = hostVariables.identify(hostVariables.context, symbol.name.c_str());
    if (identity == 0)
      continue;
    char *own = globals + symbol.offset;
    auto copy = device.sharedVariables.join(identity, symbol, {own, globalsBlock});
    if (copy->address != own && !symbol.isMovable)
      continue;
    if (copy->address != own)
      borrowed[symbol.offset] = {copy->address, symbol.size};
    copiesInUse.push_back(std::move(copy));
  }
}

char *LoadedImage::locate(uint64_t offset) const {
  if (const auto next = borrowed.upper_bound(offset); next != borrowed.begin())
    // A pointer to a variable's end belongs to it too; the linker leaves a gap there.
    if (const auto &[start, copy] = *std::prev(next); offset - start <= copy.size())
      return copy.data() + (offset - start);
  return static_cast<char *>(pointerTo(globalsAddress() + offset));
}

void LoadedImage::createGlobals(const tgt_rtl_host_variables *hostVariables) {
  const Globals &layout = contents.manifest().globals;
  if (layout.size == 0)
    return;
  std::span<const char> initial;
  if (layout.initial.size != 0)
    initial = contents.read(layout.initial);
  globalsBlock = device.allocateBlock(saturatingSum(layout.size, layout.alignment - 1),
                                      MemoryKind::Device, "the program's global variables");
  globals = globalsBlock.get() + -addressOf(globalsBlock.get()) % layout.alignment;
  if (hostVariables != nullptr)
    shareVariables(*hostVariables);

  std::vector<char> relocated;
  if (!layout.relocations.empty()) {
    relocated.assign(initial.begin(), initial.end());
    initial = relocated;
  }
  for (const uint64_t offset : layout.relocations) {
    uint64_t word = 0;
    std::memcpy(&word, &relocated[offset], sizeof word);
    word = addressOf(locate(word));
    std::memcpy(&relocated[offset], &word, sizeof word);
  }
  const QueueLease queue(device);
  queue->submit(globals, initial.data(), initial.size());
  queue->fill(globals + initial.size(), 0, layout.size - initial.size());
  queue->synchronize();
}

void LoadedImage::runIfPresent(const char *name) {
  if (!kernels.contains(name))
    return;
  tgt_rtl_launch request{};
  request.teams[0] = 1;
  request.threads[0] = 1;
  request.device_number = deviceNumber;
  request.device_count = deviceCount;
  const QueueLease queue(device);
  kernel(name).launch(*queue, request);
  queue->synchronize();
}

std::span<char> LoadedImage::global(std::string_view name) const {
  const auto found = symbols.find(name);
  if (found == symbols.end())
    throw Error("the SPIR-V image has no variable ", name,
                ". Either `#if` or a metadirective hides the region from the device, or the "
                "program must be compiled and linked again");
  return {locate(found->second->offset), found->second->size};
}

LoadedKernel &LoadedImage::kernel(std::string_view name) {
  const auto found = kernels.find(name);
  if (found == kernels.end())
    throw Error("the SPIR-V image has no kernel ", name, ". Compile and link the program again");
  KernelSlot &slot = found->second;
  const std::scoped_lock lock(kernelMutex);
  if (!slot.loaded)
    slot.loaded = std::make_unique<LoadedKernel>(*this, *slot.kernel);
  return *slot.loaded;
}

} // namespace ompspirv

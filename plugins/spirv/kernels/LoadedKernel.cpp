#include "kernels/LoadedKernel.h"

#include "common/Error.h"
#include "kernels/AddressArguments.h"
#include "kernels/HostProgram.h"
#include "kernels/LoadedImage.h"
#include "kernels/ReadOnlyArguments.h"
#include "queue/Queue.h"

#include <algorithm>
#include <bit>

namespace ompspirv {
namespace {

bool lists(const Variant &variant, LaunchField field) {
  return std::ranges::find(variant.launchFields, field) != variant.launchFields.end();
}

GeometryLimits limitsOf(const Device &device, const BuiltKernel &built) {
  const DeviceInfo &info = device.info;
  const DriverProgram &program = *built.program;
  const uint64_t stackBytes = device.options.stackBytesOn(info.isGpu);
  const bool hasStacks =
      lists(*built.variant, LaunchField::Stacks) || lists(*built.variant, LaunchField::StackBytes);
  return {.computeUnits = std::max(info.computeUnits, 1U),
          .maxGroupSize = std::max(std::min(info.maxThreads, program.maxThreads), 1U),
          .maxWorkItems = info.maxWorkItems,
          .subGroupSize = std::max(info.subGroupSize, 1U),
          .residentThreads = program.residentThreads,
          .localMemoryBytes =
              info.localMemoryBytes - std::min(program.staticLocalBytes, info.localMemoryBytes),
          .memoryBytes = info.memoryBytes,
          .stackBytes = hasStacks ? roundUp(stackBytes, scratchAlignment) : 0,
          .defaultTeams = device.options.teams,
          .defaultThreads = device.options.teamsThreadLimit,
          .reducesAcrossTeams = lists(*built.variant, LaunchField::ReductionCounters)};
}

uint32_t firstExtent(uint32_t total, const uint32_t (&asked)[3]) {
  return total / std::max(asked[1], 1U) / std::max(asked[2], 1U);
}

template <class Kind>
uint64_t divisorOf(uint32_t extent) {
  return std::bit_cast<uint64_t>(Kind(std::max(extent, 1U)));
}

float shareOfDevice(const Geometry &geometry, const GeometryLimits &limits, bool isGpu) {
  const float groupsForUnit =
      static_cast<float>(geometry.groups) / static_cast<float>(limits.computeUnits);
  const float groupOfUnit = static_cast<float>(geometry.groupSize) /
                            static_cast<float>(std::max(limits.residentThreads, 1U));
  return std::min(groupsForUnit * (isGpu ? std::min(groupOfUnit, 1.0F) : 1.0F), 1.0F);
}

/// Where each part of a launch's scratch memory starts.
struct ScratchLayout {
  ScratchLayout(const Geometry &geometry, uint64_t argumentBytes) {
    const auto place = [&](uint64_t &part, uint64_t bytes) {
      part = size;
      size = saturatingSum(saturatingSum(size, bytes), -bytes % scratchAlignment);
    };
    place(arguments, argumentBytes);
    place(reductionRecords, saturatingProduct(geometry.groups, geometry.scratch.reductionRecord));
    place(teamAreas, saturatingProduct(geometry.groups, geometry.scratch.teamArea));
    place(threadAreas, saturatingProduct(geometry.groups, geometry.scratch.threadAreas));
    place(stacks, saturatingProduct(geometry.groups, geometry.scratch.stacks));
  }

  uint64_t size = 0;
  uint64_t arguments = 0;
  uint64_t reductionRecords = 0;
  uint64_t teamAreas = 0;
  uint64_t threadAreas = 0;
  uint64_t stacks = 0;
};

} // namespace

LoadedKernel::LoadedKernel(LoadedImage &image, const Kernel &kernel)
    : image(image), kernel(kernel),
      label(kernel.location.empty() ? concat("kernel ", kernel.name)
                                    : concat("kernel ", kernel.name, " (", kernel.location, ")")) {
  for (const ArgumentType &argument : kernel.arguments)
    parameterBytes.push_back(argument.bytes);
}

tgt_rtl_kernel_info LoadedKernel::info() const {
  const Variant &variant = *built.variant;
  const bool gpuShape = variant.shape == Shape::Gpu;
  const uint32_t threads = mostThreads(variant, limits);
  return {.parameter_bytes = parameterBytes.data(),
          .parameter_count = static_cast<uint32_t>(parameterBytes.size()),
          .max_threads = threads,
          .resident_threads = gpuShape ? std::max(limits.residentThreads, threads) : threads,
          .static_team_bytes = gpuShape ? variant.localBytes : variant.teamAreaBytes,
          .max_dynamic_team_bytes =
              limits.localMemoryBytes - std::min(variant.localBytes, limits.localMemoryBytes)};
}

tgt_rtl_kernel_description LoadedKernel::description() const {
  const auto told = [](std::optional<uint32_t> number) {
    return number ? static_cast<int32_t>(*number) : -1;
  };
  const ThreadResources resources = built.program->resources();
  return {built.variant->plan.c_str(), built.variant->missedPlan.c_str(), told(resources.registers),
          told(resources.spillBytes)};
}

std::optional<uint64_t> LoadedKernel::latestPointer(uint32_t parameter) const {
  if (parameter >= kernel.arguments.size() || kernel.argumentWords() > maxDirectArguments ||
      kernel.arguments[parameter].kind != ArgumentType::Kind::Pointer)
    return std::nullopt;
  size_t word = 0;
  for (const ArgumentType &earlier : std::span(kernel.arguments).first(parameter))
    word += earlier.words();
  return built.program->latestArgument(word);
}

uint64_t LoadedKernel::hostArguments() const {
  const DeviceInfo &info = image.device.info;
  return info.transferMode == TransferMode::Staged && !info.hostMemoryLacksAtomics
             ? kernel.reductionResults
             : 0;
}

bool LoadedKernel::talksToHost() const {
  return lists(*built.variant, LaunchField::Messages) || lists(*built.variant, LaunchField::Clock);
}

std::optional<uint64_t> LoadedKernel::addressArguments() {
  std::call_once(addressesSought, [&] {
    if (!built.program->isHostCode)
      addresses =
          findAddressArguments(image.contents.read(built.variant->spirv), kernel, *built.variant);
  });
  return addresses;
}

uint64_t LoadedKernel::readOnlyArguments() {
  std::call_once(readOnlySought, [&] {
    if (!built.program->isHostCode)
      readOnly = findReadOnlyArguments(image.contents.read(built.variant->spirv), kernel);
  });
  return readOnly;
}

void LoadedKernel::ensureBuilt() {
  if (isBuilt.load(std::memory_order_acquire))
    return;
  const std::scoped_lock lock(buildMutex);
  if (built.program)
    return;
  const CodeCollector code;
  try {
    if (image.hostCode != nullptr && kernel.variants.at(0).spirv.size == 0) {
      built = {&kernel.variants.front(), std::make_unique<HostProgram>(image.hostCode, kernel)};
    } else if (built = loadKernelAtHand(image.device, image.contents, kernel); built.program) {
      image.device.prebuilder.noteUse(image.contents, kernel);
    } else {
      image.device.prebuilder.startFor(image.contents, image.bytes, kernel);
      built = buildKernel(image.device, image.contents, kernel);
    }
  } catch (const Error &error) {
    throw Error("cannot build ", label, " for ", image.device.info.name, ": ", error.what());
  }
  limits = limitsOf(image.device, built);
  if (!image.device.info.isGpu)
    crashWatch.emplace(reinterpret_cast<tgt_rtl_kernel *>(this), code.ranges);
  if (image.device.info.specialises && image.device.prebuilder.isEnabled())
    specialiser.emplace(image, kernel, built);
  isBuilt.store(true, std::memory_order_release);
}

void LoadedKernel::launch(Queue &queue, tgt_rtl_launch &request) {
  ensureBuilt();
  queue.prepareLaunch();
  try {
    if (&queue.device != &image.device)
      throw Error("the queue belongs to another device");
    if (request.argument_count != kernel.argumentWords())
      throw Error("it takes ", kernel.argumentWords(), " arguments and was given ",
                  request.argument_count, ". Compile and link the program again");
    const Geometry geometry = chooseGeometry(kernel, *built.variant, request, limits);
    for (uint64_t earlier = 0; earlier < geometry.groupsInAll; earlier += geometry.groups)
      enqueue(queue, request, geometry, earlier);
    request.granted_teams = geometry.teams;
    request.granted_threads = geometry.threads;
    if (Queue::isProfiling())
      request.share_of_device = shareOfDevice(geometry, limits, image.device.info.isGpu);
  } catch (const Error &error) {
    throw Error("cannot launch ", label, " on ", image.device.info.name, ": ", error.what());
  }
}

void LoadedKernel::enqueue(Queue &queue, const tgt_rtl_launch &request, const Geometry &geometry,
                           uint64_t earlierGroups) {
  Device &device = image.device;
  const Variant &variant = *built.variant;
  const std::span arguments(request.arguments, request.argument_count);
  const bool direct = arguments.size() <= maxDirectArguments;
  const ScratchLayout layout(geometry, direct ? 0 : arguments.size_bytes());
  const uint64_t scratch = addressOf(queue.buffers.scratch(layout.size));

  std::unique_ptr<MessageSlot> messages;
  Clock *clock = nullptr;
  const auto valueOf = [&](LaunchField field) -> uint64_t {
    switch (field) {
    case LaunchField::Teams:
      return geometry.teams;
    case LaunchField::Threads:
      return geometry.threads;
    case LaunchField::ThreadLimit:
      return geometry.threadLimit;
    case LaunchField::DeviceNumber:
      return request.device_number;
    case LaunchField::DeviceCount:
      return request.device_count;
    case LaunchField::Globals:
      return image.globalsAddress();
    case LaunchField::Heap:
      return addressOf(device.heap());
    case LaunchField::HeapBytes:
      return device.heapBytes();
    case LaunchField::Messages:
      if (!messages)
        messages = queue.buffers.takeMessageSlot();
      return addressOf(messages->address());
    case LaunchField::MessageBytes:
      return MessageSlot::bytes(device);
    case LaunchField::Clock:
      clock = &device.clock();
      return addressOf(clock->address());
    case LaunchField::ReductionCounters:
      return addressOf(queue.buffers.reductionCounters());
    case LaunchField::ReductionRecords:
      return scratch + layout.reductionRecords;
    case LaunchField::TeamAreas:
      return scratch + layout.teamAreas;
    case LaunchField::TeamAreaBytes:
      return geometry.scratch.teamArea;
    case LaunchField::ThreadAreas:
      return scratch + layout.threadAreas;
    case LaunchField::Stacks:
      return scratch + layout.stacks;
    case LaunchField::StackBytes:
      return limits.stackBytes;
    case LaunchField::DynamicTeamBytes:
      return request.dynamic_team_bytes;
    case LaunchField::TeamsY:
      return std::max(request.teams[1], 1U);
    case LaunchField::TeamsZ:
      return std::max(request.teams[2], 1U);
    case LaunchField::ThreadsY:
      return std::max(request.threads[1], 1U);
    case LaunchField::ThreadsZ:
      return std::max(request.threads[2], 1U);
    case LaunchField::ComputeUnits:
      return limits.computeUnits;
    case LaunchField::DefaultTeams:
      return limits.defaultTeams;
    case LaunchField::DefaultThreads:
      return limits.defaultThreads;
    case LaunchField::TripCount:
      return request.trip_count;
    case LaunchField::TeamsAsked:
      return request.teams[0] != 0 ? request.teams[0] : limits.defaultTeams;
    case LaunchField::ThreadsAsked:
      return request.threads[0] != 0 ? request.threads[0] : limits.defaultThreads;
    case LaunchField::Cancellation:
      return request.cancellation != 0 ? 1 : 0;
    case LaunchField::EarlierGroups:
      return earlierGroups;
    case LaunchField::TeamsXDivisor:
      return divisorOf<TeamsDivisor>(firstExtent(geometry.teams, request.teams));
    case LaunchField::TeamsYDivisor:
      return divisorOf<TeamsDivisor>(request.teams[1]);
    case LaunchField::ThreadsXDivisor:
      return divisorOf<ThreadsDivisor>(firstExtent(geometry.threads, request.threads));
    case LaunchField::ThreadsYDivisor:
      return divisorOf<ThreadsDivisor>(request.threads[1]);
    }
    throw Error("it has an unknown parameter. Link the program again");
  };

  std::vector<uint64_t> &parameters = queue.buffers.parameters;
  if (direct) {
    parameters.assign(arguments.begin(), arguments.end());
  } else {
    parameters.assign(1, scratch + layout.arguments);
    queue.submitCopyOf(pointerTo(parameters.front()), arguments);
  }
  for (const LaunchField field : variant.launchFields)
    parameters.push_back(valueOf(field));

  Grid grid{geometry.groups, geometry.groupSize};
  grid.isBrief = geometry.isBrief;
  if (variant.usesLocalMemory)
    grid.localBytes = geometry.localBytes;
  const Specialiser::Choice choice =
      specialiser ? specialiser->choose(parameters) : Specialiser::Choice{*built.program};
  queue.launch(label, choice.program, grid, parameters, std::move(messages), clock,
               request.is_in_loop != 0, choice.times);
}

} // namespace ompspirv

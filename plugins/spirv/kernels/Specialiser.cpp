#include "kernels/Specialiser.h"

#include "kernels/LoadedImage.h"

#include <algorithm>
#include <utility>

namespace ompspirv {
namespace {

using namespace std::chrono_literals;

constexpr uint64_t fewestLaunches = 4;
/// Loading a version that an earlier run left in the cache takes some tenths of a millisecond.
constexpr auto ageForLoading = 10ms;
/// The process that builds one holds the card up for about 15 ms when it starts.
constexpr auto ageForBuilding = 500ms;

bool isSize(LaunchField field) {
  using enum LaunchField;
  constexpr std::array sizes{Teams,        Threads,       ThreadLimit,     TeamsY,
                             TeamsZ,       ThreadsY,      ThreadsZ,        TripCount,
                             TeamsAsked,   ThreadsAsked,  TeamsXDivisor,   TeamsYDivisor,
                             ComputeUnits, EarlierGroups, ThreadsXDivisor, ThreadsYDivisor};
  return std::ranges::find(sizes, field) != sizes.end();
}

/// Addresses differ from run to run, and a constant float saves next to nothing.
std::vector<FixedParameter> candidatesOf(const Kernel &kernel, const Variant &variant) {
  std::vector<FixedParameter> candidates;
  if (kernel.argumentWords() > maxDirectArguments)
    return candidates;
  uint32_t index = 0;
  for (const ArgumentType &argument : kernel.arguments) {
    if (argument.kind == ArgumentType::Kind::Integer && argument.words() == 1)
      candidates.push_back({.index = index, .bytes = argument.bytes});
    index += argument.words();
  }
  for (const LaunchField field : variant.launchFields) {
    if (isSize(field))
      candidates.push_back({.index = index});
    ++index;
  }
  return candidates;
}

uint64_t valueOf(const FixedParameter &parameter, std::span<const uint64_t> parameters) {
  return parameters[parameter.index] & UINT64_MAX >> (64 - 8 * parameter.bytes);
}

} // namespace

Specialiser::Specialiser(LoadedImage &image, const Kernel &kernel, const BuiltKernel &general)
    : image(image), kernel(kernel), general(general),
      steady(candidatesOf(kernel, *general.variant)) {}

Specialiser::Choice Specialiser::choose(std::span<const uint64_t> parameters) {
  std::unique_lock lock(mutex);
  const auto version = std::ranges::find_if(versions, [&](const Version &each) {
    return std::ranges::all_of(each.fixed, [&](const FixedParameter &parameter) {
      return valueOf(parameter, parameters) == parameter.value;
    });
  });
  if (version == versions.end()) {
    watch(parameters);
    return {*general.program};
  }
  if (!version->isFaster) {
    Contest &contest = version->contest;
    if (LaunchTimes *times = contest.takeTurn())
      return {contest.isChallengersTurn() ? *version->program : *general.program, times,
              std::move(lock)};
    version->isFaster = contest.hasChallengerWon();
  }
  return {version->isFaster.value_or(false) ? *version->program : *general.program};
}

void Specialiser::watch(std::span<const uint64_t> parameters) {
  if (steadyLaunches == 0)
    for (FixedParameter &parameter : steady)
      parameter.value = valueOf(parameter, parameters);
  const size_t changed = std::erase_if(steady, [&](const FixedParameter &parameter) {
    return valueOf(parameter, parameters) != parameter.value;
  });
  if (steady.empty())
    return;
  if (steadyLaunches == 0 || changed != 0) {
    steadyLaunches = 0;
    steadySince = lastLaunch = Clock::now();
    longestPause = {};
    ageAtNextLook = ageForLoading;
    isOrdered = false;
  }
  // A program may launch once, check the result at length, and only then start its loop.
  const Clock::time_point now = Clock::now();
  longestPause = std::max(longestPause, now - std::exchange(lastLaunch, now));
  const Clock::duration age = now - steadySince - longestPause;
  if (++steadyLaunches >= fewestLaunches && age >= ageAtNextLook)
    seekVersion(age);
}

void Specialiser::seekVersion(Clock::duration age) {
  ageAtNextLook = std::max<Clock::duration>(age + age / 4, ageForBuilding);
  std::unique_ptr<DriverProgram> program =
      loadVersion(image.device, image.contents, kernel, *general.variant, steady);
  if (program) {
    // With more registers, a group of the launch's size might not fit.
    const bool fits = program->maxThreads >= general.program->maxThreads;
    versions.push_back({steady, std::move(program), fits ? std::nullopt : std::optional(false)});
  } else if (age >= ageForBuilding && !isOrdered) {
    isOrdered = image.device.prebuilder.orderVersion(image.contents, image.bytes, kernel, steady);
  }
}

} // namespace ompspirv

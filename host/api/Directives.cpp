#include "host/api/Directives.h"

#include "host/devices/Runtime.h"
#include "host/launch/CrashReport.h"
#include "host/launch/Region.h"
#include "host/mapping/Construct.h"
#include "host/mapping/Notes.h"
#include "host/sanitizer/Sanitizer.h"
#include "host/stock/Stock.h"
#include "host/tracing/Ompt.h"
#include "host/tracing/Profile.h"
#include "host/tracing/Report.h"

namespace ompspirv {
namespace {

struct DataDirective {
  const char *name;
  ompt::Directive kind;
  void (Construct::*run)();
  const char *stockFunction;
};

constexpr DataDirective enterData{"target enter data", ompt::Directive::EnterData,
                                  &Construct::enterData, "__tgt_target_data_begin_mapper"};
constexpr DataDirective exitData{"target exit data", ompt::Directive::ExitData,
                                 &Construct::exitData, "__tgt_target_data_end_mapper"};
constexpr DataDirective update{"target update", ompt::Directive::Update, &Construct::update,
                               "__tgt_target_data_update_mapper"};

/// How the program has called a directive.
enum class Form : uint8_t { Plain, Nowait, Queueing };

/// Waits for the thread's queued work, unless the directive will run in the same queue. A mapper
/// is the program's own code, which could do anything.
void followQueuedWork(const Target &target, const MapClauses &clauses) {
  const bool hasMappers =
      clauses.mappers != nullptr && std::any_of(clauses.mappers, clauses.mappers + clauses.count,
                                                [](Mapper mapper) { return mapper != nullptr; });
  Backlog::finishHeld(hasMappers ? nullptr : target.device);
}

/// False if the process is too near its end.
bool runData(const DataDirective &directive, Form form, const Ident *location, int64_t number,
             const MapClauses &given) {
  const Notes notes(given, directive.kind == ompt::Directive::ExitData);
  const MapClauses &clauses = notes.clauses();
  Runtime &runtime = Runtime::get();
  const Target target = runtime.forConstruct(number);
  if (runtime.isTooLate())
    return false;
  followQueuedWork(target, clauses);
  if (target.isStock()) {
    reinterpret_cast<decltype(&__tgt_target_data_begin_mapper)>(stock::symbol(
        directive.stockFunction))(location, target.stockNumber, static_cast<int32_t>(clauses.count),
                                  clauses.bases, clauses.begins, clauses.sizes, clauses.types,
                                  clauses.names, clauses.mappers);
  } else if (OffloadDevice *device = target.device) {
    const ompt::Region event(directive.kind, form == Form::Nowait, device->number);
    if (wants(Info::Arguments))
      inform(device->number, directive.name, describeLocation(location));
    const profile::HostSpan span(directive.name, location);
    const sanitizer::InDirective inDirective(location);
    Construct construct(*device, clauses);
    construct.stream.mayStayQueued = form == Form::Queueing && runtime.letsWorkStayQueued();
    (construct.*directive.run)();
  }
  return true;
}

/// False if the process is too near its end. Sets `name` as soon as it is known.
bool runKernel(OffloadDevice &device, const Ident *location, const void *region,
               const KernelArguments &arguments, const MapClauses &clauses, Form form,
               const char *&name) {
  if (const uint64_t unknown = arguments.flags & ~KernelArguments::knownFlags)
    throw Error("it has the flags ", hexadecimal(unknown),
                ", which clang 22 never sets; build the program with clang 22");
  const Runtime &runtime = Runtime::get();
  if (runtime.isTooLate())
    return false;
  const OffloadDevice::RegionKernel kernel = device.beginKernel(region);
  if (kernel.image == nullptr && isLeftBehind())
    return false;
  if (kernel.image == nullptr && isExiting())
    throw Error("its image has been unloaded; offload from an atexit handler or a static "
                "destructor, which run before that, rather than from a destructor function");
  if (kernel.image == nullptr)
    throw Error("it has no SPIR-V image to run on device ", device.number,
                "; compile and link its file with -fopenmp-targets=spirv64");
  name = kernel.name;
  if (!kernel.isBuilt) {
    nameForCrashes(device, kernel.handle,
                   concat("target region ", describeKernel(name), describeLocation(location)));
    device.buildKernel(region, kernel);
  }

  const ompt::Region event(ompt::Directive::Target, arguments.nowait(), device.number);
  if (wants(Info::Arguments))
    inform(device.number, "target region ", describeKernel(name), describeLocation(location));
  const profile::HostSpan span("target", location, name);
  sanitizer::InDirective inDirective(location);
  runRegion(device, kernel, arguments, clauses, runtime.deviceCount(),
            form == Form::Queueing && runtime.letsWorkStayQueued());
  --kernel.image->runningKernels;
  return true;
}

int32_t launchRegion(Form form, const void *caller, const Ident *location, int64_t device,
                     int32_t teams, int32_t threads, const void *region,
                     KernelArguments *arguments) {
  const char *name = nullptr;
  try {
    {
      const Target target = Runtime::get().forConstruct(device);
      const auto runOnStock = [&](KernelArguments *passed) {
        return OMP_SPIRV_STOCK(__tgt_target_kernel)(location, target.stockNumber, teams, threads,
                                                    region, passed);
      };
      if (arguments->version != KernelArguments::supportedVersion) {
        if (target.device == nullptr)
          return target.isStock() ? runOnStock(arguments) : 1;
        throw Error("its arguments have version ", arguments->version,
                    ", which is not clang 22's; build the program with clang 22");
      }
      const Notes notes(arguments->clauses(), false);
      followQueuedWork(target, notes.clauses());
      if (target.isHost())
        return 1;
      if (target.isStock()) {
        KernelArguments plain = arguments->with(notes.clauses());
        return runOnStock(&plain);
      }
      ompt::setCaller(caller);
      if (runKernel(*target.device, location, region, *arguments, notes.clauses(), form, name))
        return 0;
    }
    Runtime::abandon(arguments->nowait());
    return 0;
  } catch (const std::exception &error) {
    stop(concat("target region", name != nullptr ? " " + describeKernel(name) : "",
                describeLocation(location), ": ", error.what()));
  }
}

} // namespace

void __tgt_register_lib(const BinaryDescriptor *descriptor) {
  orStop([&] { Runtime::withoutDevices().registerModule(descriptor); });
}

void __tgt_unregister_lib(const BinaryDescriptor *descriptor) {
  orStop([&] { Runtime::withoutDevices().unregisterModule(descriptor); });
}

int32_t __tgt_target_kernel(const Ident *location, int64_t device, int32_t teams, int32_t threads,
                            const void *region, KernelArguments *arguments) {
  return launchRegion(Form::Plain, __builtin_return_address(0), location, device, teams, threads,
                      region, arguments);
}

int32_t __tgt_spirv_queue_kernel(const Ident *location, int64_t device, int32_t teams,
                                 int32_t threads, const void *region, KernelArguments *arguments) {
  return launchRegion(Form::Queueing, __builtin_return_address(0), location, device, teams, threads,
                      region, arguments);
}

void __tgt_spirv_wait() try { Backlog::finishHeld(); } catch (const std::exception &error) {
  stop(concat("queued work: ", error.what()));
}

int64_t __tgt_spirv_device_number(int64_t number) {
  return number == defaultDevice ? orStop([] { return Runtime::get().deviceCount(); }) : number;
}

#define OMP_SPIRV_DEFINE_DATA(function, directive, form)                                           \
  void function(OMP_SPIRV_DATA_PARAMETERS) try {                                                   \
    ompt::setCaller(__builtin_return_address(0));                                                  \
    if (!runData(directive, Form::form, location, device,                                          \
                 {static_cast<uint32_t>(count), bases, begins, sizes, types, names, mappers}))     \
      Runtime::abandon(Form::form == Form::Nowait);                                                \
  } catch (const std::exception &error) {                                                          \
    stop(concat((directive).name, describeLocation(location), ": ", error.what()));                \
  }
OMP_SPIRV_DEFINE_DATA(__tgt_target_data_begin_mapper, enterData, Plain)
OMP_SPIRV_DEFINE_DATA(__tgt_target_data_end_mapper, exitData, Plain)
OMP_SPIRV_DEFINE_DATA(__tgt_target_data_update_mapper, update, Plain)
OMP_SPIRV_DEFINE_DATA(__tgt_target_data_begin_nowait_mapper, enterData, Nowait)
OMP_SPIRV_DEFINE_DATA(__tgt_target_data_end_nowait_mapper, exitData, Nowait)
OMP_SPIRV_DEFINE_DATA(__tgt_target_data_update_nowait_mapper, update, Nowait)
OMP_SPIRV_DEFINE_DATA(__tgt_spirv_queue_data_begin, enterData, Queueing)
OMP_SPIRV_DEFINE_DATA(__tgt_spirv_queue_data_end, exitData, Queueing)
OMP_SPIRV_DEFINE_DATA(__tgt_spirv_queue_data_update, update, Queueing)

/// libomp calls this to poll a nowait region that has left a handle. Only the stock library's do.
OMP_SPIRV_EXPORT void __tgt_target_nowait_query(void **handle) {
  orStop([&] { OMP_SPIRV_STOCK(__tgt_target_nowait_query)(handle); });
}

// A mapper calls back here also when the stock library is the one that runs it.
int64_t __tgt_mapper_num_components(void *handle) {
  if (handle == ItemList::beingExpanded())
    return ItemList::componentCount;
  return orStop([&] { return OMP_SPIRV_STOCK(__tgt_mapper_num_components)(handle); });
}

void __tgt_push_mapper_component(void *handle, char *base, char *begin, int64_t size, uint64_t type,
                                 const char *name) {
  orStop([&] {
    if (Note{size} == Note::List) {
      const Notes notes({1, &base, &begin, &size, &type, nullptr, nullptr}, false);
      const MapClauses &listed = notes.clauses();
      for (uint32_t index = 1; index < listed.count; ++index)
        __tgt_push_mapper_component(handle, listed.bases[index], listed.begins[index],
                                    listed.sizes[index], listed.types[index], name);
    } else if (handle == ItemList::beingExpanded()) {
      static_cast<ItemList *>(handle)->addComponent(addressOf(base), addressOf(begin), size, type,
                                                    name);
    } else {
      OMP_SPIRV_STOCK(__tgt_push_mapper_component)(handle, base, begin, size, type, name);
    }
  });
}

} // namespace ompspirv

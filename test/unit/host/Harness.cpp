#include "Harness.h"

namespace ompspirv::test {
namespace {

constexpr const char *kernelName = "__omp_offloading_1_2__Z4stepPd_l7";
thread_local const fake::RegionKernel *runningKernel;

struct Arrays {
  explicit Arrays(const Clauses &clauses) {
    for (const Clause &clause : clauses) {
      bases.push_back(pointerTo(addressOf(clause.base)));
      begins.push_back(pointerTo(addressOf(clause.begin)));
      sizes.push_back(static_cast<int64_t>(clause.size));
      types.push_back(clause.type);
      names.push_back(clause.name);
      mappers.push_back(clause.mapper);
    }
  }

  void passTo(decltype(&__tgt_target_data_begin_mapper) function, int device) {
    function(nullptr, device, static_cast<int32_t>(bases.size()), bases.data(), begins.data(),
             sizes.data(), types.data(), names.data(), mappers.data());
  }

  std::vector<char *> bases, begins;
  std::vector<int64_t> sizes;
  std::vector<uint64_t> types;
  std::vector<const char *> names;
  std::vector<Mapper> mappers;
};

} // namespace

std::vector<char *> enter(const Clauses &clauses, int device) {
  Arrays arrays(clauses);
  arrays.passTo(__tgt_target_data_begin_mapper, device);
  return arrays.bases;
}

void leave(const Clauses &clauses, int device) {
  Arrays(clauses).passTo(__tgt_target_data_end_mapper, device);
}

void update(const Clauses &clauses, int device) {
  Arrays(clauses).passTo(__tgt_target_data_update_mapper, device);
}

Program::Program(const std::vector<Global> &globals, bool unifiedMemory) {
  image.kernels[kernelName] = [this](auto arguments) {
    (*(queuedKernel != nullptr ? queuedKernel : runningKernel))(arguments);
  };
  entries.push_back({0, 1, OffloadEntry::openMPKind, 0, &region, kernelName});
  for (const Global &global : globals) {
    image.globals[global.name] = global.initial;
    if (global.host != nullptr)
      entries.push_back({0, 1, OffloadEntry::openMPKind, global.flags,
                         pointerTo(addressOf(global.host)), global.name, global.initial.size()});
  }
  if (unifiedMemory)
    entries.push_back({0, 1, OffloadEntry::openMPKind, OffloadEntry::requiresFlag, nullptr,
                       ".requires", 0, OffloadEntry::requiresUnifiedSharedMemory});
  const auto *bytes = reinterpret_cast<const char *>(&image);
  deviceImage = {bytes, bytes + sizeof image, entries.data(), entries.data() + entries.size()};
  descriptor = {1, &deviceImage, deviceImage.entriesBegin, deviceImage.entriesEnd};
  __tgt_register_lib(&descriptor);
}

Program::~Program() { __tgt_unregister_lib(&descriptor); }

int Program::run(const Clauses &clauses, const fake::RegionKernel &kernel, int device,
                 bool nowait) {
  runningKernel = &kernel;
  return launch(__tgt_target_kernel, clauses, device, nowait);
}

int Program::queue(const Clauses &clauses, const fake::RegionKernel &kernel, int device) {
  queuedKernel = &kernel;
  return launch(__tgt_spirv_queue_kernel, clauses, device, false);
}

int Program::launch(decltype(&__tgt_target_kernel) entryPoint, const Clauses &clauses, int device,
                    bool nowait) {
  Arrays arrays(clauses);
  KernelArguments arguments{KernelArguments::supportedVersion,
                            static_cast<uint32_t>(clauses.size()),
                            arrays.bases.data(),
                            arrays.begins.data(),
                            arrays.sizes.data(),
                            arrays.types.data(),
                            arrays.names.data(),
                            arrays.mappers.data()};
  arguments.flags = nowait ? KernelArguments::nowaitFlag : 0;
  return entryPoint(nullptr, device, -1, 0, &region, &arguments);
}

HostTest::HostTest() {
  // A forked child may not offload, so a death test must start the program afresh.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  fake::counts.allocations = fake::counts.writes = fake::counts.reads = fake::counts.waits = 0;
}

void HostTest::TearDown() {
  EXPECT_EQ(fake::counts.blocks.exchange(0), 0);
  EXPECT_EQ(fake::counts.queues, 0);
}

} // namespace ompspirv::test

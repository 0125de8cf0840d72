// Calls the entry points as clang's code does.
#pragma once

#include "FakePlugin.h"
#include "host/api/Directives.h"
#include "host/api/Libomp.h"

#include <gtest/gtest.h>

namespace ompspirv::test {

using namespace maptype;
using maptype::close;
using maptype::remove;
inline constexpr uint64_t tofrom = to | from;
inline constexpr uint64_t parameter = kernelParameter;
inline constexpr uint64_t memberOfFirst = uint64_t{1} << memberOfShift;

struct Clause {
  const void *base;
  const void *begin;
  size_t size;
  uint64_t type;
  Mapper mapper = nullptr;
  const char *name = nullptr;
};
using Clauses = std::vector<Clause>;

template <class T>
Clause whole(const T &object, uint64_t type) {
  return {&object, &object, sizeof object, type};
}

template <class T>
Clause section(const T *base, ptrdiff_t first, size_t count, uint64_t type) {
  return {base, base + first, count * sizeof(T), type};
}

template <class T>
Clause attachment(T *const &pointer, ptrdiff_t first = 0) {
  return {&pointer, pointer + first, sizeof(void *), attach};
}

template <class T>
T *as(uint64_t argument) {
  return reinterpret_cast<T *>(argument);
}

/// Gives the bases as the call left them.
std::vector<char *> enter(const Clauses &clauses, int device = 0);
void leave(const Clauses &clauses, int device = 0);
void update(const Clauses &clauses, int device = 0);

/// The device's copy of a mapped object.
template <class T>
T &onDevice(T &object, int device = 0) {
  void *copy = omp_get_mapped_ptr(&object, device);
  if (copy == nullptr)
    throw std::logic_error("not mapped");
  return *static_cast<T *>(copy);
}

inline bool isMapped(const void *address, int device = 0) {
  return omp_target_is_present(address, device) != 0;
}

/// A module with one kernel, which runs whatever `run` is given. Registered while it lives.
class Program {
public:
  struct Global {
    const char *name;
    const void *host;
    std::vector<char> initial;
    uint32_t flags = 0;
  };

  explicit Program(const std::vector<Global> &globals = {}, bool unifiedMemory = false);
  ~Program();
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;

  int run(const Clauses &clauses, const fake::RegionKernel &kernel, int device = 0,
          bool nowait = false);
  /// Lets it stay queued. This kernel then serves all later regions too.
  int queue(const Clauses &clauses, const fake::RegionKernel &kernel, int device = 0);

private:
  int launch(decltype(&__tgt_target_kernel) entryPoint, const Clauses &clauses, int device,
             bool nowait);

  const fake::RegionKernel *queuedKernel = nullptr;
  char region = 0;
  fake::Image image;
  std::vector<OffloadEntry> entries;
  DeviceImage deviceImage{};
  BinaryDescriptor descriptor{};
};

template <class T>
std::vector<char> bytesOf(const T &value) {
  const auto *begin = reinterpret_cast<const char *>(&value);
  return {begin, begin + sizeof value};
}

/// Fails a test that leaves a device block or a queue behind.
class HostTest : public testing::Test {
protected:
  HostTest();
  void TearDown() override;

  Program program;
};

} // namespace ompspirv::test

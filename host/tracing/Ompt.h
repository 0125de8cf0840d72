// The OMPT device callbacks. libomp owns the tool; we fetch its callbacks and fire them.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

namespace ompspirv::ompt {

/// Set while a tool is active. Without one, each class below costs a test of this flag.
inline std::atomic<bool> active;

/// Starts libomp if need be. `countDevices` gives the host's device number.
void connect(int (*countDevices)());

void deviceInitialized(int device, const char *name);
void imageLoaded(int device, std::span<const char> image, uint64_t id);
void imageUnloaded(int device, uint64_t id);
/// For every device that was initialised.
void finalizeDevices();

/// The values of `ompt_target_t` and `ompt_target_data_op_t`.
enum class Directive : uint8_t { Target = 1, EnterData, ExitData, Update };
enum class Operation : uint8_t {
  Allocate = 1,
  ToDevice,
  FromDevice,
  Delete,
  Associate,
  Disassociate
};

inline constexpr int hostDevice = -1;

/// Names the user's call for the events of this thread, until the next one.
void setCaller(const void *returnAddress);

/// Each of these reports its beginning when made and its end when destroyed.
class Scope {
public:
  Scope(const Scope &) = delete;
  Scope &operator=(const Scope &) = delete;

protected:
  Scope() = default;
  ~Scope() = default;
  const bool reported = active.load(std::memory_order_acquire);
};

class Region : Scope {
public:
  Region(Directive directive, bool nowait, int device)
      : directive(directive), nowait(nowait), device(device) {
    if (reported)
      fire(true);
  }
  ~Region() {
    if (reported)
      fire(false);
  }

private:
  void fire(bool begins) const;

  Directive directive;
  bool nowait;
  int device;
};

class DataOperation : Scope {
public:
  DataOperation(Operation operation, const void *source, int sourceDevice, const void *destination,
                int destinationDevice, uint64_t size)
      : operation(operation), source(source), destination(destination), sourceDevice(sourceDevice),
        destinationDevice(destinationDevice), size(size) {
    if (reported)
      fire(true);
  }
  ~DataOperation() {
    if (reported)
      fire(false);
  }

  static DataOperation transfer(bool toDevice, const void *host, const void *onDevice, int device,
                                uint64_t size) {
    if (toDevice)
      return {Operation::ToDevice, host, hostDevice, onDevice, device, size};
    return {Operation::FromDevice, onDevice, device, host, hostDevice, size};
  }

  void setDestination(const void *address) { destination = address; }

private:
  void fire(bool begins) const;

  Operation operation;
  const void *source;
  const void *destination;
  int sourceDevice;
  int destinationDevice;
  uint64_t size;
  mutable uint64_t id = 0;
};

class Submission : Scope {
public:
  explicit Submission(uint32_t teams) : teams(teams) {
    if (reported)
      fire(true);
  }
  ~Submission() {
    if (reported)
      fire(false);
  }

private:
  void fire(bool begins) const;

  uint32_t teams;
  mutable uint64_t id = 0;
};

} // namespace ompspirv::ompt

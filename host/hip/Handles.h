#pragma once

#include "host/hip/Errors.h"

#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace ompspirv::hip {

/// The objects of one type that the program holds, so that a stale handle is an error and no crash.
/// A call keeps its object alive, even if another thread destroys the handle.
template <class Object, class Handle>
class Handles {
public:
  /// Never destroyed, since static destructors destroy streams too.
  static Handles &get() {
    static auto *const handles = new Handles;
    return *handles;
  }

  Handle add(std::shared_ptr<Object> object) {
    const std::scoped_lock lock(mutex);
    const auto handle = reinterpret_cast<Handle>(next += alignof(std::max_align_t));
    objects.emplace(handle, std::move(object));
    return handle;
  }

  std::shared_ptr<Object> find(Handle handle) {
    const std::scoped_lock lock(mutex);
    const auto found = objects.find(handle);
    require(found != objects.end(), hipErrorInvalidHandle);
    return found->second;
  }

  std::shared_ptr<Object> remove(Handle handle) {
    const std::scoped_lock lock(mutex);
    auto node = objects.extract(handle);
    require(!node.empty(), hipErrorInvalidHandle);
    return std::move(node.mapped());
  }

  template <class Predicate>
  std::vector<std::pair<Handle, std::shared_ptr<Object>>> select(const Predicate &isWanted) {
    std::vector<std::pair<Handle, std::shared_ptr<Object>>> selected;
    const std::scoped_lock lock(mutex);
    for (const auto &[handle, object] : objects)
      if (isWanted(*object))
        selected.emplace_back(handle, object);
    return selected;
  }

private:
  std::mutex mutex;
  std::unordered_map<Handle, std::shared_ptr<Object>> objects;
  uintptr_t next = 0;
};

} // namespace ompspirv::hip

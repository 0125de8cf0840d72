#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace ompspirv {

/// Built kernels on disk, shared by all of a user's processes. Nothing here fails: a cache that is
/// damaged, full or read-only acts as an empty one. Keys are SHA-256 digests in hexadecimal.
class KernelCache {
public:
  /// Keeps other processes that want the same key waiting, so that only one builds it.
  class Lock {
  public:
    Lock(const KernelCache &cache, const std::string &key);
    ~Lock();
    Lock(const Lock &) = delete;
    Lock &operator=(const Lock &) = delete;

  private:
    friend KernelCache;
    Lock(const KernelCache &cache, int64_t position);

    int file = -1;
  };

  /// An empty directory or a limit of 0 turns the cache off.
  KernelCache(const std::string &directory, uint64_t limitBytes);

  [[nodiscard]] bool enabled() const { return !directory.empty(); }
  [[nodiscard]] const std::filesystem::path &folder() const { return directory; }
  [[nodiscard]] std::optional<std::string> find(const std::string &key) const;
  void store(const std::string &key, std::string_view binary) const;

private:
  [[nodiscard]] std::filesystem::path pathOf(const std::string &key) const;
  void makeRoomFor(uint64_t size, int lockFile) const;
  /// Removes the least recently used entries, and returns the size of the rest.
  [[nodiscard]] uint64_t shrinkTo(uint64_t size) const;

  std::filesystem::path directory;
  uint64_t limitBytes;
};

} // namespace ompspirv

// An entry is the file KEY.kernel: the digest of key and binary, then the binary. The file `lock`
// holds the entries' total size; its byte 0 guards that, and one far byte stands for each key.
#include "kernels/KernelCache.h"

#include "common/Sha256.h"
#include "os/UserFolders.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <vector>

namespace ompspirv {
namespace {

namespace fs = std::filesystem;

constexpr size_t digestLength = 64;
constexpr std::string_view entrySuffix = ".kernel";

/// A process that was suspended in mid-build must not hold up the others for ever.
constexpr std::chrono::minutes longestWait(2);

class File {
public:
  explicit File(int descriptor) : descriptor(descriptor) {}
  ~File() {
    if (descriptor >= 0)
      close(descriptor);
  }
  File(const File &) = delete;
  File &operator=(const File &) = delete;

  const int descriptor;
};

/// An entry is code that will run, so one that another user could have written does not count.
bool isPrivate(int descriptor, struct stat &status) {
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::string seal(const std::string &key, std::string_view binary) {
  return sha256(key + sha256(binary));
}

/// Entries, and what a writer that was killed left of one. The folder may hold the user's files.
bool isOurs(const std::string &name) {
  return name.find_first_not_of("0123456789abcdef") == digestLength &&
         std::string_view(name).substr(digestLength).starts_with(entrySuffix);
}

int setLock(int file, short type, int64_t position, int64_t length) {
  struct flock range{};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  range.l_start = position;
  range.l_len = length;
  return fcntl(file, F_OFD_SETLK, &range);
}

} // namespace

KernelCache::Lock::Lock(const KernelCache &cache, const std::string &key)
    : Lock(cache, 1 + std::stoll(key.substr(0, 15), nullptr, 16)) {}

KernelCache::Lock::Lock(const KernelCache &cache, int64_t position) {
  if (!cache.enabled())
    return;
  createFolders(cache.directory);
  file = open((cache.directory / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (struct stat status{}; file >= 0 && !isPrivate(file, status)) {
    close(file);
    file = -1;
  }
  const auto deadline = std::chrono::steady_clock::now() + longestWait;
  while (file >= 0 && setLock(file, F_WRLCK, position, 1) != 0 &&
         (errno == EAGAIN || errno == EACCES) && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

KernelCache::Lock::~Lock() {
  if (file < 0)
    return;
  // Closing is not enough if another thread has forked meanwhile.
  setLock(file, F_UNLCK, 0, 0);
  close(file);
}

KernelCache::KernelCache(const std::string &directory, uint64_t limitBytes)
    : limitBytes(limitBytes) {
  std::error_code ignored;
  if (!directory.empty() && limitBytes != 0)
    this->directory = fs::absolute(directory, ignored);
}

fs::path KernelCache::pathOf(const std::string &key) const {
  return directory / (key + std::string(entrySuffix));
}

std::optional<std::string> KernelCache::find(const std::string &key) const {
  if (!enabled())
    return std::nullopt;
  const File file(open(pathOf(key).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status{};
  if (file.descriptor < 0 || !isPrivate(file.descriptor, status))
    return std::nullopt;
  const auto size = static_cast<uint64_t>(status.st_size);
  if (size <= digestLength || size > limitBytes)
    return std::nullopt;
  std::string contents(size, '\0');
  if (read(file.descriptor, contents.data(), size) != status.st_size ||
      !contents.starts_with(seal(key, std::string_view(contents).substr(digestLength))))
    return std::nullopt;
  futimens(file.descriptor, nullptr);
  return contents.erase(0, digestLength);
}

void KernelCache::store(const std::string &key, std::string_view binary) const {
  if (!enabled() || binary.empty() || digestLength + binary.size() > limitBytes)
    return;
  const std::string contents = seal(key, binary).append(binary);
  // Held to the end, so that a count of the folder misses no entry.
  const Lock lock(*this, int64_t{0});
  makeRoomFor(contents.size(), lock.file);

  std::string temporary = pathOf(key).string() + ".XXXXXX";
  const File file(mkostemp(temporary.data(), O_CLOEXEC));
  if (file.descriptor < 0)
    return;
  if (write(file.descriptor, contents.data(), contents.size()) != std::ssize(contents) ||
      rename(temporary.c_str(), pathOf(key).c_str()) != 0)
    unlink(temporary.c_str());
}

void KernelCache::makeRoomFor(uint64_t size, int lockFile) const {
  uint64_t total = 0;
  // Going well below the limit keeps the scans rare.
  if (pread(lockFile, &total, sizeof total, 0) != sizeof total || total > limitBytes - size)
    total = shrinkTo((limitBytes - size) / 4 * 3);
  total += size;
  std::ignore = pwrite(lockFile, &total, sizeof total, 0);
}

uint64_t KernelCache::shrinkTo(uint64_t size) const {
  struct Entry {
    fs::file_time_type used;
    uint64_t size;
    fs::path path;
  };
  std::vector<Entry> entries;
  uint64_t total = 0;
  std::error_code error;
  for (fs::directory_iterator file(directory, error), end; !error && file != end;
       file.increment(error)) {
    std::error_code vanished;
    const uint64_t bytes = file->file_size(vanished);
    if (vanished || !isOurs(file->path().filename()))
      continue;
    entries.push_back({file->last_write_time(vanished), bytes, file->path()});
    total += bytes;
  }
  std::ranges::sort(entries, {}, &Entry::used);
  for (const Entry &entry : entries)
    if (total > size && fs::remove(entry.path, error))
      total -= entry.size;
  return total;
}

} // namespace ompspirv

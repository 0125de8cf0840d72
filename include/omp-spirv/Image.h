// The image that the device linker embeds in an executable: standard SPIR-V modules, one for each
// kernel and shape, with a manifest. docs/image-format.md describes the bytes.
#pragma once

#include "omp-spirv/Formula.h"
#include "omp-spirv/Launch.h"

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ompspirv {

inline constexpr std::string_view imageMagic = "OMPSPIRV";
inline constexpr uint32_t imageFormatVersion = 2;

/// The manifest, in JSON, follows at once, and the blobs follow it.
struct ImageHeader {
  std::array<char, 8> magic;
  uint32_t version;
  uint32_t manifestBytes;
  uint64_t imageBytes;
  std::array<char, 64> manifestSha256;
};

/// A run of bytes in the image. `Image::read` checks its digest.
struct Blob {
  uint64_t offset = 0;
  uint64_t size = 0;
  std::string sha256;
};

enum class Shape : uint8_t {
  Cpu, ///< A team is one work-item.
  Gpu, ///< A team is one work-group.
};

/// What a launch's trip count counts.
enum class Distribution : uint8_t {
  None,
  AmongTeams,  ///< `distribute`: an iteration is work for a whole team.
  AmongThreads ///< `distribute parallel for`: an iteration is work for one thread.
};

/// How a kernel makes teams of a launch's work-items. With any but the first, it takes any number
/// of groups whose size is a power of two, and `Teams` and `Threads` are just those two numbers.
enum class TeamLayout : uint8_t {
  AsLaunched,      ///< A team is a group.
  WorkItem,        ///< Each work-item is a team.
  FewLanes,        ///< It picks a size up to a sub-group's.
  FewLanesOrGroup, ///< It may pick the whole group too.
  Spread,          ///< The program has one team, whose loop all groups share.
};

/// A variant compiled at link time with --aot.
struct NativeCode {
  /// `sm_90` holds PTX and `sm_90.cubin` machine code, `gfx90a` an AMD code object, and `pvc` an
  /// Intel GPU binary.
  std::string architecture;
  Blob code;
};

/// One way to run a kernel. The sizes are explained beside the `LaunchField` that each belongs to.
struct Variant {
  Shape shape = Shape::Cpu;
  Blob spirv;
  std::vector<NativeCode> native;
  std::vector<LaunchField> launchFields;
  bool needsWarps = false; ///< See `warpsFeature`.

  uint32_t maxThreads = 1;       ///< `Threads` must not exceed this.
  uint32_t preferredThreads = 0; ///< From num_threads clauses, for a launch that names none; or 0.
  /// The program cannot tell how many teams and threads run it, so clauses are only upper bounds.
  bool freeGeometry = false;
  bool loopsOverTeams = false;
  TeamLayout teamLayout = TeamLayout::AsLaunched;
  /// How many iterations of its loop suit one thread; only a matter of speed.
  uint32_t iterationsPerThread = 1;
  /// Unless it is empty, the kernel has no loop: it must get at least this many threads in all.
  Formula iterations;

  bool usesLocalMemory = false;
  uint64_t localBytes = 0;
  uint64_t teamAreaBytes = 0;
  uint64_t threadAreaBytes = 0;
  uint64_t reductionRecordBytes = 0;

  /// For profiles: its strategies in a few words, and what kept it from much faster ones, if
  /// anything did.
  std::string plan;
  std::string missedPlan;
};

/// A parameter of the source's kernel. It travels as 64-bit words, low bytes first, and what lies
/// past its `bytes` in the last word may be anything.
struct ArgumentType {
  /// Each is the letter that the manifest writes before the size, as in "p8 i4 f8 b24".
  enum class Kind : char { Pointer = 'p', Integer = 'i', Float = 'f', Bytes = 'b' };

  Kind kind = Kind::Bytes;
  uint32_t bytes = sizeof(uint64_t);

  [[nodiscard]] uint32_t words() const { return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t); }
  bool operator==(const ArgumentType &) const = default;
};

struct Kernel {
  std::string name;     ///< Of its offload entry.
  std::string location; ///< For messages: the demangled function and the line.
  /// The name in each of its modules, which drivers and profilers show.
  std::string entryPoint = formatOneEntryPoint;
  std::vector<ArgumentType> arguments;
  Distribution distribution = Distribution::None;
  bool bare = false; ///< `ompx_bare`: a launch gets exactly the sizes that it asks for, or fails.
  /// A bit for each argument that points to the result of a reduction over teams, and so to
  /// something that a launch touches once; only a matter of speed.
  uint64_t reductionResults = 0;
  /// Best first. Take the first of the wanted shape whose SPIR-V capabilities the device has.
  std::vector<Variant> variants;

  /// How many words a launch passes for `arguments`.
  [[nodiscard]] uint32_t argumentWords() const;
};

struct Symbol {
  std::string name;
  uint64_t offset = 0;
  uint64_t size = 0;
  /// Kernels find it only through relocated words, so another library's copy can take its place.
  bool isMovable = false;
};

/// All device globals share one buffer. It starts as `initial`, followed by zeros up to `size`.
struct Globals {
  uint64_t size = 0;
  uint64_t alignment = 1;
  Blob initial;
  /// Offsets of the 8-byte words in `initial` to which the buffer's address must be added.
  std::vector<uint64_t> relocations;
  std::vector<Symbol> symbols;
};

struct Manifest {
  std::string producer; ///< The product and version that linked it.
  std::vector<Kernel> kernels;
  Globals globals;
  /// Unless it is empty: a whole image of the same program, which a debugger can step through.
  Blob debugImage;
  /// Only in such an image, whose variants have no SPIR-V: a shared library with every entry point.
  Blob hostCode;
};

/// A view of an image's bytes, which must outlive it.
class Image {
public:
  [[nodiscard]] static bool hasMagic(std::span<const char> bytes);

  /// Throws `Error` unless the header and manifest are whole and every range lies in the image.
  explicit Image(std::span<const char> bytes);

  [[nodiscard]] const Manifest &manifest() const { return contents; }

  /// Throws `Error` if the blob is damaged. Checked here so that unused kernels cost nothing.
  [[nodiscard]] std::span<const char> read(const Blob &blob) const;

private:
  std::span<const char> blobs;
  Manifest contents;
};

class ImageWriter {
public:
  Blob add(std::span<const char> bytes);
  [[nodiscard]] std::string finish(const Manifest &manifest) const;

private:
  std::string blobs;
};

} // namespace ompspirv

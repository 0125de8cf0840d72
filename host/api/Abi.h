// The layouts and bits that clang 22 emits for the host side of an offloading program.
#pragma once

#include "omp-spirv/Flang.h"
#include <array>
#include <cstdint>
#include <span>

/// Marks an entry point. exports.map gives each its symbol version.
#define OMP_SPIRV_EXPORT extern "C" __attribute__((visibility("default")))

namespace ompspirv {

/// `ident_t`. Its text is `;file;function;line;column;;`.
struct Ident {
  std::array<int32_t, 4> reserved;
  const char *text;
};

struct OffloadEntry {
  static constexpr uint16_t supportedVersion = 1;
  static constexpr uint16_t openMPKind = 1;
  static constexpr uint32_t indirectFlag = 0x8;
  static constexpr uint32_t requiresFlag = 0x10;
  static constexpr uint32_t vtableFlag = 0x20;
  static constexpr uint64_t requiresUnifiedSharedMemory = 0x8;

  uint64_t reserved;
  uint16_t version;
  uint16_t kind;
  uint32_t flags;
  char *address;
  const char *name;
  uint64_t size; ///< 0 for a kernel.
  uint64_t data;
  void *auxiliary;
};

struct DeviceImage {
  const char *begin;
  const char *end;
  const OffloadEntry *entriesBegin;
  const OffloadEntry *entriesEnd;
};

/// One for each executable or shared library.
struct BinaryDescriptor {
  int32_t imageCount;
  const DeviceImage *images;
  const OffloadEntry *entriesBegin;
  const OffloadEntry *entriesEnd;
};

namespace maptype {
inline constexpr uint64_t to = 0x1;
inline constexpr uint64_t from = 0x2;
inline constexpr uint64_t always = 0x4;
inline constexpr uint64_t remove = 0x8; ///< `delete`.
inline constexpr uint64_t pointerAndObject = 0x10;
inline constexpr uint64_t kernelParameter = 0x20;
inline constexpr uint64_t returnParameter = 0x40;
inline constexpr uint64_t isPrivate = 0x80;
inline constexpr uint64_t literal = 0x100;
inline constexpr uint64_t implicit = 0x200;
inline constexpr uint64_t close = 0x400;
inline constexpr uint64_t present = 0x1000;
inline constexpr uint64_t hold = 0x2000;
inline constexpr uint64_t attach = 0x4000;
inline constexpr uint64_t strided = uint64_t{1} << 44;
/// From the plugin for flang, which describes them in omp-spirv/Flang.h.
using flang::holdsDescriptors;
using flang::unnamedTarget;
inline constexpr unsigned memberOfShift = 48;
inline constexpr uint64_t memberOf = uint64_t{0xffff} << memberOfShift;
/// Every bit that clang 22 and flang 22 set.
inline constexpr uint64_t known = to | from | always | remove | pointerAndObject | kernelParameter |
                                  returnParameter | isPrivate | literal | implicit | close |
                                  present | hold | attach | strided | holdsDescriptors |
                                  unnamedTarget | memberOf;
} // namespace maptype

using Mapper = void (*)(void *handle, char *base, char *begin, int64_t size, uint64_t type,
                        const char *name);

/// Addresses are integers wherever they are compared or may lie outside any object.
using Address = uintptr_t;
inline Address addressOf(const void *pointer) { return reinterpret_cast<Address>(pointer); }
inline char *pointerTo(Address address) { return reinterpret_cast<char *>(address); }

struct Layout;
struct PointerOnPath {
  Address base;
  Address cell;
};

/// A construct's list items, as parallel arrays. `names` and `mappers` may be null.
struct MapClauses {
  uint32_t count;
  char **bases;
  char **begins;
  const int64_t *sizes;
  const uint64_t *types;
  const char *const *names; ///< Each is `;expression;file;line;column;;`.
  const Mapper *mappers;
  // From the clang plugin's notes.
  const Layout *layouts = nullptr;
  std::span<const PointerOnPath> pointersOnPaths{};
};

struct KernelArguments {
  static constexpr uint32_t supportedVersion = 3;
  static constexpr uint64_t nowaitFlag = 1;
  /// The other two say what to do if `dyn_groupprivate` asks for too much.
  static constexpr uint64_t knownFlags = nowaitFlag | 0xc;

  uint32_t version;
  uint32_t count;
  char **bases;
  char **begins;
  const int64_t *sizes;
  const uint64_t *types;
  const char *const *names;
  const Mapper *mappers;
  uint64_t tripCount;
  uint64_t flags;
  std::array<int32_t, 3> teams;
  std::array<int32_t, 3> threads;
  uint32_t dynamicTeamBytes;

  [[nodiscard]] bool nowait() const { return (flags & nowaitFlag) != 0; }
  [[nodiscard]] MapClauses clauses() const {
    return {count, bases, begins, sizes, types, names, mappers};
  }
  [[nodiscard]] KernelArguments with(const MapClauses &other) const {
    return {version,     other.count, other.bases,     other.begins, other.sizes,
            other.types, other.names, other.mappers,   tripCount,    flags,
            teams,       threads,     dynamicTeamBytes};
  }
};

/// One dimension of a strided `target update`.
struct StridedDimension {
  uint64_t offset; ///< In elements.
  uint64_t count;
  uint64_t stride; ///< In bytes, the user's step included.
};

/// What a construct passes when it has no `device` clause.
inline constexpr int64_t defaultDevice = -1;

} // namespace ompspirv

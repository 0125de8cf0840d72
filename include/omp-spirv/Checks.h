// What a kernel that was linked with -fsanitize=address shares with the host. Executables hold
// these layouts, so a change needs new names for the two symbols. Freestanding: the device runtime
// includes this file.
#pragma once

#include <stdint.h>

namespace ompspirv::checks {

/// An image's variable that holds the address of the `Table`. It is null while the image's
/// constructors and destructors run.
inline constexpr const char *tableSymbol = "__omp_spirv_check_table";
/// An image's texts, each of which ends in a NUL. The one at offset 0 is empty.
///  - A *site* is the offset of an access's "location\nfunction\nvariable".
///  - A *loop* is the offset of its counters' names, with a newline after each.
///  - An *object* is the offset of its name, shifted by `objectKindBits`, plus its `ObjectKind`.
inline constexpr const char *textsSymbol = "__omp_spirv_check_texts";

enum class Access : uint32_t {
  Read,
  Update, ///< A read of what the thread goes on to write.
  Write,
};

/// Of an object whose bounds the linker knows.
enum class ObjectKind : uint32_t { Unknown, Local, Team, Global, Exported };
inline constexpr uint32_t objectKindBits = 3;

/// How many of a collapsed loop's counters a report gives.
inline constexpr uint32_t maxCounters = 3;

/// New device memory is full of this, so that writes which no check saw can still be told.
inline constexpr uint8_t freshByte = 0xbe;

inline constexpr uint32_t maxParts = 32;
inline constexpr uint32_t allParts = ~0U;

/// What a launch has done to a block; it starts as zeros. A GPU's threads would queue for one
/// line of memory, so groups share out several of these, and use no atomics.
struct alignas(128) Marks {
  /// For each `Access`, parts that need no more marking. Threads may undo each other's bits.
  uint32_t done[3];
  uint32_t readsOwnWrites;
  uint32_t readSite;           ///< One that marked `readFirst`.
  uint32_t writeSite;          ///< One that marked `written`.
  uint8_t readFirst[maxParts]; ///< This launch read what was there before it.
  uint8_t written[maxParts];
};

/// A mapping, an allocation or a variable. It is cut into parts of one size, and a mask has a bit
/// for each.
struct Block {
  uint64_t outerBegin; ///< With the unused margins.
  uint64_t outerEnd;
  uint64_t begin;
  uint64_t end;
  uint64_t marks; ///< The address of its `Marks`, or 0 if there is nothing to mark.
  uint32_t partShift;
  uint32_t defined; ///< Written before this launch.
};

/// For a range that is not empty.
constexpr uint32_t partsOf(uint64_t offset, uint64_t bytes, uint32_t shift) {
  return allParts << (offset >> shift) & allParts >> (31 - ((offset + bytes - 1) >> shift));
}

/// The device's heap has one byte of shadow for each unit: 0 if all of the unit is in use, the
/// number of its bytes that are, or one of the two marks.
inline constexpr uint64_t heapUnit = 16;
inline constexpr uint8_t heapUnused = 0xfa;
inline constexpr uint8_t heapFreed = 0xfd;

enum class FaultKind : uint32_t {
  None,
  NoBlock,
  Unwritten,
  OutsideObject,
  OutsideHeapBlock,
  FreedHeapBlock,
  FreedTwice,
};

struct Fault {
  FaultKind kind;
  Access access;
  uint32_t site;
  uint32_t object;
  uint64_t address; ///< With an object, the offset in it.
  uint64_t bytes;
  uint64_t objectBytes;
  uint32_t team;
  uint32_t thread;
  uint64_t loop;
  int64_t counters[maxCounters];
};

/// The host writes it before each launch and reads it afterwards. Its blocks follow it, in the
/// order of their addresses.
struct Table {
  uint32_t blockCount;
  /// Memory that is in no block's outer range may be used, but for the first `nullBytes`.
  uint32_t allowsUnknown;
  uint64_t heapShadow;
  uint64_t marksPerBlock; ///< A power of two.
  uint32_t hasMarkedHeap;
  uint32_t hasFault; ///< The first thread to set it fills `fault`.
  Fault fault;
};
inline constexpr uint64_t nullBytes = 4096;

/// A check of an address gives this, or else how far such accesses may go without another check:
/// the bytes below the address in the high half, and those from it on in the low half.
inline constexpr uint64_t refused = ~uint64_t{0};

} // namespace ompspirv::checks

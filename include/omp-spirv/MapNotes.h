// What the clang plugin tells the host runtime about a directive, beyond clang's own list items.
// Executables hold these values and layouts, so a change needs a new kind of note.
#pragma once

#include <cstdint>
#include <span>

namespace ompspirv {

/// A note travels as one more list item, with a size that no real item has.
enum class Note : int64_t {
  /// `begin` is a list from `__tgt_spirv_add_item`. Its items take the note's map type and mapper.
  List = int64_t{1} << 59,
  /// The same for `target data`, which passes it at its start and again at its end.
  ListUsedTwice,
  /// In a list: the pointer at `base` is to be attached to the item at `begin`.
  Attach,
  /// A list item is reached through the pointer at `begin`, which lies in the object at `base`.
  PointerOnPath,
  /// `begin` is from `__tgt_spirv_copy_early`, and stands in for the firstprivate object at `base`.
  EarlyCopy,
  /// `begin` is the `Layout` of a kernel's parameters, which the layouts that it names follow.
  Layouts,
};

/// A member that a kernel uses, or one of its parameters.
struct Part {
  enum class Kind : uint8_t {
    Plain,
    Array,     ///< Of elements that hold pointers.
    Pointer,   ///< The kernel follows it.
    Passed,    ///< A pointer that a function in another file may follow.
    Reference, ///< It refers to one whole object, as `this` does.
  };

  uint64_t offset; ///< For a parameter, its number.
  uint64_t size;
  /// Of the elements or the pointee, in bytes from the first layout. 0 if there is nothing to say.
  uint32_t layout;
  Kind kind;
  bool written; ///< The kernel may change it or, for a reference, all of the referent.
  uint16_t reserved;
};

/// A type as one kernel uses it. Its parts follow it in memory.
struct Layout {
  uint64_t size;
  uint32_t partCount;
  bool indexed; ///< The kernel steps from one object of this type to the next.
  bool holdsPointers;
  uint16_t reserved;

  [[nodiscard]] std::span<const Part> parts() const {
    return {reinterpret_cast<const Part *>(this + 1), partCount};
  }
};

} // namespace ompspirv

// Reads the notes that the clang plugin adds to a directive's list items.
#pragma once

#include "host/api/Abi.h"
#include "omp-spirv/MapNotes.h"

#include <memory_resource>
#include <optional>
#include <vector>

namespace ompspirv {

/// Returns the list, which it creates if `list` is null. The directive that gets the list frees it.
OMP_SPIRV_EXPORT void *__tgt_spirv_add_item(void *list, char *base, char *begin, int64_t size);
/// The directive that gets the copy frees it.
OMP_SPIRV_EXPORT void *__tgt_spirv_copy_early(const char *object, int64_t size);

/// Turns a directive's notes into plain list items, which the stock library can take too.
class Notes {
public:
  /// The type of the item that is left in a note's place, so that the others keep their numbers.
  static constexpr uint64_t blank = maptype::literal;

  Notes(const MapClauses &given, bool endsData);
  Notes(const Notes &) = delete;
  Notes &operator=(const Notes &) = delete;
  ~Notes();

  [[nodiscard]] const MapClauses &clauses() const { return plain; }

private:
  struct Arrays {
    Arrays(const MapClauses &given, std::pmr::memory_resource *memory);

    std::pmr::vector<char *> bases;
    std::pmr::vector<char *> begins;
    std::pmr::vector<int64_t> sizes;
    std::pmr::vector<uint64_t> types;
    std::pmr::vector<const char *> names;
    std::pmr::vector<Mapper> mappers;
  };

  void read(uint32_t index);
  void readList(uint32_t index);
  void useEarlyCopy(const char *object, char *copy);
  void append(uint32_t note, char *base, char *begin, int64_t size, uint64_t type, Mapper mapper);

  const MapClauses given;
  const bool endsData;
  MapClauses plain;
  std::array<char, 2048> firstMemory;
  std::pmr::monotonic_buffer_resource memory{firstMemory.data(), firstMemory.size()};
  std::optional<Arrays> arrays;
  std::pmr::vector<PointerOnPath> pointersOnPaths{&memory};
};

} // namespace ompspirv

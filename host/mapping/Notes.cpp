#include "host/mapping/Notes.h"

#include "host/mapping/MappingTable.h"
#include "host/tracing/Report.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace ompspirv {
namespace {

struct ListedItem {
  char *base;
  char *begin;
  int64_t size;
};
using List = std::vector<ListedItem>;

bool isNote(int64_t size) { return size >= static_cast<int64_t>(Note::List); }

template <class T>
std::pmr::vector<T> copyOf(const T *array, uint32_t count, auto *memory) {
  return array != nullptr ? std::pmr::vector<T>(array, array + count, memory)
                          : std::pmr::vector<T>(count, memory);
}

} // namespace

void *__tgt_spirv_add_item(void *list, char *base, char *begin, int64_t size) {
  return orStop([&] {
    List *items = list != nullptr ? static_cast<List *>(list) : new List;
    ListedItem *last = items->empty() ? nullptr : &items->back();
    if (last != nullptr && size > 0 && !isNote(size) && !isNote(last->size) && last->base == base &&
        addressOf(last->begin) + last->size == addressOf(begin))
      last->size += size;
    else
      items->push_back({base, begin, size});
    return items;
  });
}

void *__tgt_spirv_copy_early(const char *object, int64_t size) {
  // The device's copy takes its alignment from this one's address.
  const Address bits = addressOf(object) | size | maxAlignment;
  void *copy = nullptr;
  if (posix_memalign(&copy, std::max(bits & -bits, sizeof copy), size) != 0)
    stop(concat("no memory is left for a firstprivate variable of ", size, " bytes"));
  return std::memcpy(copy, object, size);
}

Notes::Arrays::Arrays(const MapClauses &given, std::pmr::memory_resource *memory)
    : bases(copyOf(given.bases, given.count, memory)),
      begins(copyOf(given.begins, given.count, memory)),
      sizes(copyOf(given.sizes, given.count, memory)),
      types(copyOf(given.types, given.count, memory)),
      names(copyOf(given.names, given.count, memory)),
      mappers(copyOf(given.mappers, given.count, memory)) {}

Notes::Notes(const MapClauses &given, bool endsData)
    : given(given), endsData(endsData), plain(given) {
  if (std::none_of(given.sizes, given.sizes + given.count, isNote))
    return;
  arrays.emplace(given, &memory);
  for (uint32_t index = 0; index < given.count; ++index)
    if (isNote(given.sizes[index]))
      read(index);
  plain.count = static_cast<uint32_t>(arrays->sizes.size());
  plain.bases = arrays->bases.data();
  plain.begins = arrays->begins.data();
  plain.sizes = arrays->sizes.data();
  plain.types = arrays->types.data();
  plain.names = given.names != nullptr ? arrays->names.data() : nullptr;
  plain.mappers = arrays->mappers.data();
  plain.pointersOnPaths = pointersOnPaths;
}

Notes::~Notes() {
  for (uint32_t index = 0; arrays && index < given.count; ++index) {
    const Note note{given.sizes[index]};
    if (note == Note::List || (note == Note::ListUsedTwice && endsData))
      delete reinterpret_cast<List *>(given.begins[index]);
    else if (note == Note::EarlyCopy)
      std::free(given.begins[index]);
    else if ((given.types[index] & maptype::returnParameter) != 0)
      given.bases[index] = plain.bases[index];
  }
}

void Notes::read(uint32_t index) {
  switch (Note{given.sizes[index]}) {
  case Note::List:
  case Note::ListUsedTwice:
    readList(index);
    break;
  case Note::PointerOnPath:
    pointersOnPaths.push_back({addressOf(given.bases[index]), addressOf(given.begins[index])});
    break;
  case Note::EarlyCopy:
    useEarlyCopy(given.bases[index], given.begins[index]);
    break;
  case Note::Layouts:
    if (const auto *layouts = reinterpret_cast<const Layout *>(given.begins[index]);
        layouts->partCount != 0)
      plain.layouts = layouts;
    break;
  default:
    throw Error("list item ", index + 1, " has the impossible length of ", given.sizes[index],
                " bytes; if a later release of omp-spirv built the program, run it with that one");
  }
  arrays->bases[index] = arrays->begins[index] = nullptr;
  arrays->sizes[index] = 0;
  arrays->types[index] = blank;
  arrays->mappers[index] = nullptr;
}

void Notes::readList(uint32_t index) {
  const auto *list = reinterpret_cast<const List *>(given.begins[index]);
  if (list == nullptr)
    return;
  const uint64_t type = given.types[index];
  for (const auto &[base, begin, size] : *list)
    if (Note{size} == Note::PointerOnPath)
      pointersOnPaths.push_back({addressOf(base), addressOf(begin)});
    else if (Note{size} == Note::Attach)
      append(index, base, begin, sizeof(Address), maptype::attach, nullptr);
    else
      append(index, base, begin, size, type, arrays->mappers[index]);
}

void Notes::useEarlyCopy(const char *object, char *copy) {
  constexpr uint64_t capture = maptype::pointerAndObject | maptype::literal;
  for (uint32_t index = 0; index < given.count; ++index) {
    if ((given.types[index] & maptype::isPrivate) == 0 || given.begins[index] != object)
      continue;
    arrays->bases[index] = arrays->begins[index] = copy;
    // A closure's item is followed by one for each pointer in it.
    while (index + 1 < given.count && (given.types[index + 1] & capture) == capture) {
      ++index;
      arrays->bases[index] = copy + (given.bases[index] - object);
      if (given.begins[index] == given.bases[index])
        arrays->begins[index] = arrays->bases[index];
    }
  }
}

void Notes::append(uint32_t note, char *base, char *begin, int64_t size, uint64_t type,
                   Mapper mapper) {
  arrays->bases.push_back(base);
  arrays->begins.push_back(begin);
  arrays->sizes.push_back(size);
  arrays->types.push_back(type);
  arrays->names.push_back(given.names != nullptr ? given.names[note] : nullptr);
  arrays->mappers.push_back(mapper);
}

} // namespace ompspirv

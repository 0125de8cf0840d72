// Descriptors, and the components of derived types.
#include "FortranDescriptor.h"
#include "Heap.h"

namespace ompspirv::fortran {

int64_t Descriptor::count() const {
  int64_t product = 1;
  for (unsigned each = 0; each < rank; ++each)
    product *= dimensions()[each].extent;
  return product;
}

char *Descriptor::element(int64_t index) const {
  char *address = base;
  for (unsigned each = 0; each < rank; ++each) {
    const Dimension &dimension = dimensions()[each];
    const int64_t rest = each + 1 == rank ? 0 : index / dimension.extent;
    address += (index - rest * dimension.extent) * dimension.stride;
    index = rest;
  }
  return address;
}

const DerivedType *Descriptor::derivedType() const {
  constexpr uint64_t mostGlobals = uint64_t{1} << 31;
  if (type != Type::Derived || (extra & 1) == 0)
    return nullptr;
  const auto address = *reinterpret_cast<const uint64_t *>(dimensions() + rank);
  return address - field(LaunchField::Globals) < mostGlobals
             ? reinterpret_cast<const DerivedType *>(address)
             : nullptr;
}

void Descriptor::copyFrom(const Descriptor &other) {
  __builtin_memcpy(this, &other,
                   sizeof other + other.rank * sizeof(Dimension) + (other.extra & 1) * sizeof base);
}

bool Descriptor::tryToAllocate() {
  int64_t bytes = elementBytes;
  for (unsigned each = 0; each < rank; ++each) {
    dimensions()[each].stride = bytes;
    bytes *= dimensions()[each].extent;
  }
  base = static_cast<char *>(heap::allocate(max<int64_t>(bytes, 1)));
  return base != nullptr;
}

void Descriptor::allocate() {
  if (!tryToAllocate())
    fail("the device's heap has no room for a Fortran array of %ld bytes. Raise "
         "LIBOMPTARGET_HEAP_SIZE",
         count() * elementBytes);
}

void Descriptor::release() {
  __omp_spirv_deallocate(base);
  base = nullptr;
}

void Descriptor::establish(Type newType, int64_t newElementBytes, unsigned newRank) {
  static_cast<DescriptorHeader &>(*this) = {.elementBytes = newElementBytes,
                                            .rank = static_cast<uint8_t>(newRank),
                                            .type = newType,
                                            .attribute = Attribute::Allocatable};
}

bool Descriptor::isContiguous() const {
  int64_t bytes = elementBytes;
  for (unsigned each = 0; each < rank; ++each) {
    if (dimensions()[each].stride != bytes && dimensions()[each].extent != 1)
      return count() == 0;
    bytes *= dimensions()[each].extent;
  }
  return true;
}

void copyElements(const Descriptor &to, const Descriptor &from) {
  using Word [[gnu::may_alias]] = uint32_t;
  const uint64_t lowBits =
      reinterpret_cast<uint64_t>(to.base) | reinterpret_cast<uint64_t>(from.base) | to.elementBytes;
  if (lowBits % sizeof(Word) == 0 && to.elementBytes == from.elementBytes && to.rank == from.rank &&
      to.isContiguous() && from.isContiguous()) {
    auto *target = reinterpret_cast<Word *>(to.base);
    const auto *source = reinterpret_cast<const Word *>(from.base);
    for (uint64_t at = 0, words = to.count() * to.elementBytes / sizeof(Word); at < words; ++at)
      target[at] = source[at];
    return;
  }
  const int64_t common = min(to.elementBytes, from.elementBytes);
  for (int64_t index = 0, count = to.count(); index < count; ++index) {
    char *element = to.element(index);
    __builtin_memcpy(element, from.element(index), common);
    // Only texts differ in length.
    __builtin_memset(element + common, ' ', to.elementBytes - common);
  }
}

void Component::describe(Descriptor &descriptor, char *object) const {
  // Flang's categories are integer, unsigned, real, complex, character, logical and derived.
  const auto shifted = [this](Type first) {
    return static_cast<Type>(static_cast<int>(first) + __builtin_ctz(kind));
  };
  const DerivedType *inner = derived.begin();
  if (inner != nullptr)
    descriptor.establish(Type::Derived, inner->bytes, rank);
  else if (category == 2)
    descriptor.establish(kind == 4 ? Type::Real4 : Type::Real8, kind, rank);
  else if (category == 3)
    descriptor.establish(kind == 4 ? Type::Complex4 : Type::Complex8, 2 * kind, rank);
  else if (category == 4)
    descriptor.establish(Type::Character, length.value * kind, rank);
  else if (category == 5)
    descriptor.establish(kind == 1 ? Type::Logical1 : shifted(static_cast<Type>(12)), kind, rank);
  else
    descriptor.establish(shifted(Type::Integer1), kind, rank);
  if (inner != nullptr) {
    descriptor.extra = 1;
    *reinterpret_cast<const DerivedType **>(descriptor.dimensions() + rank) = inner;
  }
  if (genre == Genre::Pointer)
    descriptor.attribute = Descriptor::Attribute::Pointer;
  if (genre != Genre::Data)
    return;
  descriptor.base = object + offset;
  int64_t stride = descriptor.elementBytes;
  for (int64_t each = 0; each < rank; ++each) {
    const int64_t lower = bounds.begin()[2 * each].value;
    const int64_t extent = max<int64_t>(bounds.begin()[2 * each + 1].value - lower + 1, 0);
    descriptor.dimensions()[each] = {lower, extent, stride};
    stride *= extent;
  }
}

namespace {

enum class Visit : uint8_t { Initialise, Destroy, Clone };

// NOLINTNEXTLINE(misc-no-recursion): types nest.
[[gnu::noinline]] void visit(Visit what, const Descriptor &objects, const DerivedType *type) {
  if (type == nullptr ||
      (what == Visit::Initialise ? type->needsNoInitialisation : type->needsNoDestruction))
    return;
  if (what != Visit::Initialise && !type->needsNoFinalisation)
    fail("a Fortran object with a FINAL procedure cannot be assigned or destroyed on the device");
  LocalDescriptor local;
  for (int64_t index = 0; index < objects.count(); ++index)
    for (const Component &component : *type) {
      char *object = objects.element(index);
      auto &held = *reinterpret_cast<Descriptor *>(object + component.offset);
      if (component.genre == Component::Genre::Data) {
        component.describe(local, object);
        if (what == Visit::Initialise && component.initialValue != nullptr)
          __builtin_memcpy(local.base, component.initialValue, local.count() * local.elementBytes);
        else
          visit(what, local, component.derived.begin());
      } else if (what == Visit::Initialise) {
        component.describe(held, object);
      } else if (component.genre == Component::Genre::Allocatable && held.base != nullptr) {
        if (what == Visit::Clone) {
          local.copyFrom(held);
          held.allocate();
          copyElements(held, local);
        }
        visit(what, held, component.derived.begin());
        if (what == Visit::Destroy)
          held.release();
      }
    }
}

} // namespace

// The test stands here so that code for intrinsic types needs no stack.
INLINE void initialise(const Descriptor &objects, const DerivedType *type) {
  if (type != nullptr)
    visit(Visit::Initialise, objects, type);
}
INLINE void destroy(const Descriptor &objects, const DerivedType *type) {
  if (type != nullptr)
    visit(Visit::Destroy, objects, type);
}
INLINE void cloneComponents(const Descriptor &objects, const DerivedType *type) {
  if (type != nullptr)
    visit(Visit::Clone, objects, type);
}

} // namespace ompspirv::fortran

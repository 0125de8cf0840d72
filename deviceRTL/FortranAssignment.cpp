// Assignment, ALLOCATE and DEALLOCATE, pointers, and the copies of arguments.
#include "FortranDescriptor.h"
#include "Heap.h"

using namespace ompspirv;
using namespace ompspirv::fortran;

namespace {

bool hasShapeOf(const Descriptor &array, const Descriptor &other) {
  for (unsigned each = 0; each < other.rank; ++each)
    if (array.dimensions()[each].extent != other.dimensions()[each].extent)
      return false;
  return true;
}

void takeBounds(Descriptor &array, const Descriptor &other) {
  for (unsigned each = 0; each < other.rank; ++each)
    array.dimensions()[each] = other.dimensions()[each];
}

struct Range {
  explicit Range(const Descriptor &array) : begin(array.base), end(begin + array.elementBytes) {
    for (unsigned each = 0; each < array.rank; ++each) {
      const int64_t reach = (array.dimensions()[each].extent - 1) * array.dimensions()[each].stride;
      (reach < 0 ? begin : end) += reach;
    }
  }
  [[nodiscard]] bool overlaps(Range other) const { return begin < other.end && other.begin < end; }
  const char *begin;
  const char *end;
};

void copyToHeap(Descriptor &copy, const Descriptor &original) {
  copy.copyFrom(original);
  copy.attribute = Descriptor::Attribute::Allocatable;
  copy.allocate();
  copyElements(copy, original);
}

INLINE inline const DerivedType *typeOfEither(const Descriptor &one, const Descriptor &other) {
  const DerivedType *type = one.derivedType() != nullptr ? one.derivedType() : other.derivedType();
  // A smaller object cannot hold an allocatable.
  if (type == nullptr && one.type == Type::Derived &&
      one.elementBytes >= static_cast<int64_t>(sizeof(Descriptor)))
    fail("the device cannot assign a whole mapped array of a derived type to another. Write "
         "a(:) = b(:)");
  return type;
}

/// A temporary has no old value to destroy.
INLINE inline void assign(Descriptor &to, const Descriptor &from, bool keepsLength,
                          bool isTemporary) {
  const DerivedType *type = typeOfEither(to, from);
  const bool isAllocatable = to.attribute == Descriptor::Attribute::Allocatable;
  const bool changesLength = isAllocatable && !keepsLength && to.elementBytes != from.elementBytes;
  const bool isMadeAnew =
      isAllocatable && (to.base == nullptr || changesLength || !hasShapeOf(to, from));
  if (!isMadeAnew && from.rank != 0 && to.count() != from.count())
    fail("a Fortran assignment has %ld elements on the left and %ld on the right", to.count(),
         from.count());
  // The right side may be a part of the left.
  LocalDescriptor old;
  old.base = nullptr;
  if (isMadeAnew) {
    old.copyFrom(to);
    takeBounds(to, from);
    to.elementBytes = changesLength ? from.elementBytes : to.elementBytes;
    to.allocate();
  } else if (type != nullptr && !isTemporary && !type->needsNoDestruction) {
    copyToHeap(old, to);
  }
  if (Range(to).overlaps(Range(from))) {
    LocalDescriptor copy;
    copyToHeap(copy, from);
    copyElements(to, copy);
    copy.release();
  } else {
    copyElements(to, from);
  }
  cloneComponents(to, type);
  if (old.base != nullptr) {
    destroy(old, type);
    old.release();
  }
}

/// Most assignments are of a row of numbers that needs no new room. Flang leaves them to the
/// runtime unless it can see that the two sides lie apart.
template <class Element>
INLINE inline bool assignsRow(const Descriptor &to, const Descriptor &from, Type type) {
  if (to.rank != 1 || from.rank != 1 || to.type != type || from.type != type)
    return false;
  const Dimension target = to.dimensions()[0];
  const Dimension source = from.dimensions()[0];
  if (to.base == nullptr || target.extent != source.extent || Range(to).overlaps(Range(from)))
    return false;
  for (int64_t index = 0; index < target.extent; ++index)
    *reinterpret_cast<Element *>(to.base + index * target.stride) =
        *reinterpret_cast<const Element *>(from.base + index * source.stride);
  return true;
}

[[gnu::noinline]] void assignAnything(Descriptor &to, const Descriptor &from) {
  assign(to, from, false, false);
}

/// The codes are those of ISO_Fortran_binding.h.
int32_t failUnless(bool hasStatus, int32_t status, const char *problem, const char *file,
                   int32_t line) {
  if (!hasStatus)
    fail("%s:%d: %s", file, line, problem);
  return status;
}

INLINE inline int32_t allocate(Descriptor &array, const Descriptor *source, bool hasStatus,
                               const char *file, int32_t line) {
  if (array.base != nullptr && array.attribute == Descriptor::Attribute::Allocatable)
    return failUnless(hasStatus, 12, "ALLOCATE of an object that is allocated", file, line);
  if (!array.tryToAllocate())
    return failUnless(hasStatus, 19, "ALLOCATE finds no room. Raise LIBOMPTARGET_HEAP_SIZE", file,
                      line);
  if (source == nullptr) {
    initialise(array, array.derivedType());
  } else {
    copyElements(array, *source);
    cloneComponents(array, typeOfEither(array, *source));
  }
  return 0;
}

/// Allocates the components of `to` like those of `from`, at any depth. The values of `from` need
/// not be on the device.
// NOLINTNEXTLINE(misc-no-recursion): types nest.
void allocateLike(const Descriptor &to, const Descriptor &from, const DerivedType *type) {
  if (type == nullptr || type->needsNoDestruction)
    return;
  for (int64_t index = 0; index < to.count(); ++index)
    for (const Component &component : *type) {
      auto &own = *reinterpret_cast<Descriptor *>(to.element(index) + component.offset);
      auto &model = *reinterpret_cast<Descriptor *>(from.element(index) + component.offset);
      if (component.genre == Component::Genre::Allocatable && model.base != nullptr) {
        own.copyFrom(model);
        own.allocate();
        initialise(own, component.derived.begin());
        allocateLike(own, model, component.derived.begin());
      } else if (component.genre == Component::Genre::Data) {
        LocalDescriptor inner[2];
        component.describe(inner[0], to.element(index));
        component.describe(inner[1], from.element(index));
        allocateLike(inner[0], inner[1], component.derived.begin());
      }
    }
}

/// Where FORALL, WHERE and vector subscripts keep the sides of an assignment until all are known.
struct Stack {
  LocalDescriptor &push() {
    if (size == capacity) {
      capacity = 2 * capacity + 4;
      auto *larger = static_cast<LocalDescriptor *>(take(capacity * sizeof *entries));
      __builtin_memcpy(larger, entries, size * sizeof *entries);
      heap::release(entries);
      entries = larger;
    }
    return entries[size++];
  }

  static void *take(uint64_t bytes) {
    Descriptor room;
    room.establish(Type::Derived, static_cast<int64_t>(bytes), 0);
    room.allocate();
    return room.base;
  }

  LocalDescriptor *entries;
  uint64_t size, capacity;
};

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is part of a name.
#define DEFINE_ALLOCATION(KIND)                                                                    \
  void _FortranA##KIND##SetBounds(Descriptor &array, int32_t dimension, int64_t lower,             \
                                  int64_t upper) {                                                 \
    array.dimensions()[dimension] = {upper < lower ? 1 : lower,                                    \
                                     max<int64_t>(upper - lower + 1, 0), 0};                       \
  }                                                                                                \
  void _FortranA##KIND##ApplyMold(Descriptor &array, const Descriptor &mold, int32_t) {            \
    if (array.base != nullptr && array.attribute == Descriptor::Attribute::Allocatable)            \
      return;                                                                                      \
    takeBounds(array, mold);                                                                       \
    if (array.elementBytes == 0)                                                                   \
      array.elementBytes = mold.elementBytes;                                                      \
  }                                                                                                \
  int32_t _FortranA##KIND##AllocateSource(Descriptor &array, const Descriptor &source,             \
                                          bool hasStatus, void *, const char *file,                \
                                          int32_t line) {                                          \
    return allocate(array, &source, hasStatus, file, line);                                        \
  }                                                                                                \
  int32_t _FortranA##KIND##Deallocate(Descriptor &array, bool hasStatus, void *, const char *file, \
                                      int32_t line) {                                              \
    if (array.base == nullptr)                                                                     \
      return failUnless(hasStatus, 11, "DEALLOCATE of an object that is not allocated", file,      \
                        line);                                                                     \
    destroy(array, array.derivedType());                                                           \
    array.release();                                                                               \
    return 0;                                                                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

DEFINE_ALLOCATION(Allocatable)
DEFINE_ALLOCATION(Pointer)

int32_t _FortranAAllocatableAllocate(Descriptor &array, void *, bool hasStatus, void *,
                                     const char *file, int32_t line, void *) {
  return allocate(array, nullptr, hasStatus, file, line);
}
int32_t _FortranAPointerAllocate(Descriptor &array, bool hasStatus, void *, const char *file,
                                 int32_t line, void *) {
  return allocate(array, nullptr, hasStatus, file, line);
}

int32_t _FortranAMoveAlloc(Descriptor &to, Descriptor &from) {
  if (&to == &from)
    return 0;
  if (to.base != nullptr)
    _FortranAAllocatableDeallocate(to, true, nullptr, nullptr, 0);
  to.base = from.base;
  to.elementBytes = from.elementBytes;
  takeBounds(to, from);
  from.base = nullptr;
  return 0;
}

INLINE void _FortranAAssign(Descriptor &to, const Descriptor &from) {
  if (!assignsRow<double>(to, from, Type::Real8) && !assignsRow<float>(to, from, Type::Real4) &&
      !assignsRow<int32_t>(to, from, Type::Integer4))
    assignAnything(to, from);
}
void _FortranAAssignTemporary(Descriptor &to, const Descriptor &from) {
  assign(to, from, false, true);
}
void _FortranAAssignExplicitLengthCharacter(Descriptor &to, const Descriptor &from) {
  assign(to, from, true, false);
}

void _FortranACopyInAssign(Descriptor &copy, const Descriptor &array) { copyToHeap(copy, array); }
void _FortranACopyOutAssign(Descriptor *array, Descriptor &copy) {
  if (array != nullptr)
    copyElements(*array, copy);
  copy.release();
}

Stack *_FortranACreateDescriptorStack() {
  auto *stack = static_cast<Stack *>(Stack::take(sizeof(Stack)));
  *stack = {};
  return stack;
}
void _FortranAPushDescriptor(Stack &stack, const Descriptor &value) {
  stack.push().copyFrom(value);
}
void _FortranADescriptorAt(Stack &stack, uint64_t index, Descriptor &result) {
  result.copyFrom(stack.entries[index]);
}
void _FortranADestroyDescriptorStack(Stack *stack) {
  heap::release(stack->entries);
  heap::release(stack);
}

Stack *_FortranACreateValueStack() { return _FortranACreateDescriptorStack(); }
void _FortranAPushValue(Stack &stack, const Descriptor &value) {
  Descriptor &copy = stack.push();
  copyToHeap(copy, value);
  cloneComponents(copy, copy.derivedType());
}
void _FortranAValueAt(Stack &stack, uint64_t index, Descriptor &result) {
  _FortranADescriptorAt(stack, index, result);
}
void _FortranADestroyValueStack(Stack *stack) {
  for (uint64_t index = 0; index < stack->size; ++index)
    _FortranAAllocatableDeallocate(stack->entries[index], true, nullptr, nullptr, 0);
  _FortranADestroyDescriptorStack(stack);
}

void _FortranAInitialize(const Descriptor &objects) { initialise(objects, objects.derivedType()); }
void _FortranAInitializeClone(const Descriptor &copy, const Descriptor &original) {
  allocateLike(copy, original, copy.derivedType());
}
void _FortranADestroy(const Descriptor &objects) { destroy(objects, objects.derivedType()); }
void _FortranADestroyWithoutFinalization(const Descriptor &objects) { _FortranADestroy(objects); }

bool _FortranAIsContiguous(const Descriptor &array) { return array.isContiguous(); }

bool _FortranAPointerIsAssociatedWith(const Descriptor &pointer, const Descriptor *target) {
  if (target == nullptr)
    return pointer.base != nullptr;
  if (pointer.base == nullptr || pointer.base != target->base || pointer.rank != target->rank ||
      pointer.elementBytes != target->elementBytes || !hasShapeOf(pointer, *target))
    return false;
  for (unsigned each = 0; each < pointer.rank; ++each)
    if (pointer.dimensions()[each].extent != 1 &&
        pointer.dimensions()[each].stride != target->dimensions()[each].stride)
      return false;
  return pointer.count() != 0;
}
}

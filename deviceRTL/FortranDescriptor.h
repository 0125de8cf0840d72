// What the parts of the Fortran runtime share. Flang calls them, as `_FortranA...`, for what it
// does not write out itself. They get arrays as descriptors.
#pragma once

#include "Runtime.h"
#include "omp-spirv/Fortran.h"

namespace ompspirv::fortran {

struct DerivedType;

/// Only as long as its rank needs, so it is copied with `copyFrom`.
struct Descriptor : DescriptorHeader {
  Dimension *dimensions() { return reinterpret_cast<Dimension *>(this + 1); }
  [[nodiscard]] const Dimension *dimensions() const {
    return reinterpret_cast<const Dimension *>(this + 1);
  }
  [[nodiscard]] int64_t count() const;
  [[nodiscard]] bool isContiguous() const;
  /// In Fortran's order of elements. A scalar gives itself for every index.
  [[nodiscard]] char *element(int64_t index) const;
  [[nodiscard]] bool isTrue(int64_t index) const { return *element(index) != 0; }
  /// Null for an intrinsic type, and for a descriptor that the host made: its type is the host's.
  [[nodiscard]] const DerivedType *derivedType() const;

  void copyFrom(const Descriptor &other);
  /// Sets the strides, and takes room from the heap. False if there is none.
  bool tryToAllocate();
  void allocate();
  void release();
  /// For a function's result, whose dimensions are set next.
  void establish(Type newType, int64_t newElementBytes, unsigned newRank);
};

/// With room for any rank.
struct LocalDescriptor : Descriptor {
  Dimension room[16];
};

/// A descriptor that stands in flang's tables.
template <class T, unsigned Rank>
struct Table {
  DescriptorHeader header;
  Dimension dimensions[Rank];
  const void *derivedType;
  int64_t lengthParameter;

  [[nodiscard]] const T *begin() const { return reinterpret_cast<const T *>(header.base); }
};

/// The layouts below are those of flang's module `__fortran_type_info`.
struct TypeValue {
  uint64_t genre;
  int64_t value;
};

struct Component {
  enum class Genre : uint8_t { Data = 1, Pointer, Allocatable };
  DescriptorHeader name;
  Genre genre;
  uint8_t category;
  uint8_t kind;
  uint8_t rank;
  uint64_t offset;
  TypeValue length;
  Table<DerivedType, 0> derived;
  Table<TypeValue, 1> lengthParameters;
  Table<TypeValue, 2> bounds;
  const char *initialValue;

  /// Of the component in an object. For an allocatable or a pointer, without its bounds.
  void describe(Descriptor &descriptor, char *object) const;
};

struct DerivedType {
  Table<void, 1> bindings;
  DescriptorHeader name;
  int64_t bytes;
  Table<DerivedType, 0> uninstantiated;
  DescriptorHeader kindParameters;
  Dimension kindParameterCount;
  DescriptorHeader lengthParameters;
  Dimension lengthParameterCount;
  Table<Component, 1> components;
  Table<void, 1> procedurePointers;
  Table<void, 1> specialBindings;
  uint32_t specialBits;
  bool hasParent;
  bool needsNoInitialisation;
  bool needsNoDestruction;
  bool needsNoFinalisation;
  bool hasNoDefinedAssignment;

  [[nodiscard]] const Component *begin() const { return components.begin(); }
  [[nodiscard]] const Component *end() const { return begin() + components.dimensions[0].extent; }
};

void copyElements(const Descriptor &to, const Descriptor &from);

/// These go through a derived type's components. They do nothing if `type` is null.
void initialise(const Descriptor &objects, const DerivedType *type);
void destroy(const Descriptor &objects, const DerivedType *type);
/// After a copy of their bytes, gives the objects allocatable components of their own.
void cloneComponents(const Descriptor &objects, const DerivedType *type);

} // namespace ompspirv::fortran

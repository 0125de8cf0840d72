// The array intrinsics that flang does not write out as loops. A result is on the heap, and the
// caller frees it.
#include "FortranDescriptor.h"
#include "Math.h"

using namespace ompspirv;
using namespace ompspirv::fortran;

namespace {

void allocateVector(Descriptor &result, const Descriptor &like, int64_t count) {
  result.establish(like.type, like.elementBytes, 1);
  result.dimensions()[0] = {1, count, 0};
  result.allocate();
}

void copyElement(const Descriptor &to, int64_t toIndex, const Descriptor &from, int64_t fromIndex) {
  __builtin_memcpy(to.element(toIndex), from.element(fromIndex), to.elementBytes);
}

/// The elements that lie along one dimension, or all of them.
struct Line {
  int64_t first = 0;
  int64_t step = 1;
  int64_t length;

  explicit Line(const Descriptor &array) : length(array.count()) {}
  /// The one for an element of a result that lacks the dimension, which counts from 1.
  Line(const Descriptor &array, int32_t dimension, int64_t resultIndex)
      : length(array.dimensions()[dimension - 1].extent) {
    for (int32_t each = 0; each + 1 < dimension; ++each)
      step *= array.dimensions()[each].extent;
    first = resultIndex % step + resultIndex / step * step * length;
  }
  int64_t operator[](int64_t position) const { return first + position * step; }
};

void allocateWithout(Descriptor &result, const Descriptor &array, int32_t dimension) {
  for (int32_t each = 0; each < result.rank; ++each)
    result.dimensions()[each] = {
        1, array.dimensions()[each + (each + 1 >= dimension ? 1 : 0)].extent, 0};
  result.allocate();
}

template <class T>
T &at(const Descriptor &array, int64_t index) {
  return *reinterpret_cast<T *>(array.element(index));
}

/// Scaled by the largest element, so that squares do not overflow.
template <class T>
T norm(const Descriptor &array, Line line) {
  T largest = 0;
  for (int64_t position = 0; position < line.length; ++position)
    largest = max(math::fabs(at<T>(array, line[position])), largest);
  const T scale = largest == 0 || math::isInfinite(largest) ? 1 : largest;
  T sum = 0;
  for (int64_t position = 0; position < line.length; ++position) {
    const T scaled = at<T>(array, line[position]) / scale;
    sum += scaled * scaled;
  }
  return scale * math::sqrt(sum);
}

int64_t readInteger(const Descriptor &array, int64_t index) {
  return array.elementBytes == 1   ? at<int8_t>(array, index)
         : array.elementBytes == 2 ? at<int16_t>(array, index)
         : array.elementBytes == 4 ? at<int32_t>(array, index)
                                   : at<int64_t>(array, index);
}

bool isInteger(Type type) { return type >= Type::Integer1 && type <= Type::Integer8; }

/// The real or the imaginary part of a number.
double readPart(const Descriptor &array, int64_t index, int part) {
  const bool isComplex = array.type >= Type::Complex4;
  if (part == 1 && !isComplex)
    return 0;
  if (isInteger(array.type))
    return static_cast<double>(readInteger(array, index));
  return array.type == Type::Real4 || array.type == Type::Complex4
             ? (&at<float>(array, index))[part]
             : (&at<double>(array, index))[part];
}

extern "C" int32_t _FortranACharacterCompareScalar1(const char *, const char *, int64_t, int64_t);

bool matches(const Descriptor &array, int64_t index, const Descriptor &value) {
  if (isInteger(array.type) && isInteger(value.type))
    return readInteger(array, index) == readInteger(value, 0);
  if (array.type == Type::Character)
    return _FortranACharacterCompareScalar1(array.element(index), value.base, array.elementBytes,
                                            value.elementBytes) == 0;
  if (array.type == Type::Logical1 ||
      (array.type >= Type::Logical2 && array.type <= Type::Logical8))
    return array.isTrue(index) == value.isTrue(0);
  return readPart(array, index, 0) == readPart(value, 0, 0) &&
         readPart(array, index, 1) == readPart(value, 0, 1);
}

/// Counts from 1, and gives 0 for none.
int64_t locate(const Descriptor &array, Line line, const Descriptor &value, const Descriptor *mask,
               bool isBackwards) {
  for (int64_t turn = 0; turn < line.length; ++turn) {
    const int64_t position = isBackwards ? line.length - 1 - turn : turn;
    if ((mask == nullptr || mask->isTrue(line[position])) && matches(array, line[position], value))
      return position + 1;
  }
  return 0;
}

void establishIntegers(Descriptor &result, int32_t kind, unsigned rank) {
  result.establish(static_cast<Type>(static_cast<int>(Type::Integer1) + __builtin_ctz(kind)), kind,
                   rank);
}

void writeInteger(const Descriptor &array, int64_t index, int64_t value) {
  __builtin_memcpy(array.element(index), &value, array.elementBytes);
}

/// In room that flang provides.
struct Constructor {
  Descriptor *result;
  int64_t count;
  /// Unless flang knew the length and allocated the result.
  bool grows;
  int64_t capacity;
  bool takesLength;
};

void append(Constructor &constructor, const Descriptor &values) {
  Descriptor &result = *constructor.result;
  if (constructor.takesLength && result.base == nullptr)
    result.elementBytes = values.elementBytes;
  const int64_t needed = constructor.count + values.count();
  if (constructor.grows && (needed > constructor.capacity || result.base == nullptr)) {
    LocalDescriptor old;
    old.copyFrom(result);
    constructor.capacity = 2 * needed;
    result.dimensions()[0] = {1, constructor.capacity, 0};
    result.allocate();
    __builtin_memcpy(result.base, old.base, constructor.count * result.elementBytes);
    old.release();
  }
  if (constructor.grows)
    result.dimensions()[0].extent = needed;
  LocalDescriptor tail;
  tail.copyFrom(result);
  tail.base += constructor.count * result.elementBytes;
  tail.dimensions()[0].extent = values.count();
  copyElements(tail, values);
  cloneComponents(tail, tail.derivedType());
  constructor.count = needed;
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): an argument is a type or an operator.
#define DEFINE_BITWISE(NAME, T, FIRST, OPERATOR)                                                   \
  T _FortranA##NAME(const Descriptor &array, const char *, int32_t, int32_t,                       \
                    const Descriptor *mask) {                                                      \
    T result = FIRST;                                                                              \
    for (int64_t index = 0; index < array.count(); ++index)                                        \
      if (mask == nullptr || mask->isTrue(index))                                                  \
        result OPERATOR at<T>(array, index);                                                       \
    return result;                                                                                 \
  }
#define DEFINE_ALL_BITWISE(KIND, T)                                                                \
  DEFINE_BITWISE(IAll##KIND, T, -1, &=)                                                            \
  DEFINE_BITWISE(IAny##KIND, T, 0, |=)                                                             \
  DEFINE_BITWISE(IParity##KIND, T, 0, ^=)
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

DEFINE_ALL_BITWISE(1, int8_t)
DEFINE_ALL_BITWISE(2, int16_t)
DEFINE_ALL_BITWISE(4, int32_t)
DEFINE_ALL_BITWISE(8, int64_t)

bool _FortranAParity(const Descriptor &array) {
  bool isOdd = false;
  for (int64_t index = 0; index < array.count(); ++index)
    isOdd = isOdd != array.isTrue(index);
  return isOdd;
}

float _FortranANorm2_4(const Descriptor &array) { return norm<float>(array, Line(array)); }
double _FortranANorm2_8(const Descriptor &array) { return norm<double>(array, Line(array)); }
void _FortranANorm2Dim(Descriptor &result, const Descriptor &array, int32_t dimension) {
  result.establish(array.type, array.elementBytes, array.rank - 1);
  allocateWithout(result, array, dimension);
  for (int64_t index = 0; index < result.count(); ++index)
    if (array.type == Type::Real4)
      at<float>(result, index) = norm<float>(array, {array, dimension, index});
    else
      at<double>(result, index) = norm<double>(array, {array, dimension, index});
}

void _FortranAFindloc(Descriptor &result, const Descriptor &array, const Descriptor &value,
                      int32_t kind, const char *, int32_t, const Descriptor *mask,
                      bool isBackwards) {
  establishIntegers(result, kind, 1);
  allocateVector(result, result, array.rank);
  int64_t rest = locate(array, Line(array), value, mask, isBackwards) - 1;
  for (unsigned each = 0; each < array.rank; ++each) {
    writeInteger(result, each, rest < 0 ? 0 : rest % array.dimensions()[each].extent + 1);
    rest = rest < 0 ? rest : rest / array.dimensions()[each].extent;
  }
}
void _FortranAFindlocDim(Descriptor &result, const Descriptor &array, const Descriptor &value,
                         int32_t kind, int32_t dimension, const char *, int32_t,
                         const Descriptor *mask, bool isBackwards) {
  establishIntegers(result, kind, array.rank - 1);
  allocateWithout(result, array, dimension);
  for (int64_t index = 0; index < result.count(); ++index)
    writeInteger(result, index, locate(array, {array, dimension, index}, value, mask, isBackwards));
}

void _FortranASpread(Descriptor &result, const Descriptor &array, int32_t dimension,
                     int64_t copies) {
  result.establish(array.type, array.elementBytes, array.rank + 1);
  result.dimensions()[dimension - 1] = {1, max<int64_t>(copies, 0), 0};
  for (int32_t each = 0; each < array.rank; ++each)
    result.dimensions()[each + (each + 1 >= dimension ? 1 : 0)] = {
        1, array.dimensions()[each].extent, 0};
  result.allocate();
  for (int64_t index = 0; index < array.count(); ++index)
    for (int64_t copy = 0; copy < copies; ++copy)
      copyElement(result, Line(result, dimension, index)[copy], array, index);
}

void _FortranAPack(Descriptor &result, const Descriptor &array, const Descriptor &mask,
                   const Descriptor *rest) {
  allocateVector(result, array, rest != nullptr ? rest->count() : array.count());
  if (rest != nullptr)
    copyElements(result, *rest);
  int64_t taken = 0;
  for (int64_t index = 0; index < array.count() && taken < result.count(); ++index)
    if (mask.isTrue(index))
      copyElement(result, taken++, array, index);
  if (rest == nullptr)
    result.dimensions()[0].extent = taken;
}

void _FortranAUnpack(Descriptor &result, const Descriptor &vector, const Descriptor &mask,
                     const Descriptor &rest) {
  result.establish(vector.type, vector.elementBytes, mask.rank);
  for (unsigned each = 0; each < mask.rank; ++each)
    result.dimensions()[each] = {1, mask.dimensions()[each].extent, 0};
  result.allocate();
  copyElements(result, rest);
  for (int64_t index = 0, taken = 0; index < mask.count(); ++index)
    if (mask.isTrue(index))
      copyElement(result, index, vector, taken++);
}

void _FortranATransferSize(Descriptor &result, const Descriptor &source, const Descriptor &mold,
                           const char *, int32_t, int64_t count) {
  allocateVector(result, mold, max<int64_t>(count, 0));
  int64_t room = result.count() * result.elementBytes;
  for (int64_t index = 0; index < source.count() && room > 0; ++index, room -= source.elementBytes)
    __builtin_memcpy(result.base + index * source.elementBytes, source.element(index),
                     min(room, source.elementBytes));
}
void _FortranATransfer(Descriptor &result, const Descriptor &source, const Descriptor &mold) {
  const int64_t each = max<int64_t>(mold.elementBytes, 1);
  const int64_t count =
      mold.rank == 0 ? 1 : (source.count() * source.elementBytes + each - 1) / each;
  LocalDescriptor vector;
  _FortranATransferSize(vector, source, mold, nullptr, 0, count);
  vector.rank = min<uint8_t>(mold.rank, 1);
  result.copyFrom(vector);
}

void _FortranAInitArrayConstructorVector(Constructor &constructor, Descriptor &result,
                                         bool takesLength) {
  constructor = {&result, 0, result.base == nullptr, 0, takesLength};
  if (constructor.grows)
    result.dimensions()[0] = {1, 0, result.elementBytes};
}
void _FortranAPushArrayConstructorValue(Constructor &constructor, const Descriptor &values) {
  append(constructor, values);
}
void _FortranAPushArrayConstructorSimpleScalar(Constructor &constructor, char *value) {
  Descriptor scalar;
  scalar.establish(constructor.result->type, constructor.result->elementBytes, 0);
  scalar.base = value;
  append(constructor, scalar);
}
}

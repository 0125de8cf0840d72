// Flang's descriptor of an array, and how a kernel's output statements reach the host. There they
// are run again by the program's own Fortran runtime, so that formats, units and the order of lines
// are the host's. Freestanding: the device runtime includes this file.
#pragma once

#include <stdint.h>

namespace ompspirv::fortran {

/// As in ISO_Fortran_binding.h.
enum class Type : int8_t {
  Integer1 = 7,
  Integer2 = 8,
  Integer4 = 9,
  Integer8 = 10,
  Logical2 = 13,
  Logical4 = 14,
  Logical8 = 15,
  Real4 = 27,
  Real8 = 28,
  Complex4 = 34,
  Complex8 = 35,
  Logical1 = 39,
  Character = 40,
  Derived = 42,
};

/// A `Dimension` for each of the rank follows, and then perhaps a derived type's address.
struct DescriptorHeader {
  char *base = nullptr;
  int64_t elementBytes = 0;
  int32_t version = 20240719;
  uint8_t rank = 0;
  Type type = Type::Derived;
  enum class Attribute : uint8_t { Other, Pointer, Allocatable } attribute = Attribute::Other;
  uint8_t extra = 0; ///< Bit 0 says that there is a derived type.
};

struct Dimension {
  int64_t lower;
  int64_t extent;
  int64_t stride; ///< In bytes.
};

enum class Step : uint8_t {
  Begin,   ///< `number` is the unit. The data is the format, if there is one.
  Advance, ///< The data is ADVANCE's value.
  Items,   ///< The data is `number` elements.
  End,
  Flush,     ///< `number` is the unit.
  Stop,      ///< `number` is the code, unless the data is one.
  ErrorStop, ///< The same.
};

/// The body of a record of the kind `MessageKind::Fortran`. The data follows.
struct OutputRecord {
  uint64_t statement = 0; ///< Tells it from those that other threads are writing.
  int64_t number = 0;
  uint32_t dataBytes = 0;
  Step step = Step::End;
  Type type = Type::Character;
  bool isQuiet = false;
};

/// An object whose code does output defines an array under this name. It has the addresses of these
/// routines, in this order.
inline constexpr const char *hostRoutinesSymbol = "__omp_spirv_fortran_routines";
#define OMP_SPIRV_FORTRAN_ROUTINES(X)                                                              \
  X(ioBeginExternalListOutput, void *(int32_t unit, const char *file, int32_t line))               \
  X(ioBeginExternalFormattedOutput, void *(const char *format, uint64_t length, const void *,      \
                                           int32_t unit, const char *file, int32_t line))          \
  X(ioBeginFlush, void *(int32_t unit, const char *file, int32_t line))                            \
  X(ioEnableHandlers, void(void *, bool hasStatus, bool, bool, bool, bool))                        \
  X(ioSetAdvance, bool(void *, const char *, uint64_t))                                            \
  X(ioOutputDescriptor, bool(void *, const void *descriptor))                                      \
  X(ioEndIoStatement, int32_t(void *))                                                             \
  X(StopStatement, void(int32_t code, bool isError, bool isQuiet))                                 \
  X(StopStatementText, void(const char *, uint64_t, bool isError, bool isQuiet))

} // namespace ompspirv::fortran

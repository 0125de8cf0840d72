// PRINT, WRITE, FLUSH and STOP. Each call writes one record, as Fortran.h describes.
#include "Atomic.h"
#include "FortranDescriptor.h"
#include "Records.h"

using namespace ompspirv;
using namespace ompspirv::fortran;

namespace {

/// Flang takes a statement's number for the address of its state.
using Statement = void *;
uint32_t statementsBegun;

[[gnu::noinline]] void send(OutputRecord record, const Descriptor &data) {
  const int64_t count = data.count();
  record.type = data.type;
  record.dataBytes = count * data.elementBytes;
  char *body = reserveRecord(MessageKind::Fortran, sizeof record + count * data.elementBytes);
  if (body == nullptr)
    return;
  *reinterpret_cast<OutputRecord *>(body) = record;
  for (int64_t index = 0; index < count; ++index)
    __builtin_memcpy(body + sizeof record + index * data.elementBytes, data.element(index),
                     data.elementBytes);
}

[[gnu::noinline]] void send(OutputRecord record, const void *data = nullptr, int64_t bytes = 0,
                            Type type = Type::Character) {
  send(record, {{.base = static_cast<char *>(const_cast<void *>(data)),
                 .elementBytes = bytes,
                 .type = type}});
}

OutputRecord recordOf(Statement statement, Step step, int64_t number = 0) {
  return {.statement = reinterpret_cast<uint64_t>(statement), .number = number, .step = step};
}

Statement begin(Step step, int32_t unit, const char *format = nullptr, int64_t length = 0) {
  auto *statement = reinterpret_cast<Statement>(uint64_t{atomic::add(&statementsBegun, 1)} + 1);
  send(recordOf(statement, step, unit), format, length);
  return statement;
}

template <class T>
bool sendItem(Statement statement, Type type, T value) {
  send(recordOf(statement, Step::Items, 1), &value, sizeof value, type);
  return true;
}

[[noreturn]] INLINE inline void stop(int32_t code, const char *text, int64_t length, bool isError,
                                     bool isQuiet) {
  send({.number = code, .step = isError ? Step::ErrorStop : Step::Stop, .isQuiet = isQuiet}, text,
       length);
  // The host reports this only if the record is lost.
  fail("Fortran %s with the code %d", isError ? "ERROR STOP" : "STOP", code);
}

} // namespace

extern "C" {

Statement _FortranAioBeginExternalListOutput(int32_t unit) { return begin(Step::Begin, unit); }
Statement _FortranAioBeginExternalFormattedOutput(const char *format, int64_t length,
                                                  const Descriptor *array, int32_t unit) {
  return format != nullptr
             ? begin(Step::Begin, unit, format, length)
             : begin(Step::Begin, unit, array->base, array->count() * array->elementBytes);
}
Statement _FortranAioBeginFlush(int32_t unit) { return begin(Step::Flush, unit); }
// The statement runs after the kernel, so an error in it ends the program whatever IOSTAT says.
void _FortranAioEnableHandlers() {}
int32_t _FortranAioEndIoStatement(Statement statement) {
  send(recordOf(statement, Step::End));
  return 0;
}

bool _FortranAioSetAdvance(Statement statement, const char *value, int64_t length) {
  send(recordOf(statement, Step::Advance), value, length);
  return true;
}

#define DEFINE_OUTPUT(NAME, T, TYPE)                                                               \
  bool _FortranAioOutput##NAME(Statement statement, T value) {                                     \
    return sendItem(statement, Type::TYPE, value);                                                 \
  }
DEFINE_OUTPUT(Integer8, int8_t, Integer1)
DEFINE_OUTPUT(Integer16, int16_t, Integer2)
DEFINE_OUTPUT(Integer32, int32_t, Integer4)
DEFINE_OUTPUT(Integer64, int64_t, Integer8)
DEFINE_OUTPUT(Real32, float, Real4)
DEFINE_OUTPUT(Real64, double, Real8)
DEFINE_OUTPUT(Logical, bool, Logical1)

bool _FortranAioOutputComplex32(Statement statement, float real, float imaginary) {
  return sendItem(statement, Type::Complex4, __builtin_complex(real, imaginary));
}
bool _FortranAioOutputComplex64(Statement statement, double real, double imaginary) {
  return sendItem(statement, Type::Complex8, __builtin_complex(real, imaginary));
}
bool _FortranAioOutputAscii(Statement statement, const char *text, int64_t length) {
  send(recordOf(statement, Step::Items, 1), text, length);
  return true;
}
bool _FortranAioOutputDescriptor(Statement statement, const Descriptor &items) {
  send(recordOf(statement, Step::Items, items.count()), items);
  return true;
}

// NOLINTNEXTLINE(misc-no-recursion): types nest.
bool _FortranAioOutputDerivedType(Statement statement, const Descriptor &objects) {
  if (objects.type != Type::Derived)
    return _FortranAioOutputDescriptor(statement, objects);
  const DerivedType *type = objects.derivedType();
  if (type == nullptr || type->specialBits != 0)
    fail("the device cannot print this Fortran object whole. Name its components");
  LocalDescriptor part;
  for (int64_t index = 0; index < objects.count(); ++index)
    for (const Component &component : *type) {
      component.describe(part, objects.element(index));
      _FortranAioOutputDerivedType(statement, part);
    }
  return true;
}

[[noreturn]] void _FortranAStopStatement(int32_t code, bool isError, bool isQuiet) {
  stop(code, nullptr, 0, isError, isQuiet);
}
[[noreturn]] void _FortranAStopStatementText(const char *text, int64_t length, bool isError,
                                             bool isQuiet) {
  stop(isError ? 1 : 0, text, length, isError, isQuiet);
}
[[noreturn]] void _FortranAReportFatalUserError(const char *problem, const char *file,
                                                int32_t line) {
  fail("%s:%d: %s", file, line, problem);
}
}

// <stdio.h>, assert and failures: each call writes one record, which the host formats. The linker
// passes variadic arguments as a pointer to 8-byte slots, which is also what a va_list is.
#include "omp-spirv/Messages.h"
#include "Atomic.h"
#include "PrintedLength.h"
#include "Records.h"

using namespace ompspirv;

struct ompspirv::OutputStream {
  MessageKind kind;
};

namespace {

/// Appends items, or only measures them if it has nowhere to write.
struct RecordWriter {
  char *record;
  uint64_t textLimit;
  uint64_t bytes = sizeof(MessageRecord);

  void addWord(uint64_t word) {
    if (record != nullptr)
      *reinterpret_cast<uint64_t *>(record + bytes) = word;
    bytes += 8;
  }

  void addText(const char *text, uint64_t limit) {
    limit = min(limit, textLimit);
    // Write eight letters at a time: the buffer may be in the host's memory, where each store is
    // slow.
    for (uint64_t at = 0, word = 0;; ++at) {
      const auto letter = static_cast<unsigned char>(at < limit ? text[at] : 0);
      word |= uint64_t{letter} << at % 8 * 8;
      if (letter == 0 || at % 8 == 7) {
        addWord(word);
        word = 0;
      }
      if (letter == 0)
        return;
    }
  }
};

[[gnu::noinline]] uint64_t writeRecord(char *record, uint64_t textLimit, MessageKind kind,
                                       const char *format, const uint64_t *arguments) {
  RecordWriter writer{record, textLimit};
  writer.addText(format, UINT64_MAX);
  for (Conversion next = nextConversion(format); next.begin != nullptr;
       next = nextConversion(next.end)) {
    int32_t precision = next.precision;
    if (next.starWidth)
      writer.addWord(*arguments++);
    if (next.starPrecision) {
      precision = static_cast<int32_t>(*arguments);
      writer.addWord(*arguments++);
    }
    if (next.letter == 's') {
      const auto *text = reinterpret_cast<const char *>(*arguments++);
      writer.addText(text != nullptr ? text : "(null)", precision < 0 ? UINT64_MAX : precision);
    } else if (next.takesArgument()) {
      writer.addWord(*arguments++);
    }
  }
  if (record != nullptr)
    *reinterpret_cast<MessageRecord *>(record) = {static_cast<uint32_t>(writer.bytes), kind};
  return writer.bytes;
}

MessageBuffer &buffer() { return *fieldPointer<MessageBuffer>(LaunchField::Messages); }

/// Gives 0, or -1 if the record was dropped.
[[gnu::noinline]] int32_t print(MessageKind kind, const char *format, const uint64_t *arguments) {
  const uint64_t bytes = writeRecord(nullptr, UINT64_MAX, kind, format, arguments);
  char *body = reserveRecord(kind, bytes - sizeof(MessageRecord));
  if (body == nullptr)
    return -1;
  writeRecord(body - sizeof(MessageRecord), UINT64_MAX, kind, format, arguments);
  return 0;
}

template <class T>
int32_t printOne(MessageKind kind, const char *format, T argument) {
  const auto slot = (uint64_t)argument;
  return print(kind, format, &slot);
}

[[gnu::noinline]] void recordFailure(const char *format, const uint64_t *arguments) {
  // The runtime's formats have at most four texts, which then fit beside the format.
  constexpr uint64_t textLimit = sizeof(MessageBuffer::failure) / 6;
  if (atomic::exchange(&buffer().failed, 1) == 0)
    writeRecord(reinterpret_cast<char *>(buffer().failure), textLimit, MessageKind::Failure, format,
                arguments);
}

constexpr OutputStream standardOutput{MessageKind::Stdout};
constexpr OutputStream standardError{MessageKind::Stderr};

} // namespace

char *ompspirv::reserveRecord(MessageKind kind, uint64_t bodyBytes) {
  const uint64_t bytes = roundUp(sizeof(MessageRecord) + bodyBytes, sizeof(uint64_t));
  const uint64_t room = field(LaunchField::MessageBytes) - sizeof(MessageBuffer);
  atomic::addByHalves(&buffer().requestedBytes, bytes);
  uint32_t offset = 0;
  // Once one is dropped, shorter ones are too, so that a thread's text has no holes.
  if (atomic::load(atomic::lowHalf(&buffer().droppedRecords)) != 0 ||
      !atomic::reserve(&buffer().reservedBytes, bytes, room, offset)) {
    atomic::addByHalves(&buffer().droppedRecords, 1);
    return nullptr;
  }
  atomic::add(atomic::lowHalf(&buffer().usedBytes), bytes);
  char *record = reinterpret_cast<char *>(&buffer() + 1) + offset;
  *reinterpret_cast<MessageRecord *>(record) = {static_cast<uint32_t>(bytes), kind};
  return record + sizeof(MessageRecord);
}

INLINE void ompspirv::failWith(const char *format, const uint64_t *arguments) {
  recordFailure(format, arguments);
  __omp_spirv_stop();
}

extern "C" {

extern const OutputStream *const stdout = &standardOutput;
extern const OutputStream *const stderr = &standardError;

int32_t __omp_spirv_uncounted_fprintf(const OutputStream *stream, const char *format,
                                      const uint64_t *arguments) {
  return print(stream->kind, format, arguments);
}
int32_t __omp_spirv_uncounted_printf(const char *format, const uint64_t *arguments) {
  return print(MessageKind::Stdout, format, arguments);
}

/// The bits of the double that equals the float with these bits.
uint64_t __omp_spirv_widen_bits(uint32_t bits) {
  const uint64_t sign = uint64_t{bits >> 31} << 63;
  const uint32_t magnitude = bits & 0x7fffffff;
  if (magnitude == 0)
    return sign;
  // A subnormal float becomes a normal double.
  const uint32_t shift = max(__builtin_clz(magnitude) - 8, 0);
  const uint64_t addedBias = magnitude >> 23 == 0xff ? 0x7ff - 0xff : 1023 - 127 - shift;
  return sign | ((uint64_t{magnitude} << (29 + shift)) + (addedBias << 52));
}

int32_t vfprintf(const OutputStream *stream, const char *format, const uint64_t *arguments) {
  const int32_t length = printedLength(format, arguments);
  return print(stream->kind, format, arguments) < 0 ? -1 : length;
}
int32_t fprintf(const OutputStream *stream, const char *format, const uint64_t *arguments) {
  return vfprintf(stream, format, arguments);
}
int32_t vprintf(const char *format, const uint64_t *arguments) {
  return vfprintf(stdout, format, arguments);
}
int32_t printf(const char *format, const uint64_t *arguments) { return vprintf(format, arguments); }
int32_t __printf_chk(int32_t, const char *format, const uint64_t *arguments) {
  return vprintf(format, arguments);
}
int32_t __fprintf_chk(const OutputStream *stream, int32_t, const char *format,
                      const uint64_t *arguments) {
  return vfprintf(stream, format, arguments);
}

int32_t puts(const char *text) { return printOne(MessageKind::Stdout, "%s\n", text); }
int32_t fputs(const char *text, const OutputStream *stream) {
  return printOne(stream->kind, "%s", text);
}
int32_t fputc(int32_t letter, const OutputStream *stream) {
  return printOne(stream->kind, "%c", letter) < 0 ? -1 : static_cast<unsigned char>(letter);
}
int32_t putc(int32_t letter, const OutputStream *stream) { return fputc(letter, stream); }
int32_t putchar(int32_t letter) { return fputc(letter, stdout); }
// The host prints and flushes when the kernel ends.
int32_t fflush(const OutputStream *) { return 0; }

[[noreturn]] void __assert_fail(const char *condition, const char *file, uint32_t line,
                                const char *function) {
  fail("%s:%u: %s: assertion `%s' failed", file, line, function, condition);
}

void __kmpc_error(Ident *, int32_t severity, const char *message) {
  constexpr int32_t warning = 1;
  if (message == nullptr)
    message = "no message";
  if (severity != warning)
    fail("error directive: %s", message);
  printOne(MessageKind::Stderr, "omp-spirv: warning directive: %s\n", message);
}

void __omp_spirv_trap() { fail("a trap was reached"); }

void __omp_spirv_unknown_function(uint64_t pointer) {
  fail("called through the pointer %#lx, which is not a device function of that type in this "
       "executable or library; a host function needs `declare target indirect`, and an object with "
       "virtual functions must be constructed on the device",
       pointer);
}

bool __omp_spirv_has_failed() { return atomic::load(&buffer().failed) != 0; }
}

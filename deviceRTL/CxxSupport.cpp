// What C++ code expects of its runtime library. There are no exceptions, so a throw is a failure.
#include "Atomic.h"
#include "Heap.h"

using namespace ompspirv;

namespace {

struct Guard {
  uint32_t isDone; ///< Compiled code reads the first byte.
  uint32_t lock;
};

struct ExitHandler {
  void (*run)(void *);
  void *object;
  uint32_t earlier;
};
/// By its number in the heap, or 0.
uint32_t lastExitHandler;

} // namespace

extern "C" {

char __dso_handle;

/// Always 0, or libstdc++ would count references without atomics.
extern const char __libc_single_threaded = 0;

int32_t __cxa_guard_acquire(Guard *guard) {
  acquire(&guard->lock);
  if (atomic::load(&guard->isDone) == 0)
    return 1;
  release(&guard->lock);
  return 0;
}

void __cxa_guard_release(Guard *guard) {
  atomic::fence();
  atomic::store(&guard->isDone, 1);
  release(&guard->lock);
}

int32_t __cxa_atexit(void (*run)(void *), void *object, void *) {
  auto *handler = static_cast<ExitHandler *>(heap::allocateOrFail(sizeof(ExitHandler)));
  *handler = {run, object, atomic::exchange(&lastExitHandler, heap::numberOf(handler))};
  return 0;
}

int32_t atexit(void (*run)()) {
  return __cxa_atexit([](void *handler) { reinterpret_cast<void (*)()>(handler)(); },
                      reinterpret_cast<void *>(run), nullptr);
}

void __omp_spirv_run_exit_handlers() {
  while (lastExitHandler != 0) {
    auto *handler = reinterpret_cast<ExitHandler *>(heap::address(lastExitHandler));
    lastExitHandler = handler->earlier;
    handler->run(handler->object);
    heap::release(handler);
  }
}

[[noreturn]] void __cxa_pure_virtual() { fail("a pure virtual function was called"); }
[[noreturn]] void __cxa_deleted_virtual() { fail("a deleted virtual function was called"); }
[[noreturn]] void *__cxa_allocate_exception(size_t) {
  fail("an exception was thrown, which the device cannot do");
}
[[noreturn]] void __cxa_rethrow() { __cxa_allocate_exception(0); }
[[noreturn]] void __cxa_throw_bad_array_new_length() { fail("std::bad_array_new_length"); }
}

// NOLINTBEGIN(bugprone-std-namespace-modification): this is the device's standard library.
namespace std {

[[noreturn]] void terminate() noexcept { fail("std::terminate was called"); }
[[noreturn]] void __throw_bad_alloc() { fail("std::bad_alloc"); }
[[noreturn]] void __throw_bad_array_new_length() { __cxa_throw_bad_array_new_length(); }
[[noreturn]] void __throw_bad_cast() { fail("std::bad_cast"); }
[[noreturn]] void __throw_bad_function_call() { fail("std::bad_function_call"); }
[[noreturn]] void __throw_logic_error(const char *what) { fail("std::logic_error: %s", what); }
[[noreturn]] void __throw_domain_error(const char *what) { fail("std::domain_error: %s", what); }
[[noreturn]] void __throw_length_error(const char *what) { fail("std::length_error: %s", what); }
[[noreturn]] void __throw_out_of_range(const char *what) { fail("std::out_of_range: %s", what); }
[[noreturn]] void __throw_runtime_error(const char *what) { fail("std::runtime_error: %s", what); }
[[noreturn]] void __throw_invalid_argument(const char *what) {
  fail("std::invalid_argument: %s", what);
}

// libstdc++ declares this as variadic. Here it takes the slots that the linker makes of such
// arguments, so its mangled name must be spelled out.
[[noreturn]] void
throwOutOfRange(const char *format,
                const uint64_t *arguments) __asm__("_ZSt24__throw_out_of_range_fmtPKcz");
void throwOutOfRange(const char *format, const uint64_t *arguments) { failWith(format, arguments); }

[[noreturn]] void __glibcxx_assert_fail(const char *file, int32_t line, const char *function,
                                        const char *condition) {
  fail("%s:%d: %s: assertion `%s' failed", file, line, function, condition);
}

} // namespace std
// NOLINTEND(bugprone-std-namespace-modification)

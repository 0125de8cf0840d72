// Goes into each executable that is linked with -fsanitize=address, so that the drivers work under
// it. ASAN_OPTIONS and LSAN_OPTIONS still have the last word.
#pragma GCC visibility push(default)

/// The link asks for this, and so gets the rest.
const char __omp_spirv_sanitizer_defaults = 0;

/// CUDA's driver wants addresses in the gap, and finds no device without them.
const char *__asan_default_options(void) { return "protect_shadow_gap=0"; }

const char *__lsan_default_options(void) { return "print_suppressions=0"; }

/// What the drivers keep until the process ends.
const char *__lsan_default_suppressions(void) {
  return "leak:libintelocl.so\n"
         "leak:libpocl\n"
         "leak:libigdrcl.so\n"
         "leak:libze_\n"
         "leak:libcuda.so\n"
         "leak:libnvidia-\n"
         "leak:libhsa-runtime64.so\n";
}

#pragma GCC visibility pop

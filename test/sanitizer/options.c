// The link decides whether kernels are checked, and without the option nothing of it is left.
// RUN: %offload-cc -c %s -o %t.o
// RUN: %offload-cc -fsanitize=undefined,address %t.o -o %t.checked
// RUN: grep __omp_spirv_check_table %t.checked
// RUN: %offload-cc -Xarch_host -fsanitize=address %t.o -o %t.host
// RUN: not grep __omp_spirv_check_table %t.host
// RUN: %offload-cc -fsanitize=address -fno-sanitize=all %t.o -o %t.plain
// RUN: not grep __omp_spirv_check_table %t.plain
//
// The host's sanitizer gets defaults that suit the drivers, unless the program has its own.
// RUN: grep _sanitizer_defaults %t.checked && grep _sanitizer_defaults %t.host
// RUN: echo 'const char *__asan_default_options(void) { return ""; }' > %t.own.c
// RUN: %offload-cc -Werror -fsanitize=address %t.o %t.own.c -o %t.own
// RUN: not grep _sanitizer_defaults %t.own
int main(void) {
  int left = 1;
#pragma omp target map(left)
  left--;
  return left;
}

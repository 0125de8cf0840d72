// What printf returns and what %n stores agree with the host's C library, and so does the text.
// RUN: %offload-cc %s -o %t
// RUN: %run %t > %t.device 2> %t.host
// RUN: diff %t.host %t.device
// RUN: not %offload-cc -DWIDE %s -o %t.wide 2> %t.error && grep 'takes no wide string' %t.error
#include "check.h"

#include <math.h>
#include <omp.h>

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))

static const char realFormats[][12] = {"%f\n",    "%.0f\n",   "%#.0F\n", "%+.2f\n",   "%e\n",
                                       "%.0E\n",  "% .20e\n", "%g\n",    "%.1g\n",    "%#.3g\n",
                                       "%.17G\n", "%a\n",     "%.0a\n",  "%-12.3A\n", "%09.1lf\n"};
static const double reals[] = {
    0,    -0.0,         1,       0.5,    9.5,    99.995, -999999.5, 0.0001, 0.00009999999,
    1e23, 9.9999999e99, 1.7e308, 5e-324, 120000, 0.125,  INFINITY,  NAN};
static const char integerFormats[][12] = {"%d\n",    "%+.0i\n", "%hhd\n", "%hu\n",     "%#o\n",
                                          "%#.0o\n", "%#lX\n",  "%lld\n", "%-7.3zu\n", "%p\n"};
static const long integers[] = {0, 7, -1, 128, 65536, -2147483648, 0x7fffffffffffffff, 1L << 63};

static void countConversions(void) {
  int lengths[COUNT(realFormats) * COUNT(reals) + COUNT(integerFormats) * COUNT(integers)];
  int *next = lengths;
#pragma omp target map(from : lengths)
  {
    int used = 0;
    for (int i = 0; i < COUNT(realFormats) * COUNT(reals); i++)
      lengths[used++] = printf(realFormats[i / COUNT(reals)], reals[i % COUNT(reals)]);
    for (int i = 0; i < COUNT(integerFormats) * COUNT(integers); i++)
      lengths[used++] = printf(integerFormats[i / COUNT(integers)], integers[i % COUNT(integers)]);
  }
  for (int i = 0; i < COUNT(realFormats) * COUNT(reals); i++)
    CHECK(*next++ == fprintf(stderr, realFormats[i / COUNT(reals)], reals[i % COUNT(reals)]));
  for (int i = 0; i < COUNT(integerFormats) * COUNT(integers); i++)
    CHECK(*next++ ==
          fprintf(stderr, integerFormats[i / COUNT(integers)], integers[i % COUNT(integers)]));
}

static void storeCounts(void) {
  signed char narrow[2] = {-1, -1};
  long wide = -1;
  int seen = 0;
#pragma omp target map(narrow, wide, seen)
  {
    int local = 0;
    printf("%%%c%hhn %*.*s%n|%s%ln\n", 'x', narrow, -6, 2, "abc", &local, "de", &wide);
    seen = omp_is_initial_device() ? -1 : local;
#ifdef WIDE
    printf("%ls\n", L"wide");
#endif
  }
  fputs("%x ab    |de\n", stderr);
  CHECK(narrow[0] == 2 && narrow[1] == -1 && seen == 9 && wide == 12);
}

// These reach the host without the device's help with doubles.
static void printFloats(void) {
  const float floats[] = {0,         -0.0F,       1.5F,      -0.1F,   3e38F,
                          0x1p-126F, 0x1.8p-127F, 0x1p-149F, INFINITY};
#pragma omp target
  for (int i = 0; i < COUNT(floats); i++)
    printf("%a %g\n", floats[i], 2.5);
  for (int i = 0; i < COUNT(floats); i++)
    fprintf(stderr, "%a %g\n", floats[i], 2.5);
}

int main(void) {
  countConversions();
  storeCounts();
  printFloats();
}

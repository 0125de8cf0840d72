// The host's C headers compile for the device, and give plain calls that the device runtime can
// define, with none of glibc's private names.
// RUN: for options in -O0 -O1 -O2 -O3 '-O2 -D_FORTIFY_SOURCE=2 -ffast-math -march=native'; do \
// RUN:   %offload-cc -Werror $options --offload-device-only -S %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='{{__ctype|_chk|available_externally}}' || exit 1; \
// RUN: done
#include <assert.h>
#include <complex.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// CHECK-DAG: declare {{.*}} @withoutPrototype()
int withoutPrototype();

double use(double x, const char *text) {
#pragma omp target map(x) map(to : text[0 : 8])
  {
    char copy[8];
    // CHECK-DAG: declare {{.*}} @__assert_fail(
    assert(x > 0);
    // CHECK-DAG: declare {{.*}} @printf(
    printf("%f\n", erf(x));
    // CHECK-DAG: declare {{.*}} @putchar(
    // CHECK-DAG: declare {{.*}} @toupper(
    putchar(toupper(text[0]));
    // CHECK-DAG: declare {{.*}} @isdigit(
    x += isdigit(strncpy(copy, text, (size_t)x)[0]) + withoutPrototype();
    // CHECK-DAG: declare {{.*}} @cexp(
    x += creal(cexp(x * I));
  }
  return x;
}

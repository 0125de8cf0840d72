// Each configuration really gets its driver, for a program in several files.
// EVERY-CONFIGURATION
// RUN: %offload-cc -g -c %S/../Inputs/answer.c -o %t.o
// RUN: %offload-cc %s %t.o -o %t
// RUN: %run %t
// RUN: %run %build/bin/omp-spirv-info > %t.devices
// RUN: %if pocl %{ grep 'driver .*Portable Computing Language (opencl)' %t.devices %}
// RUN: %if intel-cpu %{ grep 'driver .*Intel(R) OpenCL (opencl)' %t.devices %}
// RUN: %if level-zero || intel-gpu %{ grep 'driver .*(level_zero)' %t.devices %}
// RUN: %if cuda %{ grep 'driver .*(cuda)' %t.devices %}
// RUN: %if amd-gpu %{ grep 'driver .*(amd)' %t.devices %}
#include "check.h"

int answer(int device);

int main(void) { CHECK(answer(0) == 42); }

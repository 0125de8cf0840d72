// CHECK(condition) ends a test program with the failed condition and its line. It is for host
// code, and NDEBUG does not turn it off.
#pragma once

#include <stdio.h>
#include <stdlib.h>

// _Exit, because a check may fail in a destructor or beside other running threads.
#define CHECK(...)                                                                                 \
  ((__VA_ARGS__) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #__VA_ARGS__),      \
                    fflush(NULL), _Exit(1)))

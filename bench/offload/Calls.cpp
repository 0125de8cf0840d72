#include "bench/Calls.h"

#include <omp.h>

namespace bench {

/// Takes none: the runtime opens the default device at the first construct.
void openDevice(const std::vector<std::string> & /*arguments*/) {}

void launchEmpty() {
#pragma omp target
  {
  }
}

void increment(int &value) {
#pragma omp target map(tofrom : value)
  value += omp_is_initial_device() ? 0 : 1;
}

void addTerms(int &value) {
  int sum = value;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < sumTerms; ++i)
    sum += i;
  value = sum;
}

void prepareTransfers(size_t /*bytes*/) {}

void upload(char *host, size_t bytes) {
#pragma omp target enter data map(to : host[0 : bytes])
}

void download(char *host, size_t bytes) {
#pragma omp target exit data map(from : host[0 : bytes])
}

} // namespace bench

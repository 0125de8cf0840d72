// A metadirective chooses by conditions that only the run can tell, and by the target device.
// RUN: %offload-cxx -fopenmp-version=52 %s -o %t
// RUN: %run %t
#include "Inputs/expect.h"

namespace {

/// 1 on the device, 2 in a host team of three, and 0 otherwise.
template <class Number>
int placeFor(Number size) {
  int place = 0;
#pragma omp metadirective when(user = {condition(size > 100)} : target map(place))                 \
    when(user = {condition(size > 10)} : parallel num_threads(3) reduction(max : place))           \
    otherwise(nothing)
  place = omp_is_initial_device() ? omp_get_num_threads() / 3 * 2 : 1;
  return place;
}

struct Chooser {
  int threadsByScore() const {
    int threads = 0;
#pragma omp metadirective when(user = {condition(low)} : parallel num_threads(2))                  \
    when(user = {condition(high)},                                                                 \
             implementation = {vendor(score(9) : llvm)} : parallel num_threads(3))
    {
#pragma omp atomic
      threads++;
    }
    return threads;
  }
  bool low, high;
};

int iterationsOffloadedTo(int device) {
  int count = 0;
#pragma omp metadirective when(                                                                    \
        target_device = {kind(nohost), device_num(device)},                                        \
            implementation = {vendor(llvm)} : target teams loop reduction(+ : count))
  for (int i = 0; i < 5; i++)
    count += omp_is_initial_device() ? 100 : 1;
  return count;
}

} // namespace

int main() {
  const int places = placeFor(500L) * 100 + placeFor(50.0) * 10 + placeFor(5);
  const int scored = Chooser{true, true}.threadsByScore() * 100 +
                     Chooser{true, false}.threadsByScore() * 10 + Chooser{}.threadsByScore();
  const int onDevice = iterationsOffloadedTo(0);
  const int onHost = iterationsOffloadedTo(omp_get_initial_device());
  int any = 0;
#pragma omp metadirective when(target_device = {kind(any)} : target map(any)) otherwise(target)
  any = 1;
#pragma omp target
  {
    EXPECT(places == 120 && scored == 321 && onDevice == 5 && onHost == 500 && any == 1);
    int threads = 0;
#pragma omp metadirective when(user = {condition(any == 1)} : parallel num_threads(2))
    {
#pragma omp atomic
      threads++;
    }
    EXPECT(threads == 2);
  }
  VERIFY();
}

// Objects made with new on the device dispatch virtually; device function pointers can be called.
// RUN: %offload-cxx %s -o %t
// RUN: %run %t
#include "check.h"

#include <cstdio>
#include <cstdlib>
#include <omp.h>

#pragma omp begin declare target
struct Shape {
  virtual int area() const = 0;
  virtual ~Shape() {}
};
struct Square : Shape {
  int side;
  explicit Square(int side) : side(side) {}
  int area() const override { return side * side; }
};
struct Strip : Shape {
  int length;
  explicit Strip(int length) : length(length) {}
  int area() const override { return 2 * length; }
};
int negate(int x) { return -x; }
int triple(int x) { return 3 * x; }
#pragma omp end declare target

int main() {
  constexpr int n = 200;
  Shape *shapes[n];
  int (*finish[n])(int), out[n];
#pragma omp target data map(alloc : shapes, finish)
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) {
      int size = i + omp_is_initial_device();
      shapes[i] = i % 3 ? static_cast<Shape *>(new Square(size)) : new Strip(size);
      finish[i] = i % 2 ? negate : triple;
    }
#pragma omp target teams distribute parallel for map(from : out)
    for (int i = 0; i < n; i++) {
      out[i] = finish[i](shapes[i]->area()) + omp_is_initial_device();
      delete shapes[i];
    }
  }
  for (int i = 0; i < n; i++)
    CHECK(out[i] == (i % 2 ? -1 : 3) * (i % 3 ? i * i : 2 * i));
}

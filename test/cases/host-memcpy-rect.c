// omp_target_memcpy_rect moves a window of a matrix to device memory and back to another place.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 9, COLS = 14, H = 4, W = 5 };

int main(void) {
  int device = omp_get_default_device(), host = omp_get_initial_device();
  int in[ROWS][COLS], out[ROWS][COLS];
  for (int r = 0; r < ROWS; r++)
    for (int c = 0; c < COLS; c++)
      in[r][c] = 100 * r + c, out[r][c] = -1;

  int *window = omp_target_alloc(H * W * sizeof(int), device);
  CHECK(window);
  size_t whole[] = {ROWS, COLS}, size[] = {H, W}, origin[] = {0, 0}, from[] = {2, 3}, to[] = {5, 8};
  CHECK(!omp_target_memcpy_rect(window, in, sizeof(int), 2, size, origin, from, size, whole, device,
                                host));
#pragma omp target teams distribute parallel for is_device_ptr(window)
  for (int i = 0; i < H * W; i++)
    window[i] = 2 * window[i] + omp_is_initial_device();
  CHECK(!omp_target_memcpy_rect(out, window, sizeof(int), 2, size, to, origin, whole, size, host,
                                device));
  omp_target_free(window, device);

  for (int r = 0; r < ROWS; r++)
    for (int c = 0; c < COLS; c++) {
      int inside = r >= 5 && r < 5 + H && c >= 8 && c < 8 + W;
      CHECK(out[r][c] == (inside ? 2 * in[r - 3][c - 5] : -1));
    }
}

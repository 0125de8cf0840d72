#include <omp.h>
#include <stdio.h>

int answer(int device);

int main(void) {
  for (int device = 0; device < omp_get_num_devices(); device++)
    printf("%d ", answer(device));
  puts("");
}

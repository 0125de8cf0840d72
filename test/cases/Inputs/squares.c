// An archive member with a device function that opens a parallel region.
#pragma omp begin declare target
long sum_of_squares(const int *v, int n) {
  long sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += (long)v[i] * v[i];
  return sum;
}
#pragma omp end declare target

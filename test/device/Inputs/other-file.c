#pragma omp begin declare target
int sum_in_other_file(int count) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += i;
  return sum;
}
#pragma omp end declare target

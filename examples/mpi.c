// Each MPI rank integrates its share of 4 / (1 + x^2) on a device, and together they get pi.
//   OMPI_CC=clang mpicc -O2 -fopenmp -fopenmp-targets=spirv64 mpi.c -lm && mpirun -n 4 ./a.out
#include <math.h>
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

// The ranks of one machine take its devices in turn.
static void chooseDevice(void) {
  MPI_Comm machine;
  int rank = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &rank);
  MPI_Comm_free(&machine);
  if (omp_get_num_devices() > 0)
    omp_set_default_device(rank % omp_get_num_devices());
}

int main(int argc, char **argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  chooseDevice();

  const int steps = 1 << 22;
  double sum = 0;
  int onDevice = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) reduction(| : onDevice)
  for (int i = rank; i < steps; i += ranks) {
    const double x = (i + 0.5) / steps;
    sum += 4 / (1 + x * x) / steps;
    onDevice |= !omp_is_initial_device();
  }

  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &onDevice, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    printf("pi = %.8f, with %d of %d ranks on a device\n", sum, onDevice, ranks);
  MPI_Finalize();
  return fabs(sum - M_PI) > 1e-9;
}

#include "bench/Tiles.h"
#include "bench/Kernels.h"

#include <omp.h>

namespace bench {

void reverseRuns(float *out, const float *in, int n) {
#pragma omp target teams num_teams(n / teamSize) thread_limit(teamSize)
  {
    float run[teamSize];
#pragma omp parallel num_threads(teamSize)
    {
      const int own = omp_get_thread_num();
      const int i = omp_get_team_num() * teamSize + own;
      run[own] = in[i];
#pragma omp barrier
      out[i] = run[teamSize - 1 - own];
    }
  }
}

void smooth(float *out, const float *in, int n) {
#pragma omp target teams num_teams(n / teamSize) thread_limit(teamSize)
  {
    float run[teamSize + 2 * radius];
#pragma omp parallel num_threads(teamSize)
    {
      const int own = omp_get_thread_num();
      const int i = omp_get_team_num() * teamSize + own;
      run[own] = in[i];
      if (own < 2 * radius)
        run[own + teamSize] = in[i + teamSize];
#pragma omp barrier
      float sum = 0;
      for (int k = 0; k <= 2 * radius; ++k)
        sum += run[own + k];
      out[i] = sum;
    }
  }
}

void scanRuns(float *out, const float *in, int n) {
#pragma omp target teams num_teams(n / teamSize) thread_limit(teamSize)
  {
    float runs[2][teamSize];
#pragma omp parallel num_threads(teamSize)
    {
      const int own = omp_get_thread_num();
      const int i = omp_get_team_num() * teamSize + own;
      int from = 0;
      runs[from][own] = in[i];
#pragma omp barrier
      for (int distance = 1; distance < teamSize; distance *= 2) {
        runs[1 - from][own] = runs[from][own] + (own >= distance ? runs[from][own - distance] : 0);
        from = 1 - from;
#pragma omp barrier
      }
      out[i] = runs[from][own];
    }
  }
}

void sumRuns(float *sums, const float *in, int n) {
#pragma omp target teams num_teams(n / teamSize) thread_limit(teamSize)
  {
    float run[teamSize];
#pragma omp parallel num_threads(teamSize)
    {
      const int own = omp_get_thread_num();
      run[own] = in[omp_get_team_num() * teamSize + own];
#pragma omp barrier
      for (int half = teamSize / 2; half > 0; half /= 2) {
        if (own < half)
          run[own] += run[own + half];
#pragma omp barrier
      }
      if (own == 0)
        sums[omp_get_team_num()] = run[0];
    }
  }
}

void transpose(float *out, const float *in, int n) {
  const int tiles = n / tile;
#pragma omp target teams num_teams(tiles *tiles) thread_limit(tile *tile)
  {
    float square[tile][tile + 1];
#pragma omp parallel num_threads(tile *tile)
    {
      const int y = omp_get_thread_num() / tile;
      const int x = omp_get_thread_num() % tile;
      const int top = omp_get_team_num() / tiles * tile;
      const int left = omp_get_team_num() % tiles * tile;
      square[y][x] = in[(top + y) * n + left + x];
#pragma omp barrier
      out[(left + y) * n + top + x] = square[x][y];
    }
  }
}

} // namespace bench

// Kernels that are written for a GPU, with team memory and barriers, and the plain loops that a
// programmer would write for the host instead. Sizes are multiples of `teamSize`.
#pragma once

namespace bench {

inline constexpr int teamSize = 256;
inline constexpr int radius = 4;

/// Reverses each run of `teamSize` elements.
void reverseRuns(float *out, const float *in, int n);
/// Sums each element with `radius` neighbours on either side. `in` has that many more at each end.
void smooth(float *out, const float *in, int n);
/// The running sums of each run of `teamSize` elements.
void scanRuns(float *out, const float *in, int n);
/// The sum of each such run.
void sumRuns(float *sums, const float *in, int n);
/// Of an n x n matrix.
void transpose(float *out, const float *in, int n);

} // namespace bench

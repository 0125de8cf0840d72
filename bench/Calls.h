// The small operations whose overhead is compared. offload/ implements them as OpenMP constructs;
// cuda/ and opencl/ as the bare driver calls. Every call has finished when it returns.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace bench {

/// Each implementation says what arguments it takes.
void openDevice(const std::vector<std::string> &arguments);

void launchEmpty();
/// Copies the value in, adds 1 to it on the device, and copies it out.
void increment(int &value);

inline constexpr int sumTerms = 1024;
/// Adds 0, 1, ... `sumTerms` - 1 to the value, with one device thread for each term.
void addTerms(int &value);

/// The bare drivers allocate here, outside the timing. A mapping allocates as part of `upload`.
void prepareTransfers(size_t bytes);
void upload(char *host, size_t bytes);
void download(char *host, size_t bytes);

} // namespace bench

// PoCL's worker threads dlopen a kernel whenever it is launched with a new group or grid size. If
// that launch comes from a constructor or destructor of a library that is being opened or closed,
// the launching thread holds the loader's lock, and both wait for ever.
#pragma once

namespace ompspirv::opencl {

/// Makes PoCL's repeated calls to the loader take no lock. The first, for each kernel, must come
/// from the thread that builds it.
void rememberPoclLoads(const void *functionOfPocl);

} // namespace ompspirv::opencl

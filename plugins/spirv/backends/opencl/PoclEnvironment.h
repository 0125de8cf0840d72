#pragma once

namespace ompspirv::opencl {

/// PoCL's only switches are environment variables. This sets some that the user has left unset.
void preparePoclEnvironment();

} // namespace ompspirv::opencl

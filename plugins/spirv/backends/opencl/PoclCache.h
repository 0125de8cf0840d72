#pragma once

namespace ompspirv::opencl {

/// If PoCL's own cache folder is read-only or full, points it at a private temporary one.
void moveUnusablePoclCache();

} // namespace ompspirv::opencl

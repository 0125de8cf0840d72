// The files that the command and its plugin leave for each other, in one folder.
#pragma once

#include <llvm/Support/FileSystem.h>

namespace ompspirv::notes {

/// Exists if the host's compile saw something for which a clause may be missing.
inline std::string reviewRequest(llvm::StringRef folder) { return folder.str() + "/review"; }

/// Exists if the host's code is compiled at -O0. The device's never is.
inline std::string unoptimisedHost(llvm::StringRef folder) { return folder.str() + "/unoptimised"; }

/// If this exists, flang reads it in place of the source file.
inline std::string amendedSource(llvm::StringRef folder, llvm::StringRef source) {
  llvm::sys::fs::UniqueID id(0, 0);
  std::ignore = llvm::sys::fs::getUniqueID(source, id);
  return (folder + "/source-" + llvm::Twine(id.getDevice()) + "-" + llvm::Twine(id.getFile()))
      .str();
}

} // namespace ompspirv::notes

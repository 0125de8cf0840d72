#pragma once

#include "support/Llvm.h"

namespace ompspirv {

/// Gives what LLVM's vectoriser said during `run`, in words for the user, each only once.
SmallVector<std::string> explainVectoriser(LLVMContext &context, function_ref<void()> run);

} // namespace ompspirv

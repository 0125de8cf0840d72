#pragma once

#include "support/Llvm.h"

namespace ompspirv {

/// Gives what LLVM's vectoriser said during `run`, in words for the user, each only once. Of
/// `tryFirst`, which runs before it, only the successes count.
SmallVector<std::string> explainVectoriser(LLVMContext &context, function_ref<void()> tryFirst,
                                           function_ref<void()> run);

/// For one of those lines.
bool tellsOfVectors(StringRef remark);

} // namespace ompspirv

#pragma once

#include <clang/Lex/Preprocessor.h>

#include <functional>

namespace ompspirv {

/// Use this in place of `setTokenWatcher`, which drops the watcher that another repair has set.
void addTokenWatcher(clang::Preprocessor &preprocessor,
                     std::function<void(const clang::Token &)> watcher);

} // namespace ompspirv

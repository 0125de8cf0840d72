// Finding the declarations that clang is about to generate code for.
#pragma once

#include "Clang.h"

#include <functional>
#include <memory>

namespace ompspirv {

/// Calls `visit` with each member of a namespace or class, and with each instance of a template,
/// before clang's code generator sees it. Templates themselves are left out.
std::unique_ptr<clang::ASTConsumer> forEachDeclaration(std::function<void(clang::Decl &)> visit);

/// Calls `visit` with each global variable when the whole file has been read, and before clang
/// generates what it has put off.
std::unique_ptr<clang::ASTConsumer> forEachGlobalAtEnd(std::function<void(clang::VarDecl &)> visit);

} // namespace ompspirv

// Flang's first intermediate form, as it prints it. This is the last to have the names of
// variables, and the places of directives.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace ompspirv {

struct Place {
  std::string file;
  unsigned line = 0;
};

/// One line, and the lines that are indented under it.
struct Operation {
  [[nodiscard]] bool is(llvm::StringRef wanted) const { return name == wanted; }
  /// Whether this has an operand such as `%12#0` or `%12#1`, for the `value` `%12`.
  [[nodiscard]] bool uses(llvm::StringRef value) const;
  /// Whether it assigns to that operand.
  [[nodiscard]] bool assigns(llvm::StringRef value) const;
  /// The text in quotes after `key = `.
  [[nodiscard]] llvm::StringRef attribute(llvm::StringRef key) const;
  /// The items of a list such as `private(@a %1 -> %arg2, @b %2 -> %arg3 : types)`.
  struct Item {
    llvm::StringRef symbol, outside, inside;
  };
  [[nodiscard]] llvm::SmallVector<Item> items(llvm::StringRef clause) const;
  [[nodiscard]] Place place() const;

  /// A name such as `%12`, or nothing.
  llvm::StringRef result;
  llvm::StringRef name;
  /// What follows the name.
  llvm::StringRef text;
  /// The line that ends it, which has its place.
  llvm::StringRef lastLine;
  const Operation *parent = nullptr;
  /// Those in between are inside it.
  const Operation *end = nullptr;
};

/// In the order of the text.
std::vector<Operation> readHlfir(llvm::StringRef text);

} // namespace ompspirv

// Reading and writing a program's tokens, for repairs that must come before clang parses it.
#pragma once

#include "Clang.h"

namespace ompspirv {

using Tokens = llvm::SmallVector<clang::Token, 0>;

Tokens &operator<<(Tokens &tokens, llvm::ArrayRef<clang::Token> more);

/// Whether the token is that name, keyword or punctuation.
bool isWord(const clang::Token &token, llvm::StringRef word);
bool mentions(llvm::ArrayRef<clang::Token> tokens, llvm::StringRef word);
/// How many tokens it takes to close the bracket that the first one opens.
size_t bracketed(llvm::ArrayRef<clang::Token> tokens);
/// What stands between the brackets of the first `name(...)`.
llvm::ArrayRef<clang::Token> argumentsOf(llvm::ArrayRef<clang::Token> tokens, llvm::StringRef name);

/// Turns text into tokens that seem to come from a macro used at `where`.
struct TokenMaker {
  Tokens operator()(llvm::StringRef text) const;

  clang::Preprocessor &preprocessor;
  clang::SourceLocation where;
};

/// Takes tokens from the preprocessor, ahead of the parser.
class TokenReader {
public:
  TokenReader(clang::Preprocessor &preprocessor, const clang::Token &first)
      : tokens({first}), preprocessor(preprocessor) {
    isReading = true;
  }
  ~TokenReader() { isReading = false; }

  const clang::Token &next();
  /// Reads up to a token of that kind outside all brackets. False if the file ends first.
  bool readThrough(clang::tok::TokenKind kind);
  /// False, after reading some of it, for anything but a block, a loop, an assignment or a call.
  bool readStatement();

  /// A token watcher sees what a reader takes, too.
  static inline bool isReading = false;
  Tokens tokens;

private:
  clang::Preprocessor &preprocessor;
};

/// For a token watcher: the parser gets `replacement` where it would have got `token`.
void replaceToken(clang::Preprocessor &preprocessor, const clang::Token &token,
                  llvm::ArrayRef<clang::Token> replacement);

} // namespace ompspirv

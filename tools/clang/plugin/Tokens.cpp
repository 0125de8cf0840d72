#include "Tokens.h"

using namespace clang;

namespace ompspirv {
namespace {

int depthChange(const Token &token) {
  return static_cast<int>(token.isOneOf(tok::l_paren, tok::l_brace, tok::l_square)) -
         static_cast<int>(token.isOneOf(tok::r_paren, tok::r_brace, tok::r_square));
}

} // namespace

Tokens &operator<<(Tokens &tokens, ArrayRef<Token> more) {
  tokens.append(more.begin(), more.end());
  return tokens;
}

bool isWord(const Token &token, StringRef word) {
  if (token.isAnnotation())
    return false;
  const IdentifierInfo *name = token.getIdentifierInfo();
  return word == (name != nullptr ? name->getName() : tok::getPunctuatorSpelling(token.getKind()));
}

bool mentions(ArrayRef<Token> tokens, StringRef word) {
  return llvm::any_of(tokens, [&](const Token &token) { return isWord(token, word); });
}

size_t bracketed(ArrayRef<Token> tokens) {
  int depth = 0;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    depth += depthChange(token);
    if (depth <= 0)
      return index + 1;
  }
  return tokens.size();
}

ArrayRef<Token> argumentsOf(ArrayRef<Token> tokens, StringRef name) {
  tokens = tokens.drop_until([&](const Token &token) { return isWord(token, name); });
  const size_t length = tokens.empty() ? 0 : bracketed(tokens.slice(1));
  return length < 2 ? ArrayRef<Token>() : tokens.slice(2, length - 2);
}

Tokens TokenMaker::operator()(StringRef text) const {
  // The lexer needs the zero at the end.
  const std::string source = text.str();
  Lexer lexer(where, preprocessor.getLangOpts(), source.data(), source.data(),
              source.data() + source.size());
  Tokens tokens;
  Token token{};
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
    const StringRef spelling(lexer.getBufferLocation() - token.getLength(), token.getLength());
    preprocessor.CreateString(spelling, token, where, where);
    if (token.is(tok::raw_identifier))
      preprocessor.LookUpIdentifierInfo(token);
    tokens.push_back(token);
  }
  return tokens;
}

const Token &TokenReader::next() {
  if (tokens.back().isNot(tok::eof))
    preprocessor.Lex(tokens.emplace_back());
  return tokens.back();
}

bool TokenReader::readThrough(tok::TokenKind kind) {
  int depth = depthChange(tokens.back());
  while (tokens.back().isNot(kind) || (depth > 0 && !tokens.back().isAnnotation())) {
    if (next().is(tok::eof))
      return false;
    depth += depthChange(tokens.back());
  }
  return true;
}

bool TokenReader::readStatement() {
  bool isLoopBody = false;
  while (next().isOneOf(tok::kw_for, tok::kw_while)) {
    isLoopBody = true;
    if (next().isNot(tok::l_paren) || !readThrough(tok::r_paren))
      return false;
  }
  if (tokens.back().is(tok::l_brace))
    return readThrough(tok::r_brace);
  if (!tokens.back().isOneOf(tok::identifier, tok::star, tok::plusplus, tok::minusminus))
    return false;
  // A name before one of these is a type, and the statement declares something.
  if (!isLoopBody && tokens.back().is(tok::identifier) &&
      next().isOneOf(tok::identifier, tok::star, tok::amp, tok::less, tok::coloncolon))
    return false;
  return readThrough(tok::semi);
}

void replaceToken(Preprocessor &preprocessor, const Token &token, ArrayRef<Token> replacement) {
  const ArrayRef<Token> rest =
      replacement.drop_front().copy(preprocessor.getPreprocessorAllocator());
  preprocessor.EnterTokenStream(rest, /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
  const_cast<Token &>(token) = replacement.front();
}

} // namespace ompspirv

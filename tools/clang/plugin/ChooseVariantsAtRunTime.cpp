// A metadirective may choose by a condition that is not constant, or by the device that work would
// go to. Clang chooses while it parses, and takes such a selector for false. This rewrites the
// tokens first, so that each outcome has a metadirective of its own that clang can decide:
//
//   if (condition) { metadirective(condition true) statement }
//   else           { metadirective(condition false) statement }
#include "Repairs.h"
#include "TokenWatchers.h"
#include "Tokens.h"

using namespace clang;

namespace ompspirv {
namespace {

/// A clause of a metadirective, such as `when(selector: variant)`.
struct Choice {
  Tokens whenChosen; ///< The clause, with what only the run can tell taken as true.
  Tokens condition;  ///< What only the run can tell. Empty for a clause that clang can decide.
};

class Metadirective {
public:
  /// `clauses` are the tokens between the directive's name and its end.
  Metadirective(const TokenMaker &make, ArrayRef<Token> clauses) : make(make) {
    while (!clauses.empty()) {
      const size_t length = clauses.front().is(tok::comma) ? 1 : 1 + bracketed(clauses.slice(1));
      const ArrayRef<Token> clause = clauses.take_front(length);
      choices.push_back(isWord(clause.front(), "when") && length > 3 ? readWhen(clause)
                                                                     : Choice{Tokens(clause), {}});
      hasScores |= mentions(clause, "score");
      clauses = clauses.drop_front(length);
    }
  }

  [[nodiscard]] bool dependsOnRun() const {
    return llvm::any_of(choices, [](const Choice &choice) { return !choice.condition.empty(); });
  }

  /// `before` and `after` are what surrounds the clauses: the pragma's start, and its end with the
  /// statement.
  void write(Tokens &out, ArrayRef<Token> before, ArrayRef<Token> after,
             SmallVector<bool> outcomes = {}) const {
    if (outcomes.size() == choices.size()) {
      // Clang crashes on a metadirective that is left without clauses.
      out << make("{") << before << make("when(user = {condition(0)} : nothing)");
      for (const auto [choice, holds] : llvm::zip(choices, outcomes))
        if (holds)
          out << choice.whenChosen;
      out << after << make("}");
      return;
    }
    const Tokens &condition = choices[outcomes.size()].condition;
    outcomes.push_back(true);
    if (!condition.empty()) {
      SmallVector<bool> afterMatch = outcomes;
      // Without scores the first match wins, so later conditions need no branches.
      while (!hasScores && afterMatch.size() < choices.size())
        afterMatch.push_back(choices[afterMatch.size()].condition.empty());
      write(out << make("if (") << condition << make(")"), before, after, afterMatch);
      out << make("else");
      outcomes.back() = false;
    }
    write(out, before, after, outcomes);
  }

private:
  [[nodiscard]] Choice readWhen(ArrayRef<Token> clause) const {
    Choice choice;
    Tokens selector;
    ArrayRef<Token> rest = clause.drop_front(2);
    while (rest.size() > 3 && rest[1].is(tok::equal)) {
      const ArrayRef<Token> set = rest.take_front(2 + bracketed(rest.slice(2)));
      rest =
          rest.drop_front(set.size()).drop_while([](auto &token) { return token.is(tok::comma); });
      Tokens kept(set);
      if (isWord(set.front(), "user"))
        kept = readUser(set, choice.condition);
      else if (isWord(set.front(), "target_device"))
        kept = readTargetDevice(set, choice.condition);
      if (!kept.empty())
        selector << make(selector.empty() ? "" : ",") << kept;
    }
    choice.whenChosen << clause.take_front(2)
                      << (selector.empty() ? make("user = {condition(1)}") : selector) << rest;
    return choice;
  }

  void require(Tokens &condition, ArrayRef<Token> more) const {
    condition << make(condition.empty() ? "(" : "&& (") << more << make(")");
  }

  /// Gives the set that remains.
  Tokens readUser(ArrayRef<Token> set, Tokens &condition) const {
    const ArrayRef<Token> test = argumentsOf(set, "condition");
    if (llvm::none_of(test, [](const Token &token) { return token.is(tok::identifier); }))
      return Tokens(set);
    require(condition, test);
    return make("user = {condition(1)}");
  }

  Tokens readTargetDevice(ArrayRef<Token> set, Tokens &condition) const {
    const ArrayRef<Token> kinds = argumentsOf(set, "kind");
    const ArrayRef<Token> architectures = argumentsOf(set, "arch");
    const bool asksForDevice =
        mentions(kinds, "gpu") || mentions(kinds, "nohost") || mentions(architectures, "spirv64");
    const bool asksForHost =
        mentions(kinds, "cpu") || mentions(kinds, "host") || mentions(architectures, "x86_64");
    if (mentions(kinds, "fpga") || mentions(set, "isa") || mentions(set, "vendor") ||
        (asksForDevice && asksForHost) ||
        (!architectures.empty() && !asksForDevice && !asksForHost)) {
      require(condition, make("0"));
    } else if (!asksForDevice && !asksForHost) {
      require(condition, make("1"));
    } else if (!make.preprocessor.isMacroDefined("__OMP_H")) {
      // The routines below are not declared, and a program that cannot call them keeps the default.
      require(condition, make(asksForDevice ? "1" : "0"));
    } else {
      const ArrayRef<Token> number = argumentsOf(set, "device_num");
      Tokens test = make("(unsigned)(");
      test << (number.empty() ? make("omp_get_default_device()") : Tokens(number))
           << make(asksForDevice ? ") <" : ") >=") << make("(unsigned)omp_get_num_devices()");
      require(condition, test);
    }
    return {};
  }

  const TokenMaker &make;
  SmallVector<Choice> choices;
  bool hasScores = false;
};

/// Whether the variants mean the same inside an `if`, and the statement when it is written twice.
bool canBranch(ArrayRef<Token> clauses, ArrayRef<Token> statement) {
  return (!mentions(clauses, "teams") || mentions(clauses, "target")) &&
         !mentions(statement, "static") && !mentions(statement, "goto");
}

/// `start` has been read, and opens a pragma. Gives the tokens that take its place.
Tokens rewritePragma(Preprocessor &preprocessor, const Token &start) {
  TokenReader reader(preprocessor, start);
  if (!isWord(reader.next(), "metadirective"))
    return reader.tokens;
  reader.readThrough(tok::annot_pragma_openmp_end);
  const size_t end = reader.tokens.size() - 1;
  const TokenMaker make{preprocessor, start.getLocation()};
  const Tokens clauses(ArrayRef(reader.tokens).slice(2, end - 2));
  const Metadirective directive(make, clauses);
  if (!directive.dependsOnRun() || !reader.readStatement())
    return reader.tokens;
  const ArrayRef<Token> read = reader.tokens;
  if (!canBranch(clauses, read.slice(end)))
    return reader.tokens;
  Tokens rewritten = make("{");
  directive.write(rewritten, read.take_front(2), read.slice(end));
  return rewritten << make("}");
}

} // namespace

Repair chooseVariantsAtRunTime(CompilerInstance &compiler) {
  Preprocessor &preprocessor = compiler.getPreprocessor();
  addTokenWatcher(preprocessor, [&preprocessor](const Token &token) {
    if (token.is(tok::annot_pragma_openmp) && !preprocessor.isBacktrackEnabled() &&
        !TokenReader::isReading)
      replaceToken(preprocessor, token, rewritePragma(preprocessor, token));
  });
  return nullptr;
}

} // namespace ompspirv

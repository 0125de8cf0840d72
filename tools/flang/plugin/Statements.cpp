#include "Statements.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/LineIterator.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace ompspirv {
namespace {

/// By their first lines. In lower case, and without spaces and comments.
using Statements = std::map<unsigned, std::string>;

const Statements &readStatements(StringRef path) {
  static StringMap<Statements> files;
  const auto [known, isNew] = files.try_emplace(path);
  if (!isNew)
    return known->second;
  const auto file = MemoryBuffer::getFile(path);
  if (!file)
    return known->second;
  static const Regex fixedName(R"(\.(f|for|ftn|f77)$)", Regex::IgnoreCase);
  static const Regex fixedContinuation("^     [^ 0]");
  const bool isFixedForm = fixedName.match(path);
  std::string *last = nullptr;
  bool goesOn = false;
  for (line_iterator line(**file); !line.is_at_eof(); ++line) {
    const bool isMarked = isFixedForm && fixedContinuation.match(*line);
    std::string letters = line->drop_front(isMarked ? 6 : 0).split('!').first.lower();
    std::erase_if(letters, isSpace);
    if (letters.empty())
      continue;
    if (last == nullptr || !(goesOn || isMarked))
      last = &known->second[line.line_number()];
    *last += StringRef(letters).trim('&');
    goesOn = letters.ends_with('&');
  }
  return known->second;
}

/// `a` and `b` of `a(n,2),b`.
bool lists(StringRef list, StringRef name) {
  std::string names = ",";
  int depth = 0;
  for (const char letter : list) {
    depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
    if (depth == 0 && letter != ')')
      names += letter;
  }
  return StringRef(names + ",").contains(("," + name + ",").str());
}

bool declaresInput(iterator_range<Statements::const_iterator> body, StringRef name) {
  for (const StringRef statement : make_second_range(body)) {
    if (statement.starts_with("end") || statement == "interface" || statement == "contains")
      break;
    const auto [attributes, names] = statement.split("::");
    if ((attributes.contains("intent(in)") || lists(attributes, "value")) && lists(names, name))
      return true;
  }
  return false;
}

/// For each argument, whether all interfaces of this name make it an input.
SmallVector<bool> findInputs(StringRef subroutine) {
  const std::string heading = ("subroutine" + subroutine + "(").str();
  std::optional<SmallVector<bool>> inputs;
  for (const StringRef path : filesRead.keys()) {
    const Statements &statements = readStatements(path);
    for (auto each = statements.begin(); each != statements.end(); ++each) {
      const StringRef rest = StringRef(each->second).split(heading).second;
      if (rest.empty())
        continue;
      const auto arguments = to_vector(split(rest.split(')').first, ','));
      if (!inputs)
        inputs.emplace(arguments.size(), true);
      for (const auto [name, isInput] : zip(arguments, *inputs))
        isInput = isInput && declaresInput({each, statements.end()}, name);
    }
  }
  return inputs.value_or(SmallVector<bool>());
}

} // namespace

bool isDeclaredShared(StringRef place, StringRef variable) {
  const auto [path, digits] = place.rsplit(':');
  unsigned line = 0;
  digits.getAsInteger(10, line);
  const Statements &statements = readStatements(path);
  const auto statement = statements.find(line);
  return statement != statements.end() &&
         any_of(drop_begin(split(statement->second, ")shared(")),
                [&](StringRef rest) { return lists(rest.split(')').first, variable); });
}

bool isInput(StringRef symbol, unsigned argument) {
  static StringMap<SmallVector<bool>> subroutines;
  const auto [known, isNew] = subroutines.try_emplace(symbol);
  if (isNew)
    known->second = findInputs(symbol.starts_with("_Q") ? symbol.rsplit('P').second : symbol);
  return argument < known->second.size() && known->second[argument];
}

} // namespace ompspirv

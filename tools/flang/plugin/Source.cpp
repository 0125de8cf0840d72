// What the plugin needs of the program's text, and the amended text that flang gets in its place.
#include "MapItems.h"
#include "Statements.h"
#include "tools/flang/Notes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/LineIterator.h>
#include <llvm/Support/Regex.h>

namespace ompspirv {

ItemName::ItemName(const Constant *name) {
  StringRef text;
  getConstantStringInfo(name, text);
  text.consume_front(";");
  for (StringRef *field : {&file, &expression, &line, &column})
    std::tie(*field, text) = text.split(';');
}

unsigned ItemName::findDirective() const {
  unsigned declaration = 0;
  line.getAsInteger(10, declaration);
  const auto source = MemoryBuffer::getFile(file);
  if (!source)
    return declaration;
  // The expression has numbers in place of named constants.
  const StringRef variable = expression.take_front(expression.find('(') + 1);
  SmallVector<unsigned> similar;
  for (line_iterator text(**source); !text.is_at_eof(); ++text) {
    std::string letters = text->lower();
    std::erase(letters, ' ');
    if (text.line_number() <= declaration || !StringRef(letters).contains("$omp"))
      continue;
    if (StringRef(letters).contains(expression))
      return text.line_number();
    if (StringRef(letters).contains(variable))
      similar.push_back(text.line_number());
  }
  return similar.size() == 1 ? similar.front() : declaration;
}

Constant *ItemName::forRuntime(OpenMPIRBuilder &openMP) const {
  uint32_t length = 0;
  return openMP.getOrCreateSrcLocStr(
      (";" + expression + ";" + file + ";" + line + ";" + column + ";;").str(), length);
}

bool isDoConcurrent(StringRef path, unsigned line) {
  const auto file = MemoryBuffer::getFile(path);
  if (!file)
    return false;
  for (line_iterator text(**file, /*SkipBlanks=*/false); !text.is_at_eof(); ++text)
    if (text.line_number() == line)
      return text->contains_insensitive("concurrent") && !text->contains_insensitive("$omp");
  return false;
}

bool mentions(StringRef path, StringRef word) {
  const auto file = MemoryBuffer::getFile(path);
  return file && (*file)->getBuffer().contains_insensitive(word);
}

} // namespace ompspirv

using namespace ompspirv;

/// Flang reads each source file through this.
ErrorOr<std::unique_ptr<WritableMemoryBuffer>>
WritableMemoryBuffer::getFile(const Twine &path, bool isVolatile, std::optional<Align> alignment) {
  const auto read = reinterpret_cast<decltype(&getFile)>(findStock());
  const std::string amended = notes::amendedSource(notesFolder(), path.str());
  filesRead.insert(path.str());
  auto file = read(sys::fs::exists(amended) ? amended : path.str(), isVolatile, alignment);
  // LLVM's builder cannot tell a `loop` construct from others. Together with `target` its counter
  // is the region's own.
  static const Regex loop(R"(\$omp[ &]*((teams)? *loop|simd))", Regex::IgnoreCase);
  if (file && loop.match((*file)->MemoryBuffer::getBuffer()))
    askForReview();
  return file;
}

#include "tools/flang/Directives.h"

#include "tools/flang/Notes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <filesystem>
#include <fstream>

namespace ompspirv {
namespace {

using llvm::StringRef;

constexpr size_t sentinelLength = 5;
constexpr size_t fixedFormColumns = 72;

bool isDirective(StringRef line) {
  return line.ltrim().starts_with_insensitive("!$omp") || line.starts_with_insensitive("c$omp") ||
         line.starts_with_insensitive("*$omp");
}

bool isComment(StringRef line) {
  return !isDirective(line) && (line.trim().empty() || line.ltrim().starts_with("!"));
}

StringRef withoutComment(StringRef line) {
  return line.take_front(line.find('!', line.find('$'))).rtrim();
}

Directive readDirective(llvm::ArrayRef<std::string> lines, size_t first) {
  Directive directive;
  directive.firstLine = first;
  bool goesOn = true;
  for (size_t next = first; next < lines.size(); ++next) {
    const StringRef line = lines[next];
    if (!isDirective(line))
      continue;
    // Fixed form marks the later line, in its sixth column.
    const bool isMarked = line[1] == '$' && line.size() > sentinelLength &&
                          !StringRef(" \t0").contains(line[sentinelLength]);
    if (!goesOn && !isMarked)
      break;
    const StringRef words = withoutComment(line).ltrim().substr(sentinelLength + (goesOn ? 0 : 1));
    directive.text += words.lower();
    directive.lastLine = next;
    goesOn = words.ends_with("&");
  }
  std::erase_if(directive.text, [](char letter) { return llvm::isSpace(letter) || letter == '&'; });
  return directive;
}

/// They are optional, and nothing here tells which loop one belongs to.
void dropLoopEnds(std::vector<std::string> &lines) {
  for (size_t index = 0; index < lines.size(); ++index)
    if (isDirective(lines[index]) && readDirective(lines, index).text == "endloop")
      lines[index].clear();
}

} // namespace

Directives::File &Directives::open(const std::string &path) {
  const auto [known, isNew] = files.try_emplace(std::filesystem::weakly_canonical(path));
  File &file = known->second;
  if (!isNew)
    return file;
  static const llvm::Regex marker(R"re(^# *(line)? *("([^"]*)")? *([0-9]+) *("([^"]*)")?)re");
  std::ifstream stream(path);
  Place next{path, 1};
  for (std::string line; std::getline(stream, line);) {
    file.lines.push_back(line);
    file.places.push_back(next);
    ++next.line;
    if (llvm::SmallVector<StringRef> parts; line.starts_with('#') && marker.match(line, &parts)) {
      parts[4].getAsInteger(10, next.line);
      if (const StringRef name = parts[3].empty() ? parts[6] : parts[3]; !name.empty())
        next.file = name;
    }
  }
  return file;
}

Directive *Directives::find(const Place &place) {
  // A file that was preprocessed earlier holds the lines of others.
  for (const std::string &path : {compiledFile, place.file}) {
    File &file = open(path);
    for (const auto [index, own] : llvm::enumerate(file.places))
      if (own.line == place.line && isDirective(file.lines[index]) &&
          std::filesystem::weakly_canonical(own.file) ==
              std::filesystem::weakly_canonical(place.file))
        return &file.directives.try_emplace(index, readDirective(file.lines, index)).first->second;
  }
  return nullptr;
}

void Directives::separateFalseBlocks() {
  static const llvm::Regex assignment("^[ \t]*block[a-z0-9_]*[ \t]*[(%=]", llvm::Regex::IgnoreCase);
  static const llvm::Regex construct("^(target|teams|parallel|task|single|critical|mas|ordered)");
  File &file = open(compiledFile);
  for (size_t index = 0; index < file.lines.size(); ++index) {
    if (!isDirective(file.lines[index]))
      continue;
    const Directive directive = readDirective(file.lines, index);
    index = directive.lastLine;
    const auto next = std::find_if_not(file.lines.begin() + index + 1, file.lines.end(), isComment);
    if (next != file.lines.end() && assignment.match(*next) && construct.match(directive.text) &&
        !StringRef(directive.text).take_until([](char c) { return c == '('; }).contains("work"))
      file.directives.try_emplace(directive.firstLine, directive)
          .first->second.isFollowedByContinue = true;
  }
}

void Directives::write(StringRef notesFolder) const {
  for (const auto &[path, file] : files) {
    std::vector<std::string> lines = file.lines;
    for (const Directive &directive : llvm::make_second_range(file.directives)) {
      std::string &first = lines[directive.firstLine];
      if (const size_t at = StringRef(first).find_insensitive("loop");
          directive.becomesSimd && at != StringRef::npos) {
        first.replace(at, 4, "simd");
        dropLoopEnds(lines);
      }
      if (directive.addedClauses.empty() && !directive.isFollowedByContinue)
        continue;
      // An ampersand after the last column and another in the sixth suit both forms.
      std::string last = withoutComment(lines[directive.lastLine]).str();
      std::string &amended = lines[directive.lastLine] = "";
      for (const std::string &clause : directive.addedClauses) {
        last.resize(std::max(last.size(), fixedFormColumns), ' ');
        amended += last + "&\n";
        last = "!$omp& " + clause;
      }
      amended += last + (directive.isFollowedByContinue ? "\n      continue" : "");
      amended += "\n#line " + std::to_string(file.places[directive.lastLine].line + 1);
    }
    if (lines != file.lines)
      std::ofstream(notes::amendedSource(notesFolder, path)) << llvm::join(lines, "\n") << '\n';
  }
}

} // namespace ompspirv

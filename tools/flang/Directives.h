// The text of OpenMP directives, and changes to it that leave every line its number.
#pragma once

#include "tools/flang/Hlfir.h"

#include <map>
#include <set>

namespace ompspirv {

struct Directive {
  /// In lower case, without sentinels, comments and spaces.
  std::string text;
  /// Where it starts and ends in its file, counted from 0.
  size_t firstLine = 0;
  size_t lastLine = 0;

  std::set<std::string> addedClauses;
  /// `simd` takes the place of `loop`.
  bool becomesSimd = false;
  bool isFollowedByContinue = false;
};

class Directives {
public:
  explicit Directives(std::string compiledFile) : compiledFile(std::move(compiledFile)) {}

  /// Null if there is none, as when a macro makes it.
  Directive *find(const Place &place);
  /// Flang takes a construct whose first statement starts like `blocks(k) = 0` for a BLOCK, and
  /// then cannot parse it.
  void separateFalseBlocks();
  /// Writes the files, with their changes, for the plugin.
  void write(llvm::StringRef notesFolder) const;

private:
  struct File {
    std::vector<std::string> lines;
    /// What flang takes each line's place to be, which `#line` can change.
    std::vector<Place> places;
    std::map<size_t, Directive> directives;
  };
  File &open(const std::string &path);

  std::string compiledFile;
  std::map<std::string, File> files;
};

} // namespace ompspirv

#include "tools/flang/Hlfir.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace ompspirv {

using llvm::StringRef;

namespace {

/// `%12` for a text that starts with `%12#0`.
StringRef valueAt(StringRef text) { return text.take_front(text.find_first_of("#:,()] ", 1)); }

} // namespace

bool Operation::uses(StringRef value) const {
  for (size_t at = text.find('%'); at != StringRef::npos; at = text.find('%', at + 1))
    if (valueAt(text.substr(at)) == value)
      return true;
  return false;
}

bool Operation::assigns(StringRef value) const {
  return (is("hlfir.assign") || is("fir.store")) && valueAt(text.split(" to ").second) == value;
}

StringRef Operation::attribute(StringRef key) const {
  return text.split(key.str() + " = \"").second.split('"').first;
}

llvm::SmallVector<Operation::Item> Operation::items(StringRef clause) const {
  llvm::SmallVector<Item> found;
  for (StringRef item :
       llvm::split(text.split(" " + clause.str() + "(").second.split(" : ").first, ", "))
    if (item.contains(" -> "))
      found.push_back({item.split('@').second.split(' ').first,
                       valueAt(item.substr(item.find('%'))), valueAt(item.split(" -> ").second)});
  return found;
}

Place Operation::place() const {
  static const llvm::Regex pattern(R"re(loc\([^"]*"([^"]*)":([0-9]+):)re");
  Place found;
  llvm::SmallVector<StringRef> parts;
  if (!pattern.match(lastLine, &parts))
    return found;
  // Quotes, and letters outside ASCII, are written as a backslash and two digits.
  for (StringRef rest = parts[1]; !rest.empty(); rest = rest.drop_front())
    if (rest.consume_front("\\") && !rest.starts_with("\\")) {
      found.file += static_cast<char>(llvm::hexFromNibbles(rest[0], rest[1]));
      rest = rest.drop_front();
    } else {
      found.file += rest.front();
    }
  parts[2].getAsInteger(10, found.line);
  return found;
}

std::vector<Operation> readHlfir(StringRef text) {
  std::vector<Operation> operations;
  // They point to each other, so they must not move.
  operations.reserve(text.count('\n') + 1);
  llvm::SmallVector<Operation *> open;
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.trim();
    if (line.starts_with("}") && !line.ends_with("{") && !open.empty()) {
      open.back()->lastLine = line;
      open.pop_back_val()->end = operations.data() + operations.size();
    }
    if (line.starts_with("}") || line.empty())
      continue;
    Operation &operation = operations.emplace_back();
    operation.lastLine = line;
    if (line.starts_with("%")) {
      operation.result = valueAt(line);
      line = line.split(" = ").second;
    }
    operation.name = line.take_front(line.find_first_of(" ("));
    operation.text = line.drop_front(operation.name.size());
    operation.parent = open.empty() ? nullptr : open.back();
    operation.end = &operation + 1;
    if (line.ends_with("{"))
      open.push_back(&operation);
  }
  return operations;
}

} // namespace ompspirv

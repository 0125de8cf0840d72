#include "tools/flang/MissingClauses.h"

#include "common/Error.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <span>

namespace ompspirv {
namespace {

using llvm::StringRef;
using Operations = std::span<const Operation>;

Operations inside(const Operation &operation) { return {&operation + 1, operation.end}; }

/// The definition that is visible at `user`.
const Operation *findDefinition(StringRef value, const Operation &user) {
  for (const Operation *scope = user.parent; scope != nullptr; scope = scope->parent)
    for (const Operation *each = scope + 1; each < &user; each = each->end)
      if (each->result == value)
        return each;
  return nullptr;
}

/// Of the variable that a construct gets as this argument.
const Operation *findDeclaration(StringRef argument, const Operation &construct) {
  for (const Operation &each : inside(construct))
    if (each.uses(argument) && each.is("hlfir.declare"))
      return &each;
    else if (each.uses(argument) && each.is("fir.unboxchar"))
      argument = each.result;
  return nullptr;
}

/// `x` for `_QMstateFstepEx`, and for a list item such as `x%y(1:n)`.
StringRef sourceName(StringRef name) {
  return name.substr(name.rfind('E') + 1).take_while([](char letter) {
    return llvm::isAlnum(letter) || letter == '_';
  });
}

/// A privatiser is called after its variable, as in `_QFstepEx_firstprivate_i32`.
StringRef variableOf(const Operation::Item &item) {
  return item.symbol.rsplit(item.symbol.contains("_firstprivate_") ? "_firstprivate_" : "_private_")
      .first;
}

/// Such an item is a scalar that no clause names, and that does not come back.
bool isImplicitCopy(const Operation &item) {
  const StringRef flags = item.text.split("map_clauses(").second.split(')').first;
  return flags.contains("implicit") && !flags.contains("from") &&
         !item.text.contains("!fir.box<") && !item.text.contains("!fir.class<") &&
         !item.text.contains("!fir.array<");
}

/// Their names, and their declarations in the region.
llvm::SmallVector<std::pair<StringRef, const Operation *>>
findImplicitCopies(const Operation &region) {
  llvm::SmallVector<std::pair<StringRef, const Operation *>> copies;
  for (const Operation::Item &entry : region.items("map_entries")) {
    const Operation *item = findDefinition(entry.outside, region);
    const Operation *variable = findDeclaration(entry.inside, region);
    if (item != nullptr && variable != nullptr && isImplicitCopy(*item))
      copies.emplace_back(item->attribute("name"), variable);
  }
  return copies;
}

/// The list item by which the region maps this variable, if it is more than a copy.
const Operation *findMapping(StringRef variable, const Operation &region) {
  for (const Operation::Item &entry : region.items("map_entries")) {
    const Operation *declaration = findDeclaration(entry.inside, region);
    const Operation *item = findDefinition(entry.outside, region);
    if (declaration != nullptr && declaration->attribute("uniq_name") == variable &&
        item != nullptr)
      return isImplicitCopy(*item) ? nullptr : item;
  }
  return nullptr;
}

/// The region from which a construct gets the variable, unless something makes a copy on the way.
const Operation *findRegion(StringRef variable, const Operation &construct) {
  for (const Operation *outer = construct.parent; outer != nullptr; outer = outer->parent) {
    if (outer->is("omp.target"))
      return outer;
    if (llvm::is_contained(llvm::map_range(outer->items("private"), variableOf), variable))
      return nullptr;
  }
  return nullptr;
}

bool mayBeAssigned(const Operation &variable, Operations later) {
  if (variable.text.contains("intent_in,") || variable.text.contains("intent_in>"))
    return false;
  llvm::SmallVector<StringRef> addresses{variable.result};
  for (const Operation &each : later) {
    if (llvm::any_of(addresses, [&](StringRef address) { return each.assigns(address); }))
      return true;
    if (llvm::none_of(addresses, [&](StringRef address) { return each.uses(address); }))
      continue;
    // The runtime only reads, on a device.
    if (each.is("fir.call") && !each.text.contains("@_FortranA"))
      return true;
    if (llvm::is_contained({"hlfir.designate", "fir.convert", "fir.emboxchar", "fir.embox"},
                           each.name))
      addresses.push_back(each.result);
  }
  return false;
}

/// Whether the next thing that happens to the variable after the loop could be a read.
bool isReadAfter(StringRef variable, const Operation &loop, const Operation &owner,
                 bool isReturned) {
  const auto findUse = [&](Operations operations) -> std::optional<bool> {
    for (const Operation &each : operations)
      if (each.uses(variable) &&
          (each.is("fir.load") || each.is("fir.call") || each.assigns(variable)))
        return !each.assigns(variable);
    return std::nullopt;
  };
  if (const std::optional<bool> isRead = findUse({loop.end, owner.end}))
    return *isRead;
  bool isInLoop = false;
  for (const Operation *outer = loop.parent; outer != &owner; outer = outer->parent)
    isInLoop |= outer->is("fir.do_loop");
  return isReturned || (isInLoop && findUse({&owner + 1, &loop}).value_or(false));
}

class Review {
public:
  explicit Review(Directives &directives) : directives(directives) {}

  /// A CHARACTER is no scalar to OpenMP, so it is mapped both ways.
  void mapText(const Operation &region) {
    for (const auto [name, variable] : findImplicitCopies(region))
      if (variable->text.contains(" typeparams ") && mayBeAssigned(*variable, inside(region)))
        addUnlessListed(region, "map", name, R"(defaultmap\((to|alloc)(:aggregate|:all)?\))");
  }

  /// What is mapped is shared in the region, and so in its tasks.
  void shareMapped(const Operation &task) {
    for (const Operation::Item &copy : task.items("private")) {
      const Operation *region = findRegion(variableOf(copy), task);
      const Operation *item = region != nullptr ? findMapping(variableOf(copy), *region) : nullptr;
      if (item == nullptr || !copy.symbol.contains("_firstprivate_"))
        continue;
      const StringRef name = item->attribute("name");
      addUnlessListed(task, "shared", sourceName(name.empty() ? variableOf(copy) : name),
                      R"(default\()");
    }
  }

  /// Flang shares a region's own copy of a scalar if the host's variable is saved.
  void copyUnmapped(const Operation &task) {
    const Operation *region = task.parent;
    while (region != nullptr && !region->is("omp.target") && !region->is("omp.parallel"))
      region = region->parent;
    if (region != nullptr)
      for (const auto [name, variable] : findImplicitCopies(*region))
        if (!variable->text.contains(" typeparams ") && mayBeAssigned(*variable, inside(task)))
          addUnlessListed(task, "firstprivate", name, R"(default\()");
  }

  /// The counters of a `loop` construct are lastprivate. Flang takes that clause only on `simd`,
  /// where it infers it from OpenMP 4.5 on.
  void keepCounters(const Operation &nest) {
    const Operation *owner = nest.parent;
    while (owner != nullptr && !owner->is("omp.target") && !owner->is("func.func"))
      owner = owner->parent;
    if (owner == nullptr || (owner->is("func.func") && !owner->text.contains("omp.declare_target")))
      return;
    static const llvm::Regex loop("^((teams)?loop|simd)");
    Directive *directive = directives.find(nest.place());
    if (directive == nullptr || !loop.match(directive->text))
      return;
    for (const Operation *construct = nest.parent;
         construct != owner && construct->place().line == nest.place().line;
         construct = construct->parent)
      for (const Operation::Item &copy : construct->items("private")) {
        const StringRef name = sourceName(variableOf(copy));
        const Operation *item = findRegion(variableOf(copy), *construct) != nullptr
                                    ? findMapping(variableOf(copy), *owner)
                                    : nullptr;
        const bool isKept = llvm::any_of(
            inside(nest), [&](const Operation &each) { return each.assigns(copy.outside); });
        if (isKept || !isCounter(copy, nest) || isListed(*directive, name) ||
            !isReadAfter(copy.outside, *construct, *owner,
                         item != nullptr && item->text.contains("from")))
          continue;
        if (!construct->is("omp.simd") || StringRef(directive->text).contains("bind("))
          refuse(nest, "flang would lose the last value of '" + name +
                           "'. Assign it after the loop, or write `do` with `lastprivate`");
        directive->becomesSimd = !directive->text.starts_with("simd");
        addUnlessListed(nest, "lastprivate", name, "^$");
      }
  }

  bool hasChanged = false;

private:
  [[noreturn]] static void refuse(const Operation &construct, const llvm::Twine &problem) {
    throw Error(construct.place().file, ":", construct.place().line, ": error: ", problem.str());
  }

  /// A loop starts by giving its counters their values, at the directive's place.
  static bool isCounter(const Operation::Item &copy, const Operation &nest) {
    const Operation *variable = findDeclaration(copy.inside, nest);
    return variable != nullptr && llvm::any_of(inside(nest), [&](const Operation &each) {
             return each.assigns(variable->result) && each.place().line == nest.place().line;
           });
  }

  /// A common block in a clause may hold it too.
  static bool isListed(const Directive &directive, StringRef name) {
    return llvm::Regex((R"((private|shared|reduction)\(([^)]*[,:])?(/|)" + name + "[,)])").str())
        .match(directive.text);
  }

  void addUnlessListed(const Operation &construct, StringRef clause, StringRef name,
                       StringRef otherDefault) {
    Directive *directive = directives.find(construct.place());
    if (directive != nullptr &&
        (isListed(*directive, name) || llvm::Regex(otherDefault).match(directive->text)))
      return;
    const std::string text = (clause + "(" + name + ")").str();
    if (directive == nullptr || !directive->addedClauses.insert(text).second)
      refuse(construct, "flang would lose what this assigns to '" + name + "'. Add `" + text + "`");
    hasChanged = true;
  }

  Directives &directives;
};

} // namespace

bool addMissingClauses(StringRef hlfir, Directives &directives) {
  Review review(directives);
  for (const Operation &operation : readHlfir(hlfir)) {
    if (operation.is("omp.target"))
      review.mapText(operation);
    if (operation.is("omp.task") || operation.is("omp.taskloop")) {
      review.shareMapped(operation);
      review.copyUnmapped(operation);
    }
    if (operation.is("omp.loop_nest"))
      review.keepCounters(operation);
  }
  return review.hasChanged;
}

} // namespace ompspirv

#include "Mlir.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace mlir {

struct ForwardIterator;
enum class WalkOrder { PreOrder };

namespace detail {
template <class Iterator>
void walk(Operation *root, function_ref<void(Operation *)> visit, WalkOrder order);
extern template void walk<ForwardIterator>(Operation *, function_ref<void(Operation *)>, WalkOrder);
} // namespace detail

Type Value::type() const {
  constexpr uintptr_t kindBits = 7;
  return {reinterpret_cast<const void *>(storage->typeAndKind & ~kindBits)};
}

std::string Value::typeText() const {
  std::string printed;
  raw_string_ostream stream(printed);
  type().print(stream);
  return printed;
}

SmallVector<Operation *> Value::users() const {
  SmallVector<Operation *> found;
  for (const Use *use = storage->firstUse; use != nullptr; use = use->next)
    found.push_back(use->user);
  return found;
}

void Value::replaceWith(Value other) const {
  for (Operation *user : users())
    user->replaceUsesOfWith(*this, other);
}

unsigned Value::argumentNumber() const {
  struct Argument : Storage {
    Block *owner;
    int64_t number;
  };
  return static_cast<const Argument *>(storage)->number;
}

SmallVector<unsigned> parseNumbers(StringRef list) {
  SmallVector<StringRef> elements;
  SplitString(list, elements, " ,[>");
  return map_to_vector(elements, [](StringRef element) {
    auto number = static_cast<unsigned>(element == "true");
    element.getAsInteger(10, number);
    return number;
  });
}

SmallVector<unsigned> Operation::numbers(StringRef key) {
  return parseNumbers(StringRef(attribute(key)).split(':').second);
}

std::string Operation::attribute(StringRef key) {
  const Attribute found = getAttrDictionary().get(key);
  return found.storage != nullptr ? StringRef(found.text()).trim("\"@").str() : "";
}

SmallVector<Value> Operation::operands() const {
  return hasOperands ? map_to_vector(ArrayRef(uses, useCount), [](Use use) { return use.value; })
                     : SmallVector<Value>();
}

Operation *Operation::within(StringRef wanted) const {
  Operation *outer = parent();
  while (outer != nullptr && !outer->is(wanted))
    outer = outer->parent();
  return outer;
}

SmallVector<Operation *> Operation::inside(StringRef wanted) {
  SmallVector<Operation *> found;
  detail::walk<ForwardIterator>(
      this,
      [&](Operation *each) {
        if (each != this && (wanted.empty() || each->is(wanted)))
          found.push_back(each);
      },
      WalkOrder::PreOrder);
  return found;
}

std::string Operation::place() const {
  const std::string text = location.text();
  SmallVector<StringRef> parts;
  return Regex(R"re("([^"]*)":([0-9]+):)re").match(text, &parts) ? (parts[1] + ":" + parts[2]).str()
                                                                 : text;
}

} // namespace mlir

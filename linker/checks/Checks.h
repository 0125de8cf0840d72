// The passes behind -fsanitize=address. Each does nothing to a program that is linked without it.
// docs/sanitizer.md describes the whole.
#pragma once

#include "kernel/Unit.h"

#include <map>

namespace ompspirv {

void markAccesses(Program &program);
void insertChecks(Program &program);
void traceChecks(Unit &unit);
void finishChecks(Unit &unit);

/// Metadata of an access that is to be checked, with its site's text.
inline constexpr StringLiteral siteNote = "omp_spirv.site";
/// Of a local or a global: its name in the source, and later its number as an object.
inline constexpr StringLiteral nameNote = "omp_spirv.name";
inline constexpr StringLiteral objectNote = "omp_spirv.object";

/// Of a check in a gang: the number by which `primitive::checkedRange` asks for its cache.
inline constexpr StringLiteral cacheNote = "omp_spirv.cache";

constexpr uint32_t objectNumber(uint32_t text, checks::ObjectKind kind) {
  return text << checks::objectKindBits | static_cast<uint32_t>(kind);
}

/// What an instruction does to the memory at one of its operands.
struct MemoryUse {
  Value *pointer;
  Value *bytes;
  checks::Access access;
};
/// In order. For `addToSection`, the pointer is that of the whole array.
SmallVector<MemoryUse, 2> memoryUsesOf(Instruction &instruction);

/// A call of `primitive::check`.
struct Check {
  enum Operand : unsigned { Pointer, Bytes, Site, Kind, Team, Thread };

  [[nodiscard]] Value *operator[](Operand operand) const { return call->getArgOperand(operand); }
  [[nodiscard]] checks::Access access() const {
    return static_cast<checks::Access>(constantArgument(call, Kind));
  }
  /// Its arguments, with another in the pointer's place.
  [[nodiscard]] SmallVector<Value *> argumentsWith(Value *first) const;

  CallInst *call;
};
SmallVector<Check> checksIn(Module &module);
/// Whether `expandChecks` has anything to do.
bool hasPendingChecks(Module &module);

/// Gives the end of a new block that runs, seldom, before the builder's place.
Instruction *emitRareBranch(IRBuilderBase &builder, Value *condition);

/// The range in which the last check found that accesses like this one may go on. Each function
/// keeps its own, in locals.
class RangeCaches {
public:
  class Cache {
  public:
    Value *emitMiss(IRBuilderBase &builder, Value *address) const;
    /// Takes what the runtime answered for that address.
    void emitFill(IRBuilderBase &builder, Value *address, Value *range) const;

    AllocaInst *begin;
    AllocaInst *starts; ///< How many addresses from `begin` on an access may start at.
    uint64_t bytes;
  };

  /// For a check of a constant number of bytes.
  Cache of(Check check);
  /// `key` is the object that the accesses go to, or a number.
  Cache of(Function &function, const Value *key, checks::Access access, uint64_t bytes);

private:
  std::map<std::tuple<Function *, const Value *, checks::Access, uint64_t>, Cache> caches;
};

/// Gives loops a copy without the checks that one test before the loop can stand for.
void hoistChecks(Unit &unit, RangeCaches &caches);
/// Replaces every check by a look in its cache, and a call of the runtime if that fails.
void expandChecks(Unit &unit, RangeCaches &caches);

} // namespace ompspirv

// The list items of one construct, as the host passes them to the runtime.
#pragma once

#include "Plugin.h"

namespace ompspirv {

using MapFlags = omp::OpenMPOffloadMappingFlags;

struct MapItem {
  Value *base;
  Value *begin;
  Value *size;
  MapFlags flags; ///< Without the index of the item's struct.
  Constant *name;
  OpenMPIRBuilder::DeviceInfoTy deviceInfo = OpenMPIRBuilder::DeviceInfoTy::None;
  std::optional<unsigned> memberOf;
  /// Its index in flang's list, by which flang finds its mapper.
  std::optional<unsigned> origin;

  [[nodiscard]] bool has(MapFlags any) const { return (flags & any) != MapFlags::OMP_MAP_NONE; }
  /// For an item that is passed by value: the store with which flang copies that to a word.
  [[nodiscard]] StoreInst *findCopy() const {
    auto *word = dyn_cast<LoadInst>(begin);
    return dyn_cast_or_null<StoreInst>(word != nullptr ? word->getPrevNode() : nullptr);
  }
};

/// A name as flang writes it: `;file;expression;line;column;;`.
struct ItemName {
  explicit ItemName(const Constant *name);
  /// `line` is that of the variable's declaration. This gives the first after it with a directive
  /// that has the expression, if it finds one.
  [[nodiscard]] unsigned findDirective() const;
  [[nodiscard]] std::string place() const { return (file + ":" + Twine(findDirective())).str(); }
  [[nodiscard]] bool isKnown() const { return !expression.empty() && expression != "unknown"; }
  StringRef file, expression, line, column;
};

/// An array's or a pointer's descriptor, in memory.
struct Descriptor {
  /// For the item that maps the data which a descriptor points to.
  static std::optional<Descriptor> of(const MapItem &data);
  [[nodiscard]] unsigned rank() const;
  enum Field : uint8_t { Lower, Extent, Stride };
  Value *load(IRBuilderBase &builder, unsigned dimension, Field field) const;
  Value *loadElementBytes(IRBuilderBase &builder) const;

  Value *address;
  StructType *type;
};

/// Mends the address of a section, or refuses it. `name` is that of the list item.
void repairSection(IRBuilderBase &builder, MapItem &item, const ItemName &name);
/// Makes the item cover an array that may have gaps. May give one more item.
std::optional<MapItem> coverGaps(IRBuilderBase &builder, MapItem &item, const ItemName &name,
                                 bool isRegion);

/// Whether the procedure or its region asks if this argument is present. `inRegion` may be null.
bool isTestedForPresence(const Value *variable, const Value *inRegion);
/// For a scalar that is passed by value. The region cannot ask whether that was present, so the
/// question is refused at the region's line.
void readOnlyIfPresent(const MapItem &item, Value *variable, Argument &inRegion, unsigned line);
/// Flang copies the descriptor of an optional argument, if there is one, to a local. This clears
/// the local first, and gives false for any other descriptor.
bool clearIfOptional(const Descriptor &descriptor);
/// Null if the descriptor was cleared. A real one has a version.
Value *nullIfAbsent(IRBuilderBase &builder, Value *descriptor);

} // namespace ompspirv

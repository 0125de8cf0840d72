// The list items of one construct, as the host passes them to the runtime.
#pragma once

#include "Plugin.h"

namespace ompspirv {

using MapFlags = omp::OpenMPOffloadMappingFlags;

/// `Data` is any that maps or unmaps without a region.
enum class Directive : uint8_t { Region, Data, Update, Mapper };

/// Ends the name of a variable of which a directive names only components.
inline constexpr StringLiteral componentsSuffix = "%...";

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
  /// For a section: the array's type, such as `8x8xf32`, with the first dimension first.
  [[nodiscard]] StringRef arrayType() const;
  /// The runtime reads clang's order, which has the expression first.
  Constant *forRuntime(OpenMPIRBuilder &openMP) const;
  StringRef file, expression, line, column;
};

/// Nothing but the source tells a loop that flang offloaded by itself from a directive.
bool isDoConcurrent(StringRef path, unsigned line);
bool mentions(StringRef path, StringRef word);

/// Flang's items, repaired. Any code that they need goes at `where`.
class ItemList {
public:
  ItemList(OpenMPIRBuilder &openMP, const OpenMPIRBuilder::MapInfosTy &given, InsertPoint where,
           const DebugLoc &location, Directive directive);

  /// `variables` are the host's addresses of the kernel's arguments, and `fallback` takes them
  /// last.
  SmallVector<Passing> passArguments(ArrayRef<Value *> variables, Function &fallback,
                                     unsigned line);
  OpenMPIRBuilder::MapInfosTy &write();
  /// For the body of a `use_device_addr`, at whose start `builder` is.
  void describeDeviceArrays(IRBuilderBase &start, InsertPoint locals,
                            OpenMPIRBuilder::TargetDataInfo &info) const;
  Expected<Function *> findMapper(unsigned index, OpenMPIRBuilder::CustomMapperCallbackTy flangs);

private:
  void repair(size_t index, Directive directive);
  void mapOnlyIfPresent(MapItem &item);
  void passDescriptor(size_t whole, Passing &way, Argument *inRegion);
  Constant *nameForRuntime(const MapItem &item);
  [[nodiscard]] bool hasMembers(size_t index) const {
    return any_of(
        items, [&](const MapItem &item) { return item.base != nullptr && item.memberOf == index; });
  }

  OpenMPIRBuilder &openMP;
  IRBuilder<> builder;
  /// One without a base has been dropped.
  SmallVector<MapItem> items;
  OpenMPIRBuilder::MapInfosTy written;
};

/// Flang keeps a main program's small variables on its stack, even if they are `declare target`. A
/// region then gets room for one, and no value. Only `defaultmap` asks for that on purpose.
void refuseUnsaved(const MapItem &item);
/// The value of a local of 64 bits, if nothing but one store of a constant can write it.
std::optional<uint64_t> findConstant(const Value *variable);
/// For a variable of a `do concurrent`. It has no bytes if the iterations share the variable.
OwnCopy findOwnCopy(const MapItem &item, const Argument &address);
/// For an item that flang passes by value. Of a CHARACTER, it would pass only the first letter.
bool passAddressIfNeeded(MapItem &item, Value *variable, bool isAssigned);
/// For a scalar that no clause names. Flang would let a region that runs on the host change it.
void copyOnHost(const MapItem &item, Argument &inRegion);

/// An array's or a pointer's descriptor, in memory.
struct Descriptor {
  /// For the item that maps the data which a descriptor points to.
  static std::optional<Descriptor> of(const MapItem &data);
  static bool isType(const Type *type);
  [[nodiscard]] unsigned rank() const;
  enum Field : uint8_t { Lower, Extent, Stride };
  Value *load(IRBuilderBase &builder, unsigned dimension, Field field) const;
  Value *loadElementBytes(IRBuilderBase &builder) const;

  Value *address;
  StructType *type;
};

/// `items` are a variable and its members. May give one more item, for a region.
std::optional<MapItem> repairComponents(IRBuilderBase &builder, MutableArrayRef<MapItem> items,
                                        Directive directive);
/// Mends the address of a section, or refuses it. `name` is that of the list item.
void repairSection(IRBuilderBase &builder, MapItem &item, const ItemName &name);
/// Flang takes a CHARACTER whose length is in its descriptor to have one letter.
void useElementSize(IRBuilderBase &builder, MapItem &item, Value *flangsBegin);
/// Makes the item cover an array that may have gaps. May give one more item.
std::optional<MapItem> coverGaps(IRBuilderBase &builder, MapItem &item, const ItemName &name,
                                 bool isRegion);

/// For a scalar that is passed by value. The region cannot ask whether that was present, so the
/// question is refused at the region's line.
void readOnlyIfPresent(const MapItem &item, Value *variable, Argument &inRegion, unsigned line);
/// Flang copies the descriptor of an optional argument, if there is one, to a local. This clears
/// the local first, and gives false for any other descriptor.
bool clearIfOptional(const Descriptor &descriptor);
/// Flang reads an optional argument's descriptor without asking, for a `do concurrent`, a section
/// and `use_device_addr`.
void readAbsentDescriptorsAsEmpty(Function &function);
/// Null if the descriptor was cleared. A real one has a version.
Value *nullIfAbsent(IRBuilderBase &builder, Value *descriptor);

} // namespace ompspirv

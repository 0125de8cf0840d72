// Flang calls MLIR in a shared library too. Its headers are not among omp-spirv's dependencies, so
// this declares the little that the plugin uses, as MLIR 22 lays it out. Most types are handles,
// passed like a pointer or two. Members that have no body here or in Mlir.cpp are the library's.
#pragma once

#include "Plugin.h"

#include <llvm/Support/LogicalResult.h>

#include <functional>

namespace mlir {

class MLIRContext;
struct Operation;
struct Use;

struct Attribute {
  [[nodiscard]] MLIRContext *getContext() const;
  void print(llvm::raw_ostream &stream, bool omitsType) const;
  [[nodiscard]] std::string text() const {
    std::string printed;
    llvm::raw_string_ostream stream(printed);
    print(stream, /*omitsType=*/false);
    return printed;
  }
  const void *storage;
};
struct ArrayAttr : Attribute {};
struct BoolAttr : Attribute {
  [[nodiscard]] bool getValue() const;
};
struct DictionaryAttr : Attribute {
  [[nodiscard]] Attribute get(llvm::StringRef name) const;
};
struct FlatSymbolRefAttr : Attribute {};
struct Location : Attribute {};
struct StringAttr : Attribute {
  static StringAttr get(MLIRContext *context, const llvm::Twine &text);
  [[nodiscard]] llvm::StringRef getValue() const;
};
struct NameLoc : Location {
  static NameLoc get(StringAttr name, Location place);
};
struct Type {
  void print(llvm::raw_ostream &stream) const;
  const void *storage;
};
struct TypeAttr : Attribute {
  [[nodiscard]] Type getValue() const;
};
struct NamedAttribute;
class SymbolTable;
Attribute parseAttribute(llvm::StringRef text, MLIRContext *context, Type type = {},
                         size_t *lettersRead = nullptr, bool endsWithNull = false);

struct Block {
  Operation *getParentOp();
};
struct Value {
  [[nodiscard]] Operation *getDefiningOp() const;
  Block *getParentBlock();
  [[nodiscard]] Type type() const;
  /// The type as it is printed, such as `!fir.ref<f64>`.
  [[nodiscard]] std::string typeText() const;
  [[nodiscard]] llvm::SmallVector<Operation *> users() const;
  void replaceWith(Value other) const;
  /// For an argument of a block.
  [[nodiscard]] unsigned argumentNumber() const;
  bool operator==(const Value &) const = default;

  struct Storage {
    Use *firstUse;
    uintptr_t typeAndKind;
  };
  const Storage *storage;
};
struct Use {
  Use *next;
  Use **previous;
  Operation *user;
  Value value;
};
struct ValueRange {
  const void *first;
  size_t count;
};
struct MutableOperandRange {
  void assign(ValueRange values);
  Operation *owner;
  unsigned start, length;
  llvm::SmallVector<std::tuple<unsigned, StringAttr, Attribute>, 1> segments;
};
/// The integers or truth values of a printed list.
llvm::SmallVector<unsigned> parseNumbers(llvm::StringRef list);

struct OperationName {
  struct Storage {
    void *virtualTable;
    StringAttr text;
  };
  const Storage *storage;
};

/// Its results lie before it in memory, the first nearest.
struct Operation {
  void erase();
  DictionaryAttr getAttrDictionary();
  bool isProperAncestor(Operation *other);
  void moveBefore(Operation *next);
  void replaceUsesOfWith(Value before, Value after);
  void setAttrs(DictionaryAttr attributes);
  void setInherentAttr(StringAttr name, Attribute value);

  [[nodiscard]] bool is(llvm::StringRef wanted) const {
    return name.storage->text.getValue() == wanted;
  }
  /// As it is printed, without quotes or `@`. Empty if there is none.
  std::string attribute(llvm::StringRef key);
  /// The elements of an attribute that is an array of integers or of truth values.
  llvm::SmallVector<unsigned> numbers(llvm::StringRef key);
  [[nodiscard]] Value operand(unsigned index) const { return uses[index].value; }
  [[nodiscard]] llvm::SmallVector<Value> operands() const;
  /// One of the first six.
  [[nodiscard]] Value result(unsigned index) const {
    return {reinterpret_cast<const Value::Storage *>(this) - 1 - index};
  }
  [[nodiscard]] Operation *parent() const {
    return block != nullptr ? block->getParentOp() : nullptr;
  }
  /// The nearest operation of this name round it, or null.
  [[nodiscard]] Operation *within(llvm::StringRef wanted) const;
  /// All that are inside it at any depth, or those of one name, in the order of the text.
  llvm::SmallVector<Operation *> inside(llvm::StringRef wanted = "");
  /// `file:line`
  [[nodiscard]] std::string place() const;

  Operation *neighbours[2];
  Block *block;
  Location location;
  unsigned order, resultCount, successorCount;
  unsigned regionCount : 23, hasOperands : 1;
  OperationName name;
  DictionaryAttr discardableAttributes;
  /// These three exist only if it `hasOperands`.
  unsigned useCapacity, useCount;
  Use *uses;
};

struct OpBuilder {
  explicit OpBuilder(Operation *before)
      : context(before->location.getContext()), block(before->block), next(before) {}
  Operation *clone(Operation &original);

  MLIRContext *context;
  void *listener = nullptr;
  Block *block;
  Operation *next;
};

struct PassManager {
  [[gnu::visibility("default")]] llvm::LogicalResult run(Operation *module);
};

struct ConversionTarget {
  [[gnu::visibility("default")]] void
  setLegalityCallback(OperationName name,
                      const std::function<std::optional<bool>(Operation *)> &isLegal);
};

struct ModuleOp {
  [[gnu::visibility("default")]] static ModuleOp create(Location place,
                                                        std::optional<llvm::StringRef> name);
  void *operation;
};

namespace omp {

enum ClauseMapFlags : uint32_t { to = 2, from = 4, implicit = 256, hold = 2048 };
struct ClauseMapFlagsAttr : Attribute {};
struct VariableCaptureKindAttr : Attribute {};
struct MapInfoOp {
  [[gnu::visibility("default")]] static MapInfoOp
  create(OpBuilder &builder, Location place, Type result, Value variable, TypeAttr type,
         ClauseMapFlagsAttr flags, VariableCaptureKindAttr capture, Value pointer,
         ValueRange members, ArrayAttr indices, ValueRange bounds, FlatSymbolRefAttr mapper,
         StringAttr name, BoolAttr isPartial);
  ClauseMapFlags getMapType();
  MutableOperandRange getMembersMutable();
  void setMapperId(std::optional<llvm::StringRef> name);
  void setMapType(ClauseMapFlags flags);
  [[gnu::visibility("default")]] void setPartialMap(bool isPartial);
  Operation *operation;
};

struct OffloadModuleInterface {
  [[gnu::visibility("default")]] bool getIsGPU();
};

} // namespace omp

namespace arith {
struct ConstantIndexOp {
  static ConstantIndexOp create(OpBuilder &builder, Location place, int64_t value);
  Operation *operation;
};
struct ConstantIntOp {
  static ConstantIntOp create(OpBuilder &builder, Location place, int64_t value, unsigned bits);
  Operation *operation;
};
} // namespace arith
} // namespace mlir

namespace hlfir {
struct AsExprOp {
  static AsExprOp create(mlir::OpBuilder &builder, mlir::Location place, mlir::Value variable,
                         mlir::Value mustFree);
  mlir::Operation *operation;
};
} // namespace hlfir

namespace fir {

struct RecordType : mlir::Type {
  [[nodiscard]] llvm::ArrayRef<std::pair<std::string, mlir::Type>> getTypeList() const;
};
mlir::Type getFortranElementType(mlir::Type holder);
std::optional<llvm::ArrayRef<int64_t>>
getComponentLowerBoundsIfNonDefault(RecordType type, llvm::StringRef component,
                                    mlir::ModuleOp module, const mlir::SymbolTable *symbols);

struct AllocaOp {
  static AllocaOp create(mlir::OpBuilder &builder, mlir::Location place, mlir::Type type,
                         mlir::ValueRange lengths, mlir::ValueRange extents,
                         llvm::ArrayRef<mlir::NamedAttribute> attributes);
  mlir::Operation *operation;
};
struct ConvertOp {
  static ConvertOp create(mlir::OpBuilder &builder, mlir::Location place, mlir::Type type,
                          mlir::Value value);
  mlir::Operation *operation;
};
struct ReboxOp {
  static ReboxOp create(mlir::OpBuilder &builder, mlir::Location place, mlir::Type type,
                        mlir::Value descriptor, mlir::Value shape, mlir::Value slice);
  mlir::Operation *operation;
};
struct UndefOp {
  static UndefOp create(mlir::OpBuilder &builder, mlir::Location place, mlir::Type type);
  mlir::Operation *operation;
};

} // namespace fir

namespace ompspirv {

/// The start of a printed type, up to any derived type. Its components' types would follow.
inline StringRef withoutComponents(StringRef type) { return type.split("!fir.type<").first; }

/// Of a directive, or the members of an item.
SmallVector<mlir::Operation *> itemsOf(mlir::Operation &owner);

/// Whether flang has finished its first intermediate form.
inline bool isLowered = false;

// Repairs to flang's first intermediate form, before any of its passes. Each is a file.
void copyOutsiders(mlir::Operation &module);
void repairComponentPaths(mlir::Operation &module);
void repairMapOperations(mlir::Operation &module);
/// For the type of a list item that is an array. Flang would count the start of a section of
/// CHARACTERs in letters.
mlir::TypeAttr withWholeTexts(mlir::TypeAttr type);
bool offloadsConcurrentLoops();
/// After `keepProcedures`, which marks each procedure that device code uses.
void keepDeviceLoopsSerial(mlir::Operation &module, bool isDevice);
void dissolveUnsoundWorkdistribute(mlir::Operation &module);
void hoistReducedDescriptors(mlir::Operation &module);
void separateRecipeNames(mlir::Operation &module);
void dropUnreadLastValues(mlir::Operation &module);
void inlinePrivateAssignments(mlir::Operation &module);
void keepProcedures(mlir::Operation &module);
void putPrivateArraysOnStack(mlir::Operation &module);
/// For a `do concurrent` that becomes a region.
void planSharedTemporaries(mlir::Operation &loop);
/// Once such loops are regions. A descriptor that is made before its loop would lead to the shared
/// variable, and not to the iteration's copy.
void declareCopiesInLoops(mlir::Operation &module);

} // namespace ompspirv

// Flang calls MLIR in a shared library too. Its headers are not among omp-spirv's dependencies, so
// this declares the little that the plugin uses. Each type is a handle, passed like a pointer or
// two.
#pragma once

#include "Plugin.h"

namespace mlir {

class MLIRContext;
class OpBuilder;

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
struct FlatSymbolRefAttr : Attribute {};
struct Location : Attribute {};
struct TypeAttr : Attribute {};
struct StringAttr : Attribute {
  static StringAttr get(MLIRContext *context, const llvm::Twine &text);
  [[nodiscard]] llvm::StringRef getValue() const;
};
struct NameLoc : Location {
  static NameLoc get(StringAttr name, Location place);
};
struct Type {
  const void *storage;
};
struct Value {
  const void *storage;
};
struct ValueRange {
  const void *first;
  size_t count;
};

struct ModuleOp {
  [[gnu::visibility("default")]] static ModuleOp create(Location place,
                                                        std::optional<llvm::StringRef> name);
  void *operation;
};

namespace omp {

struct ClauseMapFlagsAttr : Attribute {};
struct VariableCaptureKindAttr : Attribute {};
struct MapInfoOp {
  [[gnu::visibility("default")]] static MapInfoOp
  create(OpBuilder &builder, Location place, Type result, Value variable, TypeAttr type,
         ClauseMapFlagsAttr flags, VariableCaptureKindAttr capture, Value pointer,
         ValueRange members, ArrayAttr indices, ValueRange bounds, FlatSymbolRefAttr mapper,
         StringAttr name, BoolAttr isPartial);
  void *operation;
};

} // namespace omp
} // namespace mlir

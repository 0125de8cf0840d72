// Flang names a list item in its location, unless no clause lists it. Traces and messages would
// then call most of a program's arrays "unknown". This is also the last that is seen of an array's
// shape, if its address is a constant.
#include "MapItems.h"
#include "Mlir.h"

namespace {

/// By the section's text, and the line and column of its array's declaration.
llvm::StringMap<std::string> arrayTypes;

} // namespace

llvm::StringRef ompspirv::ItemName::arrayType() const {
  const auto found = arrayTypes.find((expression + ":" + line + ":" + column).str());
  return found != arrayTypes.end() ? StringRef(found->second) : "";
}

namespace mlir::omp {

MapInfoOp MapInfoOp::create(OpBuilder &builder, Location place, Type result, Value variable,
                            TypeAttr type, ClauseMapFlagsAttr flags,
                            VariableCaptureKindAttr capture, Value pointer, ValueRange members,
                            ArrayAttr indices, ValueRange bounds, FlatSymbolRefAttr mapper,
                            StringAttr name, BoolAttr isPartial) {
  using llvm::StringRef;
  StringRef expression = name.storage != nullptr ? name.getValue() : "";
  // Without a name, its target would be taken for a private copy's value.
  if (expression.empty() && StringRef(type.text()).starts_with("!fir.box<!fir.ptr<"))
    expression = "a pointer";
  // With a name, this is `loc("name"("file":line:column))`.
  const std::string where = place.text();
  if (!expression.empty() && !where.ends_with("))")) {
    const StringRef suffix = isPartial.getValue() ? ompspirv::componentsSuffix : "";
    place = NameLoc::get(StringAttr::get(place.getContext(), expression + suffix), place);
  }
  const std::string typeText = type.text();
  const StringRef shape = ompspirv::withoutComponents(typeText).split("!fir.array<").second;
  if (expression.ends_with(")")) {
    // The allocatables on the way to a component have its name too.
    std::string &known =
        arrayTypes[(expression + StringRef(where).rsplit('"').second.rtrim(')')).str()];
    if (known.empty() || (!shape.empty() && !shape.starts_with("?")))
      known = shape;
  }
  if (bounds.count != 0 || !shape.empty())
    type = ompspirv::withWholeTexts(type);
  return reinterpret_cast<decltype(&create)>(ompspirv::findStock())(
      builder, place, result, variable, type, flags, capture, pointer, members, indices, bounds,
      mapper, name, isPartial);
}

} // namespace mlir::omp

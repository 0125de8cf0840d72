#pragma once

#include "mapping/ListItems.h"

namespace ompspirv::mapping {

/// A default mapper applies to every object of its type inside a list item. Clang misses those in
/// member arrays, arrays of arrays and base classes, and all of them on `target update`. So an item
/// that holds any gets a mapper of our making, which names each.
class NestedMappers {
public:
  void apply(const Builder &build, bool isRegion, ListItems &items) const;

  /// The default mappers that are in scope, innermost last.
  std::vector<clang::OMPDeclareMapperDecl *> visible;

private:
  /// One object that has a mapper, or an array of them.
  struct Nested {
    int64_t offset;
    int64_t size;
    clang::OMPDeclareMapperDecl *mapper;
  };

  [[nodiscard]] clang::OMPDeclareMapperDecl *declaredFor(clang::QualType type) const;
  [[nodiscard]] clang::OMPDeclareMapperDecl *makeFor(const Builder &build, clang::QualType type,
                                                     bool mapsTheRest) const;
  /// Null if the item is right as it is.
  [[nodiscard]] clang::OMPDeclareMapperDecl *
  replacementFor(const Builder &build, const ListItem &item, bool mapsTheRest) const;
  void collect(const Builder &build, const clang::RecordDecl &record, int64_t offset,
               std::vector<Nested> &found) const;
};

} // namespace ompspirv::mapping

// Repairs of one directive that need nothing from the rest of the file.
#pragma once

#include "mapping/ListItems.h"

namespace ompspirv::mapping {

void tellHostFromDefault(const Builder &build, clang::OMPDeviceClause &clause);
void lookUpMembersAlone(const Builder &build, clang::OMPUseDeviceAddrClause &clause);
void separateMembers(const Builder &build, ListItems &items);
void mapPointersTakenByAddress(clang::OMPExecutableDirective &region, ListItems &items);
/// An expression that makes the runtime's list of an item's contiguous pieces.
clang::Expr *listOf(const Builder &build, const ListItem &item, bool attaches);
void listPiecesInMapper(const Builder &build, clang::CompilerInstance &compiler,
                        clang::OMPDeclareMapperDecl &mapper, ListItems &items);
void listPieces(const Builder &build, clang::OpenMPDirectiveKind kind, ListItems &items);
void copyFirstprivatesEarly(const Builder &build, clang::OMPExecutableDirective &region,
                            ListItems &items);
/// For `target data`, after all other repairs.
void allowBranches(const Builder &build, ListItems &items);

} // namespace ompspirv::mapping

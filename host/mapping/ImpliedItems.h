// The list items that a program leaves unsaid. OpenMP attaches a pointer only if the object that
// holds it is mapped, and clang 22 maps no such object by itself. Older compilers did, and programs
// rely on it. Call these with the table's lock held.
#pragma once

#include "host/devices/OffloadDevice.h"
#include "host/mapping/Items.h"

namespace ompspirv {

/// For a target region. Follows the pointers and references that its kernel follows. An object on
/// the way to mapped data is mapped for the region, and its pointers are attached. In an object
/// that a data directive mapped, only pointers that still hold the host's value are.
void addReachedItems(OffloadDevice &device, const MapClauses &clauses, ItemList &list);

/// For a data directive such as `map(s.n, s.p[0:n])`, which leaves no room for `s.p` beside `s.n`.
/// Where no member is named the pointer stays unmapped, so that the whole can be mapped later.
void addPointersBesideMembers(OffloadDevice &device, const MapClauses &clauses, ItemList &list);

} // namespace ompspirv

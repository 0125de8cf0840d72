#include "host/devices/Registry.h"

#include "common/Error.h"

#include <algorithm>

namespace ompspirv {

void Registry::add(Module module) {
  for (const OffloadEntry &entry : module.entries())
    if (!module.image.empty() &&
        (entry.reserved != 0 || entry.version != OffloadEntry::supportedVersion))
      throw Error("a list of regions and variables is not in clang 22's form; compile all files of "
                  "the program and its libraries with clang 22");
  for (const OffloadEntry &entry : module.entries())
    if (entry.kind == OffloadEntry::openMPKind && (entry.flags & OffloadEntry::requiresFlag) != 0 &&
        (entry.data & OffloadEntry::requiresUnifiedSharedMemory) != 0)
      module.requiresUnifiedMemory = true;
  const std::scoped_lock lock(mutex);
  module.id = ++lastId;
  registered.push_back(module);
}

Module Registry::remove(const BinaryDescriptor *descriptor) {
  const std::scoped_lock lock(mutex);
  const auto found = std::ranges::find(registered, descriptor, &Module::descriptor);
  if (found == registered.end())
    return {};
  const Module module = *found;
  registered.erase(found);
  return module;
}

std::vector<Module> Registry::modules() const {
  const std::scoped_lock lock(mutex);
  return registered;
}

} // namespace ompspirv

#include "memory/SharedVariables.h"

namespace ompspirv {

std::shared_ptr<SharedVariables::Copy> SharedVariables::join(uint64_t identity,
                                                             const Symbol &symbol, Copy own) {
  const std::scoped_lock lock(mutex);
  std::weak_ptr<Copy> &known = copies[{identity, symbol.name, symbol.size}];
  std::shared_ptr<Copy> copy = known.lock();
  if (!copy)
    known = copy = std::make_shared<Copy>(std::move(own));
  return copy;
}

} // namespace ompspirv

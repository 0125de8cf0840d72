#pragma once

#include "omp-spirv/Image.h"

#include <map>
#include <memory>
#include <mutex>
#include <tuple>

namespace ompspirv {

/// A device's copy of each host variable, which all images that define the variable then use.
class SharedVariables {
public:
  struct Copy {
    char *address;
    /// The globals of the image that came first, which may be unloaded before the others.
    std::shared_ptr<char> storage;
  };

  /// The copy that some image holds already, or else `own`. It lasts as long as one holds it.
  [[nodiscard]] std::shared_ptr<Copy> join(uint64_t identity, const Symbol &symbol, Copy own);

private:
  std::mutex mutex;
  std::map<std::tuple<uint64_t, std::string, uint64_t>, std::weak_ptr<Copy>> copies;
};

} // namespace ompspirv

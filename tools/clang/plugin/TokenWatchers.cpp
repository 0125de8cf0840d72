#include "TokenWatchers.h"

using namespace clang;

namespace ompspirv {

void addTokenWatcher(Preprocessor &preprocessor, std::function<void(const Token &)> watcher) {
  struct List {
    const Preprocessor *owner;
    std::vector<std::function<void(const Token &)>> watchers;
  };
  // One process may compile several files in turn. The preprocessor owns its list.
  static std::weak_ptr<List> latest;
  std::shared_ptr<List> list = latest.lock();
  if (!list || list->owner != &preprocessor) {
    latest = list = std::make_shared<List>(List{.owner = &preprocessor});
    preprocessor.setTokenWatcher([list](const Token &token) {
      for (const auto &each : list->watchers)
        each(token);
    });
  }
  list->watchers.push_back(std::move(watcher));
}

} // namespace ompspirv

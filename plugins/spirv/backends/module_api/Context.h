#pragma once

#include "backends/Backend.h"
#include "backends/module_api/Api.h"

namespace ompspirv::module_api {

struct Card {
  DeviceHandle device = 0;
  std::string name;
  std::string architecture; ///< As --aot names it.
  std::string translator;   ///< The path of the program that compiles SPIR-V for it.
};

/// The card's primary context, so that the vendor's libraries in the program can use mapped data.
/// The functions that it leaves to a vendor are for its streams, events and programs.
class ModuleContext : public Context {
public:
  ModuleContext(ModuleApi api, Card card);

  void *allocate(uint64_t size, MemoryKind kind) override;
  void free(void *address, MemoryKind kind) override;
  bool pin(void *host, uint64_t size) override;
  void unpin(void *host) override;
  std::unique_ptr<DriverStream> createStream(bool timed) override;
  std::unique_ptr<DriverProgram> load(KernelCode binary) override;

  /// Makes this the calling thread's card. Gives the program's own choice if that was another.
  [[nodiscard]] virtual std::optional<uint64_t> makeCurrent() const = 0;
  virtual void restore(uint64_t choice) const noexcept = 0;
  /// A shared library's exit handlers can run after the driver's, which has then freed everything.
  [[nodiscard]] virtual bool hasShutDown() const = 0;

  // These need the card to be current.
  virtual void copy(void *to, const void *from, uint64_t size, StreamHandle stream) const = 0;
  virtual void allowAllSharedMemory(FunctionHandle /*function*/, int /*staticBytes*/) const {}
  virtual bool launchBatch(std::span<const Launch> /*batch*/, StreamHandle /*stream*/) {
    return false;
  }

  [[nodiscard]] virtual unsigned eventFlags() const { return 0; }
  virtual void beforeUnloading() noexcept {}

  void check(Result code, std::string_view call, std::string_view log = {}) const {
    api.check(code, call, card.name, log);
  }
  void call(const auto &function, auto... arguments) const {
    api.call(card.name, function, arguments...);
  }
  /// Makes a call that frees something, for a destructor: a failure is only printed.
  void release(const auto &function, auto *handle) const noexcept {
    release([&] { call(function, handle); });
  }

  const ModuleApi api;
  const Card card;
  ContextHandle handle = nullptr;

protected:
  /// Null if the memory has run out.
  void *allocateWith(const auto &function, uint64_t size, auto... flags) const;

private:
  void release(const std::function<void()> &perform) const noexcept;
};

/// Makes the card current for a scope. If the program's own code had chosen another, that comes
/// back afterwards.
class CurrentCard {
public:
  explicit CurrentCard(const ModuleContext &context)
      : context(context), previous(context.makeCurrent()) {}
  ~CurrentCard() {
    if (previous)
      context.restore(*previous);
  }
  CurrentCard(const CurrentCard &) = delete;
  CurrentCard &operator=(const CurrentCard &) = delete;

private:
  const ModuleContext &context;
  const std::optional<uint64_t> previous;
};

void *ModuleContext::allocateWith(const auto &function, uint64_t size, auto... flags) const {
  const CurrentCard current(*this);
  void *address = nullptr;
  const Result code = function(&address, size, flags...);
  if (code == outOfMemory)
    return nullptr;
  check(code, function.name);
  return address;
}

} // namespace ompspirv::module_api

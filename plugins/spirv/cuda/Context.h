#pragma once

#include "Backend.h"
#include "cuda/Api.h"

namespace ompspirv::cuda {

/// The card's primary context, so that CUDA libraries in the program can use mapped data.
class CudaContext final : public Context {
public:
  explicit CudaContext(Target target);

  void *allocate(uint64_t size, MemoryKind kind) override;
  void free(void *address, MemoryKind kind) override;
  bool pin(void *host, uint64_t size) override;
  void unpin(void *host) override;
  std::unique_ptr<Stream> createStream(bool timed) override;
  std::unique_ptr<Program> build(std::span<const char> spirv) override;
  [[nodiscard]] Fit fitOf(const std::string &architecture) const override;
  std::unique_ptr<Program> buildNative(std::span<const char> code) override;
  std::unique_ptr<Program> load(std::span<const char> binary) override;

private:
  [[nodiscard]] std::string assemble(std::string ptx) const;

  Target target;
  const Api &api;
};

} // namespace ompspirv::cuda

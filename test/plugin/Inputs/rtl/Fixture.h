#pragma once

#include "omp-spirv/Image.h"
#include "omp-spirv/rtl.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <list>
#include <numeric>
#include <stdexcept>

namespace ompspirv::test {

using testing::AllOf;
using testing::HasSubstr;

/// An exception ends the test from any depth, and GoogleTest shows its text.
inline void ok(int32_t status) {
  if (status != 0)
    throw std::runtime_error(__tgt_rtl_last_error());
}

inline std::string errorOf(int32_t status) {
  return status == 0 ? "no error" : __tgt_rtl_last_error();
}

inline uint64_t address(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

/// A section of kernels.cl, as SPIR-V.
inline std::string module(const std::string &name) {
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  std::ifstream file(folder / "modules" / (name + ".spv"), std::ios::binary);
  if (!file)
    throw std::runtime_error("there is no module " + name);
  return (std::ostringstream() << file.rdbuf()).str();
}

class ImageMaker {
public:
  /// The module serves as both shapes.
  Kernel &add(const std::string &name, const std::string &spirv, uint32_t arguments,
              Variant variant = {}) {
    Kernel &kernel =
        manifest.kernels.emplace_back(Kernel{.name = name,
                                             .location = "test.c:7",
                                             .entryPoint = "test_kernel",
                                             .arguments = std::vector<ArgumentType>(arguments)});
    variant.spirv = writer.add(spirv);
    for (const Shape shape : {Shape::Cpu, Shape::Gpu}) {
      variant.shape = shape;
      kernel.variants.push_back(variant);
    }
    return kernel;
  }

  [[nodiscard]] std::string finish() const { return writer.finish(manifest); }

  ImageWriter writer;
  Manifest manifest;
};

/// Device 0, with a queue. What a test allocates and loads through it is given back at its end.
class OnDevice : public testing::Test {
protected:
  void SetUp() override {
    int32_t count = 0;
    ok(__tgt_rtl_init_plugin(&count));
    for (int32_t index = 0; count == 0 && __tgt_rtl_skipped_driver(index) != nullptr; ++index)
      ADD_FAILURE() << __tgt_rtl_skipped_driver(index);
    ok(__tgt_rtl_get_device_info(0, &info));
    ok(__tgt_rtl_acquire_queue(0, &queue));
  }

  void TearDown() override {
    if (queue != nullptr)
      __tgt_rtl_release_queue(queue);
    for (tgt_rtl_image *image : images)
      ok(__tgt_rtl_unload_binary(image));
    for (const auto &[block, kind] : blocks)
      ok(__tgt_rtl_data_delete(0, block, kind));
  }

  template <class Element = char>
  Element *allocate(uint64_t count = 1, tgt_rtl_memory kind = TGT_RTL_MEMORY_DEVICE) {
    void *block = nullptr;
    ok(__tgt_rtl_data_alloc(0, count * sizeof(Element), kind, &block));
    blocks.emplace_back(block, kind);
    return static_cast<Element *>(block);
  }

  template <class Element>
  void write(Element *to, const std::vector<Element> &values) {
    ok(__tgt_rtl_data_submit(queue, to, values.data(), values.size() * sizeof(Element)));
    ok(__tgt_rtl_synchronize(queue));
  }

  template <class Element>
  Element *upload(const std::vector<Element> &values) {
    auto *block = allocate<Element>(values.size());
    write(block, values);
    return block;
  }

  template <class Element>
  std::vector<Element> download(const Element *from, size_t count = 1) {
    std::vector<Element> values(count);
    ok(__tgt_rtl_data_retrieve(queue, values.data(), from, count * sizeof(Element)));
    ok(__tgt_rtl_synchronize(queue));
    return values;
  }

  tgt_rtl_image *load(const ImageMaker &maker) {
    const std::string &bytes = imageBytes.emplace_back(maker.finish());
    tgt_rtl_image *image = nullptr;
    ok(__tgt_rtl_load_binary(0, bytes.data(), bytes.size(), 0, 1, &image));
    return images.emplace_back(image);
  }

  static tgt_rtl_kernel *find(tgt_rtl_image *image, const std::string &name) {
    tgt_rtl_kernel *kernel = nullptr;
    ok(__tgt_rtl_get_function(image, name.c_str(), &kernel));
    return kernel;
  }

  /// Loads an image with that section of kernels.cl as its one kernel.
  tgt_rtl_kernel *kernel(const std::string &name, uint32_t arguments, const Variant &variant = {}) {
    ImageMaker maker;
    maker.add(name, module(name), arguments, variant);
    return find(load(maker), name);
  }

  int32_t launch(tgt_rtl_kernel *kernel, const std::vector<uint64_t> &arguments,
                 tgt_rtl_launch request = {.teams = {1}}) {
    request.arguments = arguments.data();
    request.argument_count = static_cast<uint32_t>(arguments.size());
    const int32_t status = __tgt_rtl_launch_kernel(queue, kernel, &request);
    granted = request;
    return status;
  }

  void run(tgt_rtl_kernel *kernel, const std::vector<uint64_t> &arguments,
           const tgt_rtl_launch &request = {.teams = {1}}) {
    ok(launch(kernel, arguments, request));
    ok(__tgt_rtl_synchronize(queue));
  }

  tgt_rtl_ticket ticket() {
    tgt_rtl_ticket latest = 0;
    ok(__tgt_rtl_get_ticket(queue, &latest));
    return latest;
  }

  [[nodiscard]] bool inGpuShape() const {
    const char *forced = std::getenv("LIBOMPTARGET_SPIRV_SHAPE");
    return forced != nullptr ? std::string_view(forced) == "gpu" : info.is_gpu != 0;
  }

  tgt_rtl_device_info info{};
  tgt_rtl_queue *queue = nullptr;
  tgt_rtl_launch granted{};

private:
  std::list<std::string> imageBytes;
  std::vector<tgt_rtl_image *> images;
  std::vector<std::pair<void *, tgt_rtl_memory>> blocks;
};

template <class Element>
std::vector<Element> counting(size_t count, Element first = 0) {
  std::vector<Element> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

} // namespace ompspirv::test

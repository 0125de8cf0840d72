#include "tools/info/EmbeddedImages.h"

#include "common/Error.h"
#include "omp-spirv/Image.h"

#include <llvm/Object/OffloadBinary.h>
#include <llvm/Support/MemoryBuffer.h>

namespace ompspirv {

std::vector<std::string> embeddedImages(const std::string &path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    throw Error("cannot read ", path, ": ", file.getError().message());
  llvm::SmallVector<llvm::object::OffloadFile, 0> binaries;
  if (llvm::Error fault = llvm::object::extractOffloadBinaries(**file, binaries))
    throw Error(path, " is damaged: ", llvm::toString(std::move(fault)));

  std::vector<std::string> images;
  bool hasBitcode = false;
  for (const llvm::object::OffloadFile &binary : binaries) {
    const llvm::StringRef bytes = binary.getBinary()->getImage();
    if (Image::hasMagic(bytes))
      images.push_back(bytes.str());
    else if (binary.getBinary()->getTriple().starts_with("spirv64"))
      hasBitcode = true;
  }
  if (images.empty() && hasBitcode)
    throw Error(path, " has SPIR-V device code that omp-spirv has not linked. Name an executable "
                      "or shared library that its clang command linked");
  if (images.empty())
    throw Error(path, " has no SPIR-V image. Link it with -fopenmp -fopenmp-targets=spirv64");
  return images;
}

} // namespace ompspirv

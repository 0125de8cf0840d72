#include "native/TranslatorMain.h"
#include "native/amdgpu/Amdgpu.h"

int main(int argc, char **argv) {
  using namespace ompspirv;
  cl::opt<bool> assembly("S", cl::desc("Write assembly instead"), cl::cat(translatorOptions()));
  return runTranslator(argc, argv, "Translates a kernel of omp-spirv to an AMD code object\n",
                       [&](StringRef spirv, StringRef architecture) {
                         return assembly ? translateToAmdAssembly(spirv, architecture)
                                         : translateToCodeObject(spirv, architecture);
                       });
}

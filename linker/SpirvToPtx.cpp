#include "native/TranslatorMain.h"
#include "native/nvptx/Nvptx.h"

int main(int argc, char **argv) {
  using namespace ompspirv;
  return runTranslator(argc, argv, "Translates a kernel of omp-spirv to PTX\n", translateToPtx);
}

// For a GPU, flang puts a thread's copy of an array on the stack and never frees it, although the
// program may have allocated it anew. It also refuses to reduce an array whose size is not
// constant. So it is told that the target is no GPU while it lowers the file, and the copies move
// to the stack here.
#include "Mlir.h"

bool mlir::omp::OffloadModuleInterface::getIsGPU() {
  const auto isGpu = reinterpret_cast<bool (*)(OffloadModuleInterface *)>(ompspirv::findStock());
  return ompspirv::isLowered && isGpu(this);
}

namespace ompspirv {
namespace {

using mlir::Operation;

void moveToStack(Operation &allocation) {
  mlir::OpBuilder builder(&allocation);
  SmallVector<mlir::Value> lengths = allocation.operands();
  const size_t lengthCount = allocation.numbers("operandSegmentSizes").front();
  const mlir::TypeAttr type{allocation.getAttrDictionary().get("in_type")};
  const Operation *local =
      fir::AllocaOp::create(builder, allocation.location, type.getValue(),
                            {lengths.data(), lengthCount},
                            {lengths.data() + lengthCount, lengths.size() - lengthCount}, {})
          .operation;
  const mlir::Value before = allocation.result(0);
  const mlir::Value after =
      fir::ConvertOp::create(builder, allocation.location, before.type(), local->result(0))
          .operation->result(0);
  before.replaceWith(after);
  allocation.erase();
}

} // namespace

void putPrivateArraysOnStack(Operation &module) {
  for (const StringRef kind : {"omp.private", "omp.declare_reduction"})
    for (Operation *recipe : module.inside(kind)) {
      const std::string type = recipe->attribute("type");
      if (!withoutComponents(type).contains("!fir.array<"))
        continue;
      for (Operation *allocation : recipe->inside("fir.allocmem"))
        moveToStack(*allocation);
      // The device frees an allocatable only if it finds it on the heap.
      const bool mayMove = kind == "omp.private" && StringRef(type).contains("<!fir.heap<");
      if (!mayMove)
        for (Operation *release : recipe->inside("fir.freemem"))
          release->erase();
    }
}

} // namespace ompspirv

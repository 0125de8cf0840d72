// Drivers mistranslate memset and lack memmove, so copies and fills become loads and stores.
#include "kernel/Unit.h"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

namespace ompspirv {
namespace {

constexpr uint64_t maxUnrolledPieces = 16;

Value *emitPiece(IRBuilderBase &builder, MemIntrinsic *call, Type *type, Value *offset,
                 Align alignment) {
  if (auto *copy = dyn_cast<MemTransferInst>(call))
    return builder.CreateAlignedLoad(type,
                                     builder.CreateInBoundsPtrAdd(copy->getRawSource(), offset),
                                     alignment, call->isVolatile());
  return builder.CreateMul(
      builder.CreateZExt(cast<MemSetInst>(call)->getValue(), type),
      ConstantInt::get(type, APInt::getSplat(type->getIntegerBitWidth(), APInt(8, 1))));
}

void emitStore(IRBuilderBase &builder, MemIntrinsic *call, Value *piece, Value *offset,
               Align alignment) {
  builder.CreateAlignedStore(piece, builder.CreateInBoundsPtrAdd(call->getRawDest(), offset),
                             alignment, call->isVolatile());
}

/// Loads everything before it stores anything, so the two ranges may overlap, as in memmove.
void emitUnrolled(MemIntrinsic *call, uint64_t bytes, Align alignment) {
  IRBuilder<> builder(call);
  SmallVector<std::pair<Value *, uint64_t>> pieces;
  for (uint64_t offset = 0, size = alignment.value(); offset < bytes; offset += size) {
    size = std::min(size, bit_floor(bytes - offset));
    pieces.emplace_back(emitPiece(builder, call, builder.getIntNTy(8 * size),
                                  builder.getInt64(offset), Align(size)),
                        offset);
  }
  for (const auto &[piece, offset] : pieces)
    emitStore(builder, call, piece, builder.getInt64(offset),
              Align(piece->getType()->getIntegerBitWidth() / 8));
}

/// Covers the bytes from `begin` to `end`, a whole number of pieces.
void emitLoop(MemIntrinsic *call, Value *begin, Value *end, Align piece) {
  IRBuilder<> builder(call);
  Value *count = builder.CreateLShr(builder.CreateSub(end, begin), Log2(piece));
  const auto *constant = dyn_cast<ConstantInt>(count);
  if (constant != nullptr && constant->isZero())
    return;
  Instruction *guarded =
      SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), call, /*Unreachable=*/false);
  const auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, guarded->getIterator());
  builder.SetInsertPoint(body);
  Value *offset =
      builder.CreateNUWAdd(begin, builder.CreateShl(index, Log2(piece), "", /*HasNUW=*/true));
  emitStore(builder, call,
            emitPiece(builder, call, builder.getIntNTy(8 * piece.value()), offset, piece), offset,
            piece);
}

} // namespace

void expandMemoryIntrinsics(Unit &unit) {
  for (MemIntrinsic *call : instructionsOf<MemIntrinsic>(*unit.module)) {
    Align alignment = std::min(call->getDestAlign().valueOrOne(), Align(8));
    if (const auto *copy = dyn_cast<MemTransferInst>(call))
      alignment = std::min(alignment, copy->getSourceAlign().valueOrOne());
    const std::optional<APInt> bytes = call->getLengthInBytes();
    IRBuilder<> builder(call);
    if (bytes && bytes->ule(maxUnrolledPieces * alignment.value())) {
      emitUnrolled(call, bytes->getZExtValue(), alignment);
    } else if (auto *move = dyn_cast<MemMoveInst>(call)) {
      move->setSource(
          builder.CreateAddrSpaceCast(move->getRawSource(), move->getRawDest()->getType()));
      expandMemMoveAsLoop(move, TargetTransformInfo(call->getDataLayout()));
    } else {
      Value *length = builder.CreateZExt(call->getLength(), builder.getInt64Ty());
      Value *whole = builder.CreateAnd(length, -alignment.value());
      emitLoop(call, builder.getInt64(0), whole, alignment);
      if (alignment > 1)
        emitLoop(call, whole, length, Align(1));
    }
    call->eraseFromParent();
  }
}

} // namespace ompspirv

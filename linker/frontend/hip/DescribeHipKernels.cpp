// A `__global__` function becomes a bare kernel, which all threads of a block run from its first
// line. The host is given only the addresses of a launch's arguments, so the image says their
// sizes.
#include "frontend/hip/Hip.h"
#include "ir/Forks.h"

namespace ompspirv {
namespace {

struct Parameter {
  ArgumentType type;
  /// Set for a struct, which the kernel takes by address.
  MaybeAlign structAlignment;
};

uint64_t numberAt(const Constant &note, unsigned index) {
  return cast<ConstantInt>(note.getAggregateElement(index))->getZExtValue();
}

Parameter describe(const Argument &argument, const Constant &note) {
  using enum ArgumentType::Kind;
  const unsigned first = 1 + 2 * argument.getArgNo();
  if (const auto bytes = static_cast<uint32_t>(numberAt(note, first)))
    return {{Bytes, bytes}, Align(numberAt(note, first + 1))};
  Type *type = argument.getType();
  const auto bytes =
      static_cast<uint32_t>(argument.getParent()->getDataLayout().getTypeStoreSize(type));
  if (type->isPointerTy())
    return {{Pointer, bytes}};
  if (bytes > sizeof(uint64_t) || !(type->isIntegerTy() || type->isFloatingPointTy()))
    return {{Bytes, bytes}};
  return {{type->isIntegerTy() ? Integer : Float, bytes}};
}

Value *emitArgument(IRBuilderBase &builder, const Parameter &parameter, Type *type,
                    ArrayRef<Value *> words) {
  if (parameter.type.kind != ArgumentType::Kind::Bytes)
    return coerce(builder, words.front(), type);
  AllocaInst *room =
      createLocal(*builder.GetInsertBlock()->getParent(), words.size() * sizeof(uint64_t),
                  std::max(parameter.structAlignment.valueOrOne(), Align(8)));
  for (const auto [index, word] : enumerate(words))
    builder.CreateStore(word, builder.CreateConstInBoundsGEP1_64(word->getType(), room, index));
  if (parameter.structAlignment)
    return room;
  return builder.CreateAlignedLoad(type, room, room->getAlign());
}

KernelSource describe(Function &body) {
  const auto &note = *mdconst::extract<Constant>(body.getMetadata(hipKernelNote)->getOperand(0));
  body.setMetadata(hipKernelNote, nullptr);
  body.setVisibility(GlobalValue::DefaultVisibility);

  KernelSource kernel;
  kernel.threadBound = std::min<uint64_t>(numberAt(note, 0), maxTeamThreads);
  kernel.isBoundAssumed = false;
  Kernel &description = kernel.description;
  description.bare = true;
  description.name = body.getName();
  description.location = readableName(body.getName());
  description.entryPoint = baseName(body.getName().split('.').first);

  SmallVector<Parameter> parameters;
  for (const Argument &argument : body.args()) {
    if (argument.hasNoAliasAttr() && description.argumentWords() < 64)
      kernel.restrictWords |= uint64_t{1} << description.argumentWords();
    description.arguments.push_back(parameters.emplace_back(describe(argument, note)).type);
  }
  if (description.argumentWords() > maxDirectArguments)
    kernel.restrictWords = 0;
  Function *entry =
      createEntry(body, description, [&](IRBuilderBase &builder, ArrayRef<Value *> words) {
        SmallVector<Value *> arguments;
        for (const auto [parameter, argument] : zip_equal(parameters, body.args())) {
          arguments.push_back(emitArgument(builder, parameter, argument.getType(),
                                           words.take_front(parameter.type.words())));
          words = words.drop_front(parameter.type.words());
        }
        emitCoercedCall(builder, &body, arguments);
      });
  kernel.entry = forkAtOnce(*entry);
  return kernel;
}

/// To LLVM, `restrict` rules out other threads' stores too, so it would keep a value across the
/// barrier behind which another thread has changed it.
void dropRestrictAroundBarriers(Module &module) {
  for (Function *function :
       withCallers(directCallers(module, {"ompx_sync_block_acq_rel", "__hip_spirv_sync_lanes"})))
    for (Argument &parameter : function->args())
      parameter.removeAttr(Attribute::NoAlias);
}

} // namespace

void describeHipKernels(Program &program) {
  SmallVector<Function *> bodies;
  for (Function &function : *program.module)
    if (function.hasMetadata(hipKernelNote))
      bodies.push_back(&function);
  for (Function *body : bodies)
    program.kernels.push_back(describe(*body));
  dropRestrictAroundBarriers(*program.module);
}

} // namespace ompspirv

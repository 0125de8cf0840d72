// All globals share one buffer that the plugin owns: CPU drivers cap a program-scope variable at
// 64 KB, and each kernel is a module of its own.
#include "program/Program.h"

#include <llvm/Analysis/ConstantFolding.h>

namespace ompspirv {
namespace {

class InitialImage {
public:
  explicit InitialImage(Program &program)
      : program(program), layout(program.module->getDataLayout()) {}

  void write(const GlobalVariable &owner, Constant *value, uint64_t offset) {
    if (value->isNullValue() || isa<UndefValue>(value))
      return;
    if (const auto *data = dyn_cast<ConstantDataSequential>(value))
      return writeBytes(data->getRawDataValues(), offset);
    if (auto *type = dyn_cast<StructType>(value->getType())) {
      for (const auto [index, field] : enumerate(layout.getStructLayout(type)->getMemberOffsets()))
        write(owner, value->getAggregateElement(index), offset + field);
      return;
    }
    if (isa<ConstantAggregate>(value)) {
      for (const auto [index, element] : enumerate(value->operand_values()))
        write(owner, cast<Constant>(element),
              offset + index * layout.getTypeAllocSize(element->getType()));
      return;
    }
    if (const auto *real = dyn_cast<ConstantFP>(value))
      return writeBits(real->getValue().bitcastToAPInt(), offset);
    if (const auto *integer = dyn_cast<ConstantInt>(value))
      return writeBits(integer->getValue(), offset);
    writeAddress(owner, value, offset);
  }

private:
  void writeBytes(StringRef bytes, uint64_t offset) {
    std::string &image = program.initialGlobals;
    image.resize(std::max<size_t>(image.size(), offset + bytes.size()));
    std::ranges::copy(bytes, &image[offset]);
  }

  void writeBits(const APInt &bits, uint64_t offset) {
    writeBytes(
        {reinterpret_cast<const char *>(bits.getRawData()), divideCeil(bits.getBitWidth(), 8)},
        offset);
  }

  void writeAddress(const GlobalVariable &owner, Constant *value, uint64_t offset) {
    APInt address(64, 0);
    const Value *base = ConstantFoldConstant(value, layout);
    while (const auto *expression = dyn_cast<ConstantExpr>(base)) {
      const auto *step = dyn_cast<GEPOperator>(expression);
      if (expression->getOpcode() == Instruction::Add &&
          isa<ConstantInt>(expression->getOperand(1)))
        address += cast<ConstantInt>(expression->getOperand(1))->getSExtValue();
      else if (step != nullptr ? !step->accumulateConstantOffset(layout, address)
                               : !expression->isCast())
        break;
      base = expression->getOperand(0);
    }
    const auto *variable = dyn_cast<GlobalVariable>(base);
    if (const auto *number = dyn_cast<ConstantInt>(base)) {
      address += number->getZExtValue();
    } else if (variable != nullptr && !variable->isDeclaration()) {
      address += program.globalOffsets.at(variable->getName());
      program.globals.relocations.push_back(offset);
    } else if (variable == nullptr && !isa<ConstantPointerNull>(base)) {
      throw Error("the initialiser of ", readableName(owner.getName()),
                  " is not supported on the device");
    } else if (variable != nullptr && !variable->getName().starts_with("_ZT") &&
               !variable->hasExternalWeakLinkage()) {
      // Type information (_ZT...) points into the C++ library, which the device lacks. Such a
      // pointer may stay null, since only dynamic_cast would follow it.
      throw Error("undefined device symbol ", readableName(variable->getName()),
                  ", used by the initialiser of ", readableName(owner.getName()));
    }
    writeBits(address.trunc(layout.getTypeSizeInBits(value->getType())), offset);
  }

  Program &program;
  const DataLayout &layout;
};

/// When several libraries define a variable, the host's loader makes them all use one copy. For the
/// plugin to do the same, kernels read the variable's address from another global, its cell, which
/// the plugin can change. A constant needs none: every copy has the same value. Nor does a variable
/// of HIP's, which clang marks as initialised from outside: each library has its own.
bool isMovable(const Program &program, GlobalVariable &variable) {
  return program.exported.contains(&variable) && !variable.isConstant() &&
         !variable.isExternallyInitialized();
}

void addAddressCells(Program &program) {
  for (GlobalVariable *variable : program.exported)
    if (isMovable(program, *variable))
      program.module->insertGlobalVariable(
          new GlobalVariable(variable->getType(), true, GlobalValue::InternalLinkage, variable,
                             variable->getName() + addressCellSuffix));
}

} // namespace

void layOutGlobals(Program &program) {
  addAddressCells(program);
  const DataLayout &layout = program.module->getDataLayout();
  SmallVector<GlobalVariable *> variables;
  // Zeros come last, where the image need not store them.
  for (const bool isZero : {false, true})
    for (GlobalVariable &variable : program.module->globals())
      if (!variable.isDeclaration() && variable.getInitializer()->isNullValue() == isZero)
        variables.push_back(&variable);

  Globals &globals = program.globals;
  for (GlobalVariable *variable : variables) {
    if (!variable->hasName())
      variable->setName("constant");
    // An atomic on one or two bytes rewrites the 4-byte word that holds them, so no two variables
    // share a word.
    const Align alignment = std::max(layout.getPreferredAlign(variable), Align(4));
    const uint64_t offset = alignTo(globals.size, alignment);
    const uint64_t size = layout.getTypeAllocSize(variable->getValueType());
    variable->setAlignment(alignment);
    program.globalOffsets[variable->getName()] = offset;
    // With a gap, so that a pointer to one variable's end is not one to the next.
    globals.size = alignTo(offset + size + 1, 4);
    globals.alignment = std::max(globals.alignment, alignment.value());
    if (program.exported.contains(variable))
      globals.symbols.push_back(
          {variable->getName().str(), offset, size, isMovable(program, *variable)});
  }
  InitialImage image(program);
  for (GlobalVariable *variable : variables)
    image.write(*variable, variable->getInitializer(),
                program.globalOffsets.at(variable->getName()));
}

} // namespace ompspirv

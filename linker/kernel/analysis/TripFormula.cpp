#include "kernel/analysis/TripFormula.h"

namespace ompspirv {
namespace {

std::optional<Operation> operationOf(unsigned opcode) {
  using enum Operation;
  static constexpr auto table =
      std::to_array<std::pair<unsigned, Operation>>({{Instruction::Trunc, Resize},
                                                     {Instruction::ZExt, Resize},
                                                     {Instruction::Freeze, Resize},
                                                     {Instruction::SExt, SignExtend},
                                                     {Instruction::Add, Add},
                                                     {Instruction::Sub, Subtract},
                                                     {Instruction::Mul, Multiply},
                                                     {Instruction::UDiv, Divide},
                                                     {Instruction::SDiv, DivideSigned},
                                                     {Instruction::Shl, ShiftLeft},
                                                     {Instruction::LShr, ShiftRight},
                                                     {Instruction::AShr, ShiftRightSigned},
                                                     {Instruction::And, And},
                                                     {Instruction::Or, Or},
                                                     {Instruction::Xor, Xor},
                                                     {Instruction::Select, Select}});
  const auto *row = find_if(table, [opcode](const auto &each) { return each.first == opcode; });
  return row != table.end() ? std::optional(row->second) : std::nullopt;
}

class Writer {
public:
  Writer(const Unit &unit, const CallInst &fork) : unit(unit), fork(fork) {}

  /// False, and with the formula spoilt, if the value has none.
  bool write(const Value *value) {
    if (!value->getType()->isIntegerTy() || value->getType()->getIntegerBitWidth() > 64 ||
        ++visits > mostFormulaSteps)
      return false;
    const unsigned bits = value->getType()->getIntegerBitWidth();
    if (const auto *constant = dyn_cast<ConstantInt>(value))
      return add(Operation::Constant, bits, constant->getZExtValue());
    if (const auto *parameter = dyn_cast<Argument>(value))
      return parameter->getParent() == unit.entry
                 ? add(Operation::Argument, bits, parameter->getArgNo())
                 : write(fork.getArgOperand(parameter->getArgNo()));
    if (const auto *test = dyn_cast<ICmpInst>(value))
      return writeComparison(test->getPredicate(), test->getOperand(0), test->getOperand(1));
    if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(value))
      return writeComparison(extreme->getPredicate(), extreme->getLHS(), extreme->getRHS()) &&
             write(extreme->getLHS()) && write(extreme->getRHS()) && add(Operation::Select, bits);
    const auto *instruction = dyn_cast<Instruction>(value);
    const std::optional<Operation> operation =
        instruction != nullptr ? operationOf(instruction->getOpcode()) : std::nullopt;
    return operation &&
           all_of(instruction->operand_values(),
                  [this](const Value *each) { return write(each); }) &&
           add(*operation, bits, instruction->getOperand(0)->getType()->getIntegerBitWidth());
  }

  /// Makes the number on the stack zero where a branch on the way to the block is known to skip it.
  /// Bounds that give no iterations would otherwise give a huge number.
  void guard(BasicBlock &block) {
    const DominatorTree tree(*block.getParent());
    for (const DomTreeNode *node = tree.getNode(&block)->getIDom(); node != nullptr;
         node = node->getIDom()) {
      const auto *branch = dyn_cast<BranchInst>(node->getBlock()->getTerminator());
      for (unsigned side = 0; branch != nullptr && branch->isConditional() && side < 2; ++side) {
        if (!tree.dominates(BasicBlockEdge(node->getBlock(), branch->getSuccessor(side)), &block))
          continue;
        const size_t length = formula.size();
        if (!(write(branch->getCondition()) && (side == 0 || negate()) &&
              add(Operation::Multiply, 64)))
          formula.resize(length);
      }
    }
  }

  Formula formula;

private:
  bool add(Operation operation, unsigned bits, uint64_t parameter = 0) {
    formula.insert(formula.end(), {static_cast<uint64_t>(operation), bits, parameter});
    return formula.size() <= 3 * mostFormulaSteps;
  }

  bool negate() { return add(Operation::Constant, 1, 1) && add(Operation::Xor, 1); }

  bool writeComparison(CmpInst::Predicate test, const Value *left, const Value *right) {
    if (test == CmpInst::ICMP_NE || CmpInst::isNonStrictPredicate(test))
      return writeComparison(CmpInst::getInversePredicate(test), left, right) && negate();
    if (ICmpInst::isGT(test))
      std::swap(left, right);
    return write(left) && write(right) &&
           add(test == CmpInst::ICMP_EQ  ? Operation::Equal
               : CmpInst::isSigned(test) ? Operation::LessSigned
                                         : Operation::Less,
               1, left->getType()->getIntegerBitWidth());
  }

  const Unit &unit;
  const CallInst &fork;
  size_t visits = 0;
};

} // namespace

std::optional<Formula> findTripFormula(const Unit &unit, CallInst &fork) {
  const SmallVector<CallInst *> notes = callsIn(*fork.getCalledFunction(), primitive::loopSize);
  Writer writer(unit, fork);
  if (notes.size() != 1 || !writer.write(notes.front()->getArgOperand(0)))
    return std::nullopt;
  writer.guard(*notes.front()->getParent());
  writer.guard(*fork.getParent());
  return writer.formula;
}

} // namespace ompspirv

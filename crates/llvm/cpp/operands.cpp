// The operands of an operation, as a pattern has them.

#include "seen.h"

using namespace pebble;

namespace {

void seeNumber(const Value *Of, unsigned Width, uint64_t Number, Seen &Result) {
  uint64_t Mask = maskTrailingOnes<uint64_t>(Width), Low = Number & Mask;
  uint8_t Special = (Low == 1) | (Low == Mask) << 1 | !Low << 2;
  Result = {Of, Low, Width, Class::Number, Special, Source::Part, false};
}

// A lane that is poison may be taken for any number, so it is taken for the first that there is.
void seeLane(const Value *V, Reading How, Seen &Result) {
  const auto *Vector = dyn_cast<Constant>(V);
  const auto *Ty = dyn_cast<FixedVectorType>(V->getType());
  if (Result.Kind != Class::OtherConstant || !Ty || !Result.Sort)
    return;
  const Constant *Lane = Vector->getAggregateElement(How.Index);
  bool IsPoison = isa_and_nonnull<PoisonValue>(Lane);
  for (unsigned Index = 0; isa_and_nonnull<PoisonValue>(Lane); ++Index)
    Lane = Vector->getAggregateElement(Index);
  if (!isa_and_nonnull<ConstantInt, ConstantFP>(Lane))
    return;
  see(Lane, How, Result);
  Result.From = IsPoison ? Source::PoisonLane : Source::Lane;
  Result.IsVector = true;
}

void seePlain(const Instruction *I, unsigned Count, Reading How, Seen Result[3]) {
  for (unsigned Index = 0; Index < Count; ++Index) {
    see(I->getOperand(Index), How, Result[Index]);
    if (LLVM_UNLIKELY(How.IsLaneInFocus))
      seeLane(I->getOperand(Index), How, Result[Index]);
  }
}

// Gives whether the instruction is one of those whose operands are not just LLVM's.
bool seeSpecial(const Instruction *I, Reading How, Seen Result[3]) {
  switch (I->getOpcode()) {
  case Instruction::GetElementPtr: {
    std::optional<Offset> Found = offsetOf(cast<GetElementPtrInst>(I), How.PointerBits);
    if (!Found)
      return true;
    see(I->getOperand(0), How, Result[0]);
    if (Found->Index)
      see(Found->Index, How, Result[1]);
    seeNumber(I, How.PointerBits, Found->Bytes, Result[Found->Index ? 2 : 1]);
    return true;
  }
  case Instruction::PHI:
    if (I->getNumOperands())
      see(I->getOperand(std::min(How.Index, I->getNumOperands() - 1)), How, Result[0]);
    return true;
  case Instruction::Switch: {
    const auto *Switch = cast<SwitchInst>(I);
    see(Switch->getCondition(), How, Result[0]);
    if (How.Index < Switch->getNumCases())
      see((Switch->case_begin() + How.Index)->getCaseValue(), How, Result[1]);
    Result[1].From = Source::Part;
    return true;
  }
  case Instruction::ExtractValue: {
    const auto *Field = cast<ExtractValueInst>(I);
    // A field of a `with.overflow` call has the operands of the call.
    if (overflowClass(Field->getAggregateOperand()) != Class::Other) {
      seePlain(cast<CallInst>(Field->getAggregateOperand()), 2, How, Result);
    } else {
      see(Field->getAggregateOperand(), How, Result[0]);
      seeNumber(I, 32, Field->getIndices()[0], Result[1]);
    }
    return true;
  }
  case Instruction::InsertValue:
    seePlain(I, 2, How, Result);
    seeNumber(I, 32, cast<InsertValueInst>(I)->getIndices()[0], Result[2]);
    return true;
  case Instruction::ExtractElement:
  case Instruction::InsertElement: {
    unsigned Last = I->getNumOperands() - 1;
    seePlain(I, Last, How, Result);
    seeNumber(I, 32, laneIndex(I).value_or(0), Result[Last]);
    return true;
  }
  default:
    return false;
  }
}

} // namespace

extern "C" void pebble_see_operands(const Value *V, Reading How, Seen Result[3]) {
  const auto *I = dyn_cast<Instruction>(V);
  if (I && I->getParent() && (I->isBinaryOp() || !seeSpecial(I, How, Result)))
    seePlain(I, std::min(I->getNumOperands(), 3u), How, Result);
}

// The single steps from which Pebble's analyses draw their facts.

#include "seen.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace pebble;

namespace {

bool isErased(const Value *V) { return isa<Instruction>(V) && !cast<Instruction>(V)->getParent(); }

std::optional<ConstantRange> promisedRange(const Value *V) {
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return Parameter->getRange();
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || isErased(I))
    return std::nullopt;
  if (const MDNode *Range = I->getMetadata(LLVMContext::MD_range))
    return getConstantRangeFromMetadata(*Range);
  return isa<CallBase>(I) ? cast<CallBase>(I)->getRange() : std::nullopt;
}

} // namespace

extern "C" {

// Each lane of the value is poison, or a lane of one of this many others. -1 if that is not so.
int pebble_alternative_count(const Value *V) {
  if (isa<PHINode, ShuffleVectorInst>(V) && !isErased(V))
    return cast<User>(V)->getNumOperands();
  if (isa<InsertElementInst, ExtractElementInst>(V) && !isErased(V))
    return cast<User>(V)->getNumOperands() - 1;
  if (isa<ConstantVector, ConstantDataVector>(V))
    return cast<FixedVectorType>(V->getType())->getNumElements();
  return isa<PoisonValue>(V) ? 0 : -1;
}

const Value *pebble_alternative(const Value *V, unsigned Index) {
  return isa<Constant>(V) ? cast<Constant>(V)->getAggregateElement(Index)
                          : cast<User>(V)->getOperand(Index);
}

bool pebble_promised_range(const Value *V, const Value *Ends[2]) {
  std::optional<ConstantRange> Range = promisedRange(V);
  if (Range) {
    Ends[0] = ConstantInt::get(V->getContext(), Range->getLower());
    Ends[1] = ConstantInt::get(V->getContext(), Range->getUpper());
  }
  return Range.has_value();
}

unsigned pebble_promised_trailing_zeros(const Value *V) {
  const auto *Cast = dyn_cast<PtrToIntInst>(V);
  if (!Cast || isErased(Cast) || !Cast->getOperand(0)->getType()->isPointerTy())
    return 0;
  return Log2(Cast->getOperand(0)->getPointerAlignment(Cast->getDataLayout()));
}

uint16_t pebble_excluded_classes(const Value *V) {
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return Parameter->getNoFPClass();
  return isa<CallBase>(V) && !isErased(V) ? cast<CallBase>(V)->getRetNoFPClass() : fcNone;
}

// As pebble_analysis::Definedness.
enum class Definedness : uint8_t { Certain, IfOperandsAre, Unknown };

Definedness pebble_definedness(const Value *V, Reading How, bool NorPoison) {
  if (isErased(V))
    return Definedness::Unknown;
  // At this depth LLVM looks at the value itself, and at no operand.
  unsigned Depth = MaxAnalysisRecursionDepth - 1;
  if (NorPoison ? isGuaranteedNotToBeUndefOrPoison(V, nullptr, nullptr, nullptr, Depth)
                : isGuaranteedNotToBeUndef(V, nullptr, nullptr, nullptr, Depth))
    return Definedness::Certain;
  if (!isa<Instruction>(V))
    return Definedness::Unknown;
  Seen Result;
  see(V, How, Result);
  bool OnlyPassesOn = (!NorPoison && Result.Kind != Class::Other) ||
                      !canCreateUndefOrPoison(cast<Operator>(V), NorPoison);
  return OnlyPassesOn ? Definedness::IfOperandsAre : Definedness::Unknown;
}
}

// Reads a `getelementptr` as a base and one offset.
#pragma once

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace pebble {

using namespace llvm;

// `Index` times `Bytes`, or without an index just `Bytes`.
struct Offset {
  const Value *Index;
  int64_t Bytes;
};

inline const DataLayout &layoutOf(const Instruction *I) {
  return I->getParent()->getParent()->getParent()->getDataLayout();
}

// Only where the one offset is poison exactly when the several steps are, whatever the flags.
inline std::optional<Offset> offsetOfSteps(const GetElementPtrInst *I, unsigned PointerBits) {
  Offset Result{nullptr, 0};
  for (auto Step = gep_type_begin(I), End = gep_type_end(I); Step != End; ++Step) {
    const auto *Number = dyn_cast<ConstantInt>(Step.getOperand());
    if (Number && Number->isZero())
      continue;
    if (Result.Index || Step.getOperand()->getType()->getScalarSizeInBits() > PointerBits)
      return std::nullopt;
    StructType *Struct = Step.getStructTypeOrNull();
    TypeSize Size =
        Struct ? layoutOf(I).getStructLayout(Struct)->getElementOffset(Number->getZExtValue())
               : Step.getSequentialElementStride(layoutOf(I));
    int64_t Bytes = Size.getKnownMinValue();
    if (Size.isScalable() || !isUIntN(PointerBits - 1, Bytes) || (!Number && Result.Bytes))
      return std::nullopt;
    if (!Number) {
      Result = {Step.getOperand(), Bytes};
      continue;
    }
    // Under `nuw` the product wraps, where one negative offset would not.
    if (Number->isNegative() && Bytes > 1 && I->hasNoUnsignedWrap())
      return std::nullopt;
    // An index that is not zero makes `inbounds` count, even where the stride is zero.
    if ((!Struct && MulOverflow(Bytes, Number->getSExtValue(), Bytes)) || !Bytes ||
        (Result.Bytes && (Result.Bytes < 0 || Bytes < 0)) ||
        AddOverflow(Result.Bytes, Bytes, Result.Bytes) || !isIntN(PointerBits, Result.Bytes))
      return std::nullopt;
  }
  return Result;
}

// The same, and quicker for the two forms that most have: bytes, and a field.
LLVM_ATTRIBUTE_ALWAYS_INLINE std::optional<Offset> offsetOf(const GetElementPtrInst *I,
                                                            unsigned PointerBits) {
  const auto *Last = dyn_cast<ConstantInt>(I->getOperand(I->getNumOperands() - 1));
  Type *Source = I->getSourceElementType();
  if (!Last || Last->getBitWidth() > PointerBits)
    return offsetOfSteps(I, PointerBits);
  if (I->getNumOperands() == 2 && Source->isIntegerTy() &&
      cast<IntegerType>(Source)->getBitWidth() == 8)
    return Offset{nullptr, Last->getSExtValue()};
  if (I->getNumOperands() == 3 && Source->isStructTy())
    if (const auto *First = dyn_cast<ConstantInt>(I->getOperand(1)); First && First->isZero()) {
      const StructLayout *Fields = layoutOf(I).getStructLayout(cast<StructType>(Source));
      TypeSize Bytes = Fields->getElementOffset(Last->getZExtValue());
      if (!Bytes.isScalable() && Bytes && isUIntN(PointerBits - 1, Bytes.getKnownMinValue()))
        return Offset{nullptr, int64_t(Bytes.getKnownMinValue())};
    }
  return offsetOfSteps(I, PointerBits);
}

} // namespace pebble

// What LLVM's C API cannot read.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

extern "C" {

// The words of an integer constant or of a splat without poison lanes; null for any other value.
const uint64_t *pebble_integer_words(const Value *V, unsigned *Width) {
  const auto *Integer = dyn_cast<ConstantInt>(V);
  if (!Integer && isa<Constant>(V) && V->getType()->isVectorTy())
    Integer = dyn_cast_or_null<ConstantInt>(cast<Constant>(V)->getSplatValue());
  if (!Integer)
    return nullptr;
  *Width = Integer->getBitWidth();
  return Integer->getValue().getRawData();
}

unsigned pebble_block_number(const BasicBlock *Block) { return Block->getNumber(); }

unsigned pebble_block_number_limit(const Function *F) { return F->getMaxBlockNumber(); }

// 0: a function of its operands. 1: may be dropped when unused. 2: anything.
unsigned pebble_effect(const Instruction *I) {
  const auto *Call = dyn_cast<CallBase>(I);
  if (I->mayHaveSideEffects() || I->isTerminator() || I->isEHPad() ||
      (Call && Call->isConvergent()))
    return 2;
  return I->mayReadFromMemory() || isa<FreezeInst>(I) || !isSafeToSpeculativelyExecute(I);
}

struct Analysis {
  uint64_t Zeros, Ones;
  unsigned SignBits;
  bool IsNonZero, IsNeverPoison;
};

// Of an integer of at most 64 bits.
void pebble_analyze(const Instruction *I, Analysis *Result) {
  const DataLayout &Layout = I->getDataLayout();
  KnownBits Known = computeKnownBits(I, Layout);
  *Result = {Known.Zero.getZExtValue(), Known.One.getZExtValue(), ComputeNumSignBits(I, Layout),
             isKnownNonZero(I, Layout), isGuaranteedNotToBePoison(I)};
}

bool pebble_is_simple_access(const Instruction *I) { return !I->isVolatile() && !I->isAtomic(); }

// For each index of a getelementptr, its stride or its field's offset. False if one is scalable.
bool pebble_address_steps(const GetElementPtrInst *Address, uint64_t *Bytes, bool *IsField) {
  const DataLayout &Layout = Address->getDataLayout();
  for (auto Step = gep_type_begin(Address); Step != gep_type_end(Address); ++Step) {
    StructType *Struct = Step.getStructTypeOrNull();
    TypeSize Size = Struct
                        ? Layout.getStructLayout(Struct)->getElementOffset(
                              cast<Constant>(Step.getOperand())->getUniqueInteger().getZExtValue())
                        : Step.getSequentialElementStride(Layout);
    if (Size.isScalable())
      return false;
    *Bytes++ = Size.getFixedValue();
    *IsField++ = Struct;
  }
  return true;
}

uint64_t pebble_alloca_bytes(const AllocaInst *Alloca) {
  std::optional<TypeSize> Size = Alloca->getAllocationSize(Alloca->getDataLayout());
  bool IsPlain =
      Size && !Size->isScalable() && !Alloca->isSwiftError() && !Alloca->isUsedWithInAlloca();
  return IsPlain ? Size->getFixedValue() : UINT64_MAX;
}

bool pebble_is_little_endian(const Module *M) { return M->getDataLayout().isLittleEndian(); }

bool pebble_has_64_bit_pointers(const Module *M) {
  const DataLayout &Layout = M->getDataLayout();
  return Layout.getPointerSizeInBits() == 64 && Layout.getIndexSizeInBits(0) == 64;
}
}

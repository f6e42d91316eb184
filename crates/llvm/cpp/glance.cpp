// What the driver's steps ask of an instruction.

#include "address.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace pebble;

namespace {

// As in pebble_llvm::glance.
enum class Role : uint8_t {
  Nothing, Unused, Pure, Phi, Alloca, Load, Store, Marks, Reads, Writes, Decided, Picks
};
enum class Origin : uint8_t { Unknown, Global, Stack, Parameter };

struct Glance {
  const Value *Base, *Content;
  // Of an access; for a pure instruction, a hash.
  int64_t Number;
  uint32_t Bytes;
  Role Kind;
  Origin From;
  bool MayFold;
};

// Offsets and sizes stay far below where addresses of any common width wrap.
constexpr int64_t MaxOffset = 1 << 29;
constexpr unsigned MaxAddressSteps = 4;

void locate(const Value *Pointer, Glance &Result) {
  for (unsigned Steps = 0; Steps < MaxAddressSteps; ++Steps) {
    const auto *Address = dyn_cast<GetElementPtrInst>(Pointer);
    std::optional<Offset> Step = Address ? offsetOf(Address, 64) : std::nullopt;
    if (!Step || Step->Index || Step->Bytes > MaxOffset / MaxAddressSteps ||
        Step->Bytes < -MaxOffset / MaxAddressSteps)
      break;
    Result.Number += Step->Bytes;
    Pointer = Address->getOperand(0);
  }
  Result.Base = Pointer;
  // Constants may be merged with each other, but then nothing stores to them.
  Result.From = isa<AllocaInst>(Pointer)       ? Origin::Stack
                : isa<Argument>(Pointer)       ? Origin::Parameter
                : isa<GlobalVariable>(Pointer) ? Origin::Global
                                               : Origin::Unknown;
}

Role access(const Instruction *I, Role Kind, const Value *Pointer, const Value *Content,
            Glance &Result) {
  const DataLayout &Layout = layoutOf(I);
  Type *Ty = Content->getType();
  if (Pointer->getType()->getPointerAddressSpace() || Layout.getIndexSizeInBits(0) < 32 ||
      Ty->isAggregateType() || Ty->isTargetExtTy() || Ty->isX86_AMXTy())
    return Role::Writes;
  TypeSize Size = Layout.getTypeStoreSize(Ty);
  if (Size.isScalable() || Size.getKnownMinValue() > MaxOffset)
    return Role::Writes;
  locate(Pointer, Result);
  Result.Bytes = Size.getKnownMinValue();
  Result.Content = Content;
  return Kind;
}

Role roleOf(const Instruction *I, Glance &Result) {
  if (I->use_empty() && !isa<StoreInst, BranchInst>(I) && wouldInstructionBeTriviallyDead(I))
    return Role::Unused;
  switch (I->getOpcode()) {
  case Instruction::Load: {
    const auto *Load = cast<LoadInst>(I);
    Result.MayFold = isa<Constant>(Load->getPointerOperand());
    return Load->isSimple() ? access(I, Role::Load, Load->getPointerOperand(), I, Result)
                            : Role::Writes;
  }
  case Instruction::Store: {
    const auto *Store = cast<StoreInst>(I);
    return Store->isSimple() ? access(I, Role::Store, Store->getPointerOperand(),
                                      Store->getValueOperand(), Result)
                             : Role::Writes;
  }
  case Instruction::PHI:
    return Role::Phi;
  case Instruction::Alloca:
    return Role::Alloca;
  case Instruction::Br:
    if (cast<BranchInst>(I)->isUnconditional())
      return Role::Nothing;
    [[fallthrough]];
  case Instruction::Switch:
    return isa<ConstantInt>(I->getOperand(0)) ? Role::Decided : Role::Nothing;
  case Instruction::Call:
    if (isa<AssumeInst>(I))
      return Role::Nothing;
    if (I->isLifetimeStartOrEnd() && isa<AllocaInst, PoisonValue>(pebble::markedPointer(I))) {
      locate(pebble::markedPointer(I), Result);
      return Role::Marks;
    }
    return I->mayWriteToMemory()                                  ? Role::Writes
           : I->mayReadFromMemory() || I->mayHaveSideEffects() ? Role::Reads
                                                                  : Role::Nothing;
  default:
    if (!I->isBinaryOp() && !I->isCast() &&
        !isa<GetElementPtrInst, CmpInst, SelectInst, UnaryOperator, ExtractValueInst,
             InsertValueInst, ExtractElementInst, InsertElementInst, ShuffleVectorInst>(I))
      return isa<FreezeInst>(I) ? Role::Nothing : Role::Writes;
    Result.Number = I->getOpcode();
    Result.MayFold = true;
    for (const Value *Operand : I->operands()) {
      Result.Number = uint64_t(Result.Number) * 31 + uintptr_t(Operand);
      Result.MayFold &= isa<Constant>(Operand);
    }
    return isa<ShuffleVectorInst, ExtractElementInst>(I) ? Role::Picks : Role::Pure;
  }
}

} // namespace

extern "C" {

void pebble_glance(const Instruction *I, Glance *Result) {
  *Result = {};
  if (I->getParent())
    Result->Kind = roleOf(I, *Result);
}

// A load's metadata may make poison where a later load has none.
bool pebble_is_faithful(const Value *Content) {
  const auto *Load = dyn_cast<LoadInst>(Content);
  if (isa<Instruction>(Content) && !cast<Instruction>(Content)->getParent())
    return false;
  return !Load || !Load->hasMetadataOtherThanDebugLoc() || !Load->hasPoisonGeneratingMetadata() ||
         Load->hasMetadata(LLVMContext::MD_noundef);
}

Value *pebble_folded(Instruction *I) {
  // LLVM's folder knows nothing of flags such as `nnan`, and rules do the rest of floating point.
  if (!I->getParent() || isa<PHINode, CallBase, FPMathOperator>(I) || I->getType()->isX86_AMXTy())
    return nullptr;
  return ConstantFoldInstruction(I, layoutOf(I));
}

bool pebble_are_identical(const Instruction *A, const Instruction *B) {
  // Metadata such as `!fpmath` is not compared.
  return A->getParent() && A->getParent() == B->getParent() && A->isIdenticalTo(B) &&
         !A->hasMetadataOtherThanDebugLoc();
}

const Instruction *pebble_identical_phi(const Instruction *I, size_t Distance) {
  if (!isa<PHINode>(I) || !I->getParent() || !I->getNumOperands())
    return nullptr;
  for (bool IsUpwards : {true, false}) {
    const Instruction *Other = I;
    for (size_t Step = 0; Step < Distance; ++Step) {
      Other = IsUpwards ? Other->getPrevNode() : Other->getNextNode();
      if (!isa_and_nonnull<PHINode>(Other))
        break;
      if (Other->getOperand(0) == I->getOperand(0) && pebble_are_identical(Other, I))
        return Other;
    }
  }
  return nullptr;
}

const BasicBlock *pebble_taken_successor(const BasicBlock *Block) {
  const Instruction *Exit = Block->getTerminator();
  const auto *Branch = dyn_cast_or_null<BranchInst>(Exit);
  const auto *Switch = dyn_cast_or_null<SwitchInst>(Exit);
  const auto *Known = Switch || (Branch && Branch->isConditional())
                          ? dyn_cast<ConstantInt>(Exit->getOperand(0))
                          : nullptr;
  if (!Known)
    return nullptr;
  return Branch ? Branch->getSuccessor(Known->isZero())
                : Switch->findCaseValue(Known)->getCaseSuccessor();
}

// Whether it may give way to poison where it never runs.
bool pebble_is_removable(const Instruction *I) {
  return I->getParent() && !I->isTerminator() && !I->isEHPad() && !I->getType()->isTokenTy() &&
         !(isa<CallInst>(I) && cast<CallInst>(I)->isMustTailCall()) &&
         !(isa<AllocaInst>(I) &&
           (I->isSwiftError() || cast<AllocaInst>(I)->isUsedWithInAlloca())) &&
         !(isa<IntrinsicInst>(I) &&
           cast<IntrinsicInst>(I)->getIntrinsicID() == Intrinsic::experimental_deoptimize);
}

// As pebble_llvm::glance::PointerUse.
enum class PointerUse : uint8_t { Other, Derives, OnlyWrites };

PointerUse pebble_pointer_use(const Instruction *I, const Value *Pointer) {
  if (!I->getParent() || I->isVolatile())
    return PointerUse::Other;
  if (isa<GetElementPtrInst>(I))
    return PointerUse::Derives;
  const auto *Store = dyn_cast<StoreInst>(I);
  const auto *Copy = dyn_cast<MemTransferInst>(I);
  bool OnlyWrites = (Store && Store->isSimple() && Store->getValueOperand() != Pointer) ||
                    I->isLifetimeStartOrEnd() ||
                    ((isa<MemSetInst>(I) || (Copy && Copy->getRawSource() != Pointer)) &&
                     !cast<CallInst>(I)->hasOperandBundles());
  return OnlyWrites ? PointerUse::OnlyWrites : PointerUse::Other;
}
}

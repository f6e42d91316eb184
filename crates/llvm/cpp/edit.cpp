// Makes, changes and erases instructions. Each function refuses what LLVM would not survive.

#include "edit.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace pebble;

namespace {

void setFlags(Instruction *I, uint32_t Flags) {
  if (isa<FPMathOperator>(I)) {
    FastMathFlags Fast;
    Fast.setAllowReassoc(Flags & flag::Reassoc);
    Fast.setNoNaNs(Flags & flag::NoNans);
    Fast.setNoInfs(Flags & flag::NoInfs);
    Fast.setNoSignedZeros(Flags & flag::NoSignedZeros);
    Fast.setAllowReciprocal(Flags & flag::Reciprocal);
    Fast.setAllowContract(Flags & flag::Contract);
    Fast.setApproxFunc(Flags & flag::Approximate);
    I->copyFastMathFlags(Fast);
  } else if (isa<OverflowingBinaryOperator, TruncInst>(I)) {
    I->setHasNoUnsignedWrap(Flags & flag::Nuw);
    I->setHasNoSignedWrap(Flags & flag::Nsw);
  } else if (isa<PossiblyExactOperator>(I)) {
    I->setIsExact(Flags & flag::Exact);
  } else if (auto *Or = dyn_cast<PossiblyDisjointInst>(I)) {
    Or->setIsDisjoint(Flags & flag::Disjoint);
  } else if (isa<PossiblyNonNegInst>(I)) {
    I->setNonNeg(Flags & flag::NNeg);
  } else if (auto *Compare = dyn_cast<ICmpInst>(I)) {
    Compare->setSameSign(Flags & flag::SameSign);
  }
}

Value *call(IRBuilder<> &Builder, Intrinsic::ID Id, ArrayRef<Type *> Types,
            ArrayRef<Value *> Arguments) {
  Function *F = Builder.GetInsertBlock()->getParent();
  CallInst *Call =
      Builder.CreateCall(Intrinsic::getOrInsertDeclaration(F->getParent(), Id, Types), Arguments);
  if (F->hasFnAttribute(Attribute::StrictFP))
    Call->addFnAttr(Attribute::StrictFP);
  return Call;
}

Value *callIntrinsic(IRBuilder<> &Builder, Intrinsic::ID Id, Class Kind, uint32_t Flags,
                     ArrayRef<Value *> Operands, Type *Ty) {
  if (Kind == Class::IsFpClass) {
    uint64_t Mask = cast<ConstantInt>(lane(Operands[1]))->getZExtValue() & fcAllFlags;
    return call(Builder, Id, Operands[0]->getType(), {Operands[0], Builder.getInt32(Mask)});
  }
  if (is_contained({Class::UCmp, Class::SCmp, Class::FPToUISat, Class::FPToSISat}, Kind))
    return call(Builder, Id, {Ty, Operands[0]->getType()}, Operands);
  if (argumentFlag(Kind))
    return call(Builder, Id, Ty, {Operands[0], Builder.getInt1(Flags)});
  return call(Builder, Id, Ty, Operands);
}

Value *instruction(IRBuilder<> &Builder, unsigned Opcode, ArrayRef<Value *> Operands, Type *Ty) {
  if (Opcode == Instruction::FNeg)
    return Builder.CreateFNeg(Operands[0]);
  if (Opcode == Instruction::Select)
    return Builder.CreateSelect(Operands[0], Operands[1], Operands[2]);
  if (Opcode == Instruction::Freeze)
    return Builder.CreateFreeze(Operands[0]);
  if (Instruction::isCast(Opcode))
    return Builder.CreateCast(Instruction::CastOps(Opcode), Operands[0], Ty);
  return Builder.CreateBinOp(Instruction::BinaryOps(Opcode), Operands[0], Operands[1]);
}

Value *build(IRBuilder<> &Builder, Class Kind, uint32_t Flags, ArrayRef<Value *> Operands,
             Type *Ty) {
  switch (Kind) {
#define CASE(Name)                                                                                 \
  case Class::Name:                                                                                \
    return instruction(Builder, Instruction::Name, Operands, Ty);
    PEBBLE_INSTRUCTIONS(CASE)
#undef CASE
#define CASE(Name, Id)                                                                             \
  case Class::Name:                                                                                \
    return callIntrinsic(Builder, Intrinsic::Id, Kind, Flags, Operands, Ty);
    PEBBLE_INTRINSICS(CASE)
#undef CASE
  case Class::FSelect:
    return instruction(Builder, Instruction::Select, Operands, Ty);
  case Class::FloatToBits:
  case Class::BitsToFloat:
    return instruction(Builder, Instruction::BitCast, Operands, Ty);
  default:
    break;
  }
#define FIELDS(Name, Id)                                                                           \
  if (unsigned Field = unsigned(Kind) - unsigned(Class::Name); Field < 2)                          \
    return Builder.CreateExtractValue(                                                             \
        call(Builder, Intrinsic::Id, Operands[0]->getType(), Operands), Field);
  PEBBLE_OVERFLOW_INTRINSICS(FIELDS)
#undef FIELDS
  if (Kind >= Class::FFalse)
    return Builder.CreateFCmp(CmpInst::Predicate(unsigned(Kind) - unsigned(Class::FFalse)),
                              Operands[0], Operands[1]);
  auto Predicate = CmpInst::Predicate(CmpInst::ICMP_EQ + unsigned(Kind) - unsigned(Class::Eq));
  return Builder.CreateICmp(Predicate, Operands[0], Operands[1]);
}

} // namespace

extern "C" {

Type *pebble_type(Type *Like, uint32_t Sort, bool IsVector) {
  LLVMContext &Context = Like->getContext();
  Type *Lane = nullptr;
  if (Sort >= IntegerType::MIN_INT_BITS && Sort <= IntegerType::MAX_INT_BITS)
    Lane = IntegerType::get(Context, Sort);
  else if (Sort >= PointerTag)
    Lane = PointerType::get(Context, 0);
  else if (size_t Index = find(FloatSorts, Sort) - FloatSorts; Index < std::size(FloatSorts))
    Lane = Type::getPrimitiveType(Context, Index == 4 ? Type::FP128TyID : Type::TypeID(Index));
  return Lane && IsVector ? Like->getWithNewType(Lane) : Lane;
}

uint32_t pebble_sort(const Type *Ty, Reading How) { return sortOf(Ty, How); }

Value *pebble_number(Type *Ty, unsigned Width, const uint64_t *Words, size_t Count) {
  if (Ty->isPointerTy())
    return Count == 1 && !*Words ? Constant::getNullValue(Ty) : nullptr;
  if (Ty->getScalarSizeInBits() != Width || !Width)
    return nullptr;
  APInt Bits = Count == 1 ? APInt(Width, *Words) : APInt(Width, ArrayRef(Words, Count));
  if (Ty->isFPOrFPVectorTy())
    return ConstantFP::get(Ty, APFloat(Ty->getScalarType()->getFltSemantics(), Bits));
  return ConstantInt::get(Ty, Bits);
}

// The caller has checked the number of operands, and that the sorts suit the operation.
Value *pebble_build(const Function *F, Instruction *Before, Class Kind, uint32_t Flags,
                    Value *const *First, size_t Count, Type *Ty) {
  ArrayRef<Value *> Operands(First, Count);
  Type *Input = Operands[Kind == Class::IsFpClass ? 0 : Count - 1]->getType();
  auto IsAlike = [&](const Value *Operand) { return Operand->getType() == Input; };
  bool IsWellTyped = all_of(Operands, IsAlike);
  if (Kind == Class::Select || Kind == Class::FSelect)
    IsWellTyped = !SelectInst::areInvalidOperands(Operands[0], Operands[1], Operands[2]);
  if (Kind == Class::IsFpClass)
    IsWellTyped =
        isa<ConstantInt>(lane(Operands[1])) && Operands[1]->getType()->isIntOrIntVectorTy(32);
  if (!IsWellTyped || Input->getWithNewType(Ty->getScalarType()) != Ty || 
      !mayBuild(F, Before, Operands, Ty))
    return nullptr;
  IRBuilder<> Builder(Before);
  Value *Made = build(Builder, Kind, Flags, Operands, Ty);
  if (Flags && isa<Instruction>(Made))
    setFlags(cast<Instruction>(Made), Flags);
  return Made;
}

// Gives a binary operator new operands, and writes the former ones to their place.
bool pebble_exchange_operands(const Function *F, Instruction *I, Value *Operands[2]) {
  auto Fits = [&](const Value *Operand) {
    return isIn(F, Operand) && Operand->getType() == I->getType();
  };
  if (!I->isBinaryOp() || !isIn(F, I) || !Fits(Operands[0]) || !Fits(Operands[1]))
    return false;
  for (Use &Operand : I->operands())
    if (Value *New = std::exchange(Operands[Operand.getOperandNo()], Operand.get());
        New != Operand.get())
      Operand.set(New);
  return true;
}

void pebble_set_flags(Instruction *I, uint32_t Flags) { setFlags(I, Flags); }

bool pebble_replace_uses(const Function *F, Instruction *Old, Value *New, bool TakesName) {
  if (Old == New || Old->getType() != New->getType() || !isIn(F, Old) || !isIn(F, New))
    return false;
  if (TakesName && Old->hasName())
    New->takeName(Old);
  Old->replaceAllUsesWith(New);
  return true;
}

bool pebble_is_dead(const Function *F, Instruction *I) {
  return I->use_empty() && isIn(F, I) && wouldInstructionBeTriviallyDead(I);
}

// Leaves the instruction allocated, so that whoever holds it may still ask for its block.
bool pebble_detach(const Function *F, Instruction *I) {
  if (!I->use_empty() || !isIn(F, I) || I->isTerminator())
    return false;
  if (I->isUsedByMetadata() || I->hasMetadata(LLVMContext::MD_DIAssignID))
    salvageDebugInfo(*I);
  I->dropAllReferences();
  I->removeFromParent();
  return true;
}
}

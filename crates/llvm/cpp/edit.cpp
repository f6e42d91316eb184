// Makes, changes and erases instructions. Each function refuses what LLVM would not survive.

#include "seen.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace pebble;

namespace {

bool isIn(const Function *F, const Value *V) {
  if (const auto *I = dyn_cast<Instruction>(V))
    return I->getParent() && I->getParent()->getParent() == F;
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return Parameter->getParent() == F;
  return isa<Constant>(V) && &V->getContext() == &F->getContext();
}

void setFlags(Instruction *I, uint8_t Flags) {
  if (isa<OverflowingBinaryOperator, TruncInst>(I)) {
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

Value *callIntrinsic(IRBuilder<> &Builder, Intrinsic::ID Id, Class Kind, uint8_t Flags,
                     ArrayRef<Value *> Operands, Type *Ty) {
  if (Kind == Class::UCmp || Kind == Class::SCmp)
    return call(Builder, Id, {Ty, Operands[0]->getType()}, Operands);
  if (argumentFlag(Kind))
    return call(Builder, Id, Ty, {Operands[0], Builder.getInt1(Flags)});
  return call(Builder, Id, Ty, Operands);
}

Value *instruction(IRBuilder<> &Builder, unsigned Opcode, ArrayRef<Value *> Operands, Type *Ty) {
  if (Opcode == Instruction::Select)
    return Builder.CreateSelect(Operands[0], Operands[1], Operands[2]);
  if (Opcode == Instruction::Freeze)
    return Builder.CreateFreeze(Operands[0]);
  if (Instruction::isCast(Opcode))
    return Builder.CreateCast(Instruction::CastOps(Opcode), Operands[0], Ty);
  return Builder.CreateBinOp(Instruction::BinaryOps(Opcode), Operands[0], Operands[1]);
}

Value *build(IRBuilder<> &Builder, Class Kind, uint8_t Flags, ArrayRef<Value *> Operands,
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
  default:
    break;
  }
#define FIELDS(Name, Id)                                                                           \
  if (unsigned Field = unsigned(Kind) - unsigned(Class::Name); Field < 2)                          \
    return Builder.CreateExtractValue(                                                             \
        call(Builder, Intrinsic::Id, Operands[0]->getType(), Operands), Field);
  PEBBLE_OVERFLOW_INTRINSICS(FIELDS)
#undef FIELDS
  auto Predicate = CmpInst::Predicate(CmpInst::ICMP_EQ + unsigned(Kind) - unsigned(Class::Eq));
  return Builder.CreateICmp(Predicate, Operands[0], Operands[1]);
}

} // namespace

extern "C" {

Type *pebble_integer_type(Type *Like, unsigned Width, bool IsVector) {
  if (Width < IntegerType::MIN_INT_BITS || Width > IntegerType::MAX_INT_BITS)
    return nullptr;
  Type *Lane = IntegerType::get(Like->getContext(), Width);
  return IsVector ? Like->getWithNewType(Lane) : Lane;
}

Value *pebble_integer(Type *Ty, unsigned Width, const uint64_t *Words, size_t Count) {
  if (!Ty->isIntOrIntVectorTy(Width))
    return nullptr;
  return ConstantInt::get(Ty,
                          Count == 1 ? APInt(Width, *Words) : APInt(Width, ArrayRef(Words, Count)));
}

// The caller has checked the number of operands, and that the widths suit the operation.
Value *pebble_build(const Function *F, Instruction *Before, Class Kind, uint8_t Flags,
                    Value *const *First, size_t Count, Type *Ty) {
  ArrayRef<Value *> Operands(First, Count);
  Type *Input = Operands.back()->getType();
  auto IsAlike = [&](const Value *Operand) { return Operand->getType() == Input; };
  bool IsWellTyped = Kind == Class::Select
                         ? !SelectInst::areInvalidOperands(Operands[0], Operands[1], Operands[2])
                         : all_of(Operands, IsAlike);
  if (!IsWellTyped || Input->getWithNewType(Ty->getScalarType()) != Ty || !isIn(F, Before) ||
      &Ty->getContext() != &F->getContext() ||
      !all_of(Operands, [&](const Value *Operand) { return isIn(F, Operand); }))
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

void pebble_set_flags(Instruction *I, uint8_t Flags) { setFlags(I, Flags); }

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

// Edits of what is no arithmetic: pointers, containers, phis and conditions. Each function refuses
// what LLVM would not survive.

#include "edit.h"

#include <llvm/IR/IRBuilder.h>

using namespace pebble;

namespace {

std::optional<uint64_t> numberOf(const Value *V) {
  const auto *Number = dyn_cast<ConstantInt>(V);
  return Number && !V->getType()->isVectorTy() ? Number->getValue().tryZExtValue() : std::nullopt;
}

Value *address(IRBuilder<> &Builder, uint32_t Flags, ArrayRef<Value *> Operands) {
  std::optional<uint64_t> Stride = Operands.size() > 2 ? numberOf(Operands[2]) : 1;
  // LLVM counts a type's size in bits.
  if (!Stride || *Stride >> 60 || !Operands[0]->getType()->isPointerTy() ||
      !Operands[1]->getType()->isIntegerTy())
    return nullptr;
  GEPNoWrapFlags Wrap = GEPNoWrapFlags::none();
  if (Flags & flag::InBounds)
    Wrap |= GEPNoWrapFlags::inBounds();
  if (Flags & flag::Nusw)
    Wrap |= GEPNoWrapFlags::noUnsignedSignedWrap();
  if (Flags & flag::Nuw)
    Wrap |= GEPNoWrapFlags::noUnsignedWrap();
  Type *Byte = Builder.getInt8Ty();
  return Builder.CreateGEP(*Stride == 1 ? Byte : ArrayType::get(Byte, *Stride), Operands[0],
                           Operands[1], "", Wrap);
}

Value *field(IRBuilder<> &Builder, bool IsOfVector, ArrayRef<Value *> Operands) {
  Type *Whole = Operands[0]->getType(), *Part = nullptr;
  std::optional<uint64_t> Index = numberOf(Operands.back());
  const auto *Vector = dyn_cast<FixedVectorType>(Whole);
  if (Index && IsOfVector && Vector && *Index < Vector->getNumElements())
    Part = Vector->getElementType();
  else if (Index && !IsOfVector && isUInt<32>(*Index))
    Part = ExtractValueInst::getIndexedType(Whole, *Index);
  if (!Part || (Operands.size() > 2 && Operands[1]->getType() != Part))
    return nullptr;
  if (Operands.size() > 2)
    return IsOfVector ? Builder.CreateInsertElement(Operands[0], Operands[1], *Index)
                      : Builder.CreateInsertValue(Operands[0], Operands[1], *Index);
  return IsOfVector ? Builder.CreateExtractElement(Operands[0], *Index)
                    : Builder.CreateExtractValue(Operands[0], *Index);
}

Value *cast(IRBuilder<> &Builder, Instruction::CastOps Opcode, Value *Operand, Type *Ty) {
  return CastInst::castIsValid(Opcode, Operand, Ty) ? Builder.CreateCast(Opcode, Operand, Ty)
                                                    : nullptr;
}

} // namespace

extern "C" {

// The caller has checked the number of operands.
Value *pebble_build_structure(const Function *F, Instruction *Before, Class Kind, uint32_t Flags,
                              Value *const *First, size_t Count, Type *Ty) {
  ArrayRef<Value *> Operands(First, Count);
  if (!mayBuild(F, Before, Operands, Ty))
    return nullptr;
  IRBuilder<> Builder(Before);
  Type *Input = Operands[0]->getType();
  switch (Kind) {
  case Class::PtrAdd:
  case Class::Gep:
    return address(Builder, Flags, Operands);
  case Class::PSelect:
    return SelectInst::areInvalidOperands(Operands[0], Operands[1], Operands[2])
               ? nullptr
               : Builder.CreateSelect(Operands[0], Operands[1], Operands[2]);
  case Class::PtrToInt:
    return cast(Builder, Instruction::PtrToInt, Operands[0], Ty);
  case Class::IntToPtr:
    return cast(Builder, Instruction::IntToPtr, Operands[0], Ty);
  case Class::ExtractValue:
  case Class::InsertValue:
    return field(Builder, false, Operands);
  case Class::ExtractElement:
  case Class::InsertElement:
    return field(Builder, true, Operands);
  case Class::Expect:
    return Input->isIntOrIntVectorTy() && Operands[1]->getType() == Input
               ? Builder.CreateIntrinsic(Intrinsic::expect, Input, Operands)
               : nullptr;
  default:
    if (Kind < Class::PEq || Kind > Class::PSle || !Input->isPointerTy() ||
        Operands[1]->getType() != Input)
      return nullptr;
    auto Predicate = CmpInst::Predicate(CmpInst::ICMP_EQ + unsigned(Kind) - unsigned(Class::PEq));
    Value *Made = Builder.CreateICmp(Predicate, Operands[0], Operands[1]);
    if (auto *Compare = dyn_cast<ICmpInst>(Made))
      Compare->setSameSign(Flags & flag::SameSign);
    return Made;
  }
}

// With the blocks of `Like`, and in front of it.
Value *pebble_build_phi(const Function *F, PHINode *Like, Value *const *First, size_t Count) {
  ArrayRef<Value *> Inputs(First, Count);
  if (!Count || Count != Like->getNumIncomingValues() ||
      !mayBuild(F, Like, Inputs, Like->getType()) ||
      !all_equal(map_range(Inputs, [](Value *Input) { return Input->getType(); })))
    return nullptr;
  PHINode *Made = PHINode::Create(Inputs[0]->getType(), Count, "", Like->getIterator());
  Made->setDebugLoc(Like->getDebugLoc());
  for (unsigned Index = 0; Index < Count; ++Index)
    Made->addIncoming(Inputs[Index], Like->getIncomingBlock(Index));
  return Made;
}

const Instruction *pebble_after_phis(const BasicBlock *Block) {
  auto Place = Block->getFirstInsertionPt();
  return Place == Block->end() ? nullptr : &*Place;
}

// Gives the former one. Of a `switch`, `Cases` are all its new values.
Value *pebble_set_condition(const Function *F, Instruction *I, Value *Condition, bool Exchanges,
                            Value *const *First, size_t Count) {
  ArrayRef<Value *> Cases(First, Count);
  auto *Switch = dyn_cast<SwitchInst>(I);
  auto *Branch = dyn_cast<BranchInst>(I);
  auto IsCase = [&](Value *Case) {
    return isa<ConstantInt>(Case) && Case->getType() == Condition->getType();
  };
  bool Fits = Switch ? Condition->getType()->isIntegerTy() && Count == Switch->getNumCases() &&
                           all_of(Cases, IsCase) &&
                           SmallPtrSet<Value *, 16>(Cases.begin(), Cases.end()).size() == Count
                     : Condition->getType()->isIntegerTy(1) &&
                           (Branch ? Branch->isConditional() : isa<AssumeInst>(I));
  if (!Fits || !mayBuild(F, I, Condition, Condition->getType()))
    return nullptr;
  Value *Former = I->getOperand(0);
  I->setOperand(0, Condition);
  if (Branch && Exchanges)
    Branch->swapSuccessors();
  for (unsigned Index = 0; Switch && Index < Count; ++Index)
    (Switch->case_begin() + Index)->setValue(llvm::cast<ConstantInt>(Cases[Index]));
  return Former;
}

Value *pebble_vector(Value *const *First, size_t Count) {
  SmallVector<Constant *> Lanes;
  for (Value *Lane : ArrayRef(First, Count)) {
    if (!isa<ConstantInt, ConstantFP>(Lane) || Lane->getType() != First[0]->getType() ||
        Lane->getType()->isVectorTy())
      return nullptr;
    Lanes.push_back(llvm::cast<Constant>(Lane));
  }
  return Count ? ConstantVector::get(Lanes) : nullptr;
}

// Gives the former one.
Value *pebble_poison_input(const Function *F, Instruction *I, unsigned Index) {
  auto *Phi = dyn_cast<PHINode>(I);
  if (!Phi || !isIn(F, Phi) || Index >= Phi->getNumIncomingValues())
    return nullptr;
  Value *Former = Phi->getIncomingValue(Index);
  Phi->setIncomingValue(Index, PoisonValue::get(Phi->getType()));
  return Former;
}
}

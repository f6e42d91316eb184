// Reads a value as one of Pebble's operations, a constant, or something else.
#pragma once

#include "address.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <array>

namespace pebble {

using namespace llvm;

#include "operations.h"

enum class Source : uint8_t { Itself, Part, Lane, PoisonLane };

// As pebble_analysis::Seen.
struct Seen {
  const Value *V;
  uint64_t LowWord;
  uint32_t Sort;
  Class Kind;
  uint8_t Special;
  Source From;
  bool IsVector;
};

// As pebble_llvm::Reading.
struct Reading {
  bool HasFloats, HasStructure, IsLaneInFocus;
  uint8_t PointerBits;
  uint32_t Index;
};

constexpr Class operator+(Class First, unsigned Offset) { return Class(unsigned(First) + Offset); }

inline Class classOf(CmpInst::Predicate Predicate) {
  return CmpInst::isFPPredicate(Predicate) ? Class::FFalse + Predicate
                                           : Class::Eq + (Predicate - CmpInst::ICMP_EQ);
}

static_assert(Class::Eq + (CmpInst::ICMP_UGT - CmpInst::ICMP_EQ) == Class::Ugt &&
              Class::Eq + (CmpInst::ICMP_SLE - CmpInst::ICMP_EQ) == Class::Sle &&
              Class::FFalse + CmpInst::FCMP_UNE == Class::FUne);
static_assert(Type::HalfTyID == 0 && Type::BFloatTyID == 1 && Type::FloatTyID == 2 &&
              Type::DoubleTyID == 3);
static_assert(FastMathFlags::AllowReassoc == 1 &&
              FastMathFlags::ApproxFunc * flag::Reassoc == flag::Approximate);

// An instruction keeps its flags in the lowest of its optional bits, so a product moves them to
// ours.
struct ByOpcode {
  Class Kind;
  uint8_t Mask, FirstFlag;
};

static_assert(int(OverflowingBinaryOperator::NoUnsignedWrap) == 1 &&
              int(TruncInst::NoUnsignedWrap) == 1 &&
              int(OverflowingBinaryOperator::NoSignedWrap) == 2 &&
              int(TruncInst::NoSignedWrap) == 2 && flag::Nsw == 2 * flag::Nuw &&
              PossiblyExactOperator::IsExact == 1 && PossiblyDisjointInst::IsDisjoint == 1 &&
              PossiblyNonNegInst::NonNeg == 1);

// A table, since a jump on the opcode is mispredicted about every other time.
inline constexpr auto Opcodes = [] {
  using I = Instruction;
  std::array<ByOpcode, I::OtherOpsEnd> Table{};
  // Not by a default in the struct, which GCC 12 loses for some elements.
  for (ByOpcode &Entry : Table)
    Entry.Kind = Class::Other;
#define ENTER(Name) Table[I::Name].Kind = Class::Name;
  PEBBLE_INSTRUCTIONS(ENTER)
#undef ENTER
  for (unsigned Opcode :
       {unsigned(I::Add), unsigned(I::Sub), unsigned(I::Mul), unsigned(I::Shl), unsigned(I::Trunc)})
    Table[Opcode] = {Table[Opcode].Kind, 3, flag::Nuw};
  for (unsigned Opcode : {I::UDiv, I::SDiv, I::LShr, I::AShr})
    Table[Opcode] = {Table[Opcode].Kind, 1, flag::Exact};
  Table[I::Or] = {Class::Or, 1, flag::Disjoint};
  Table[I::FPToUI] = Table[I::FPToSI] = {Class::Other, 0, 0};
  Table[I::UIToFP] = {Class::UIToFP, 1, flag::NNeg};
  Table[I::ZExt] = {Class::ZExt, 1, flag::NNeg};
  return Table;
}();

// An operand bundle may change what a call means, so such a call is not an operation.
inline Intrinsic::ID plainIntrinsic(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  const Function *Callee = Call && Call->getParent() ? Call->getCalledFunction() : nullptr;
  return Callee && !Call->hasOperandBundles() ? Callee->getIntrinsicID() : Intrinsic::not_intrinsic;
}

// The class of the first field of a call of a `with.overflow` intrinsic.
inline Class overflowClass(const Value *V) {
  switch (plainIntrinsic(V)) {
#define CASE(Name, Id)                                                                             \
  case Intrinsic::Id:                                                                              \
    return Class::Name;
    PEBBLE_OVERFLOW_INTRINSICS(CASE)
#undef CASE
  default:
    return Class::Other;
  }
}

// The flag that the second argument of some intrinsics stands for.
inline uint32_t argumentFlag(Class Kind) {
  return Kind == Class::Abs                           ? flag::MinPoison
         : Kind == Class::Ctlz || Kind == Class::Cttz ? flag::ZeroPoison
                                                      : 0;
}

struct Operation {
  Class Kind;
  uint32_t Flags;
};

inline Class intrinsicClass(const Value *V) {
  switch (plainIntrinsic(V)) {
#define CASE(Name, Id)                                                                             \
  case Intrinsic::Id:                                                                              \
    return Class::Name;
    PEBBLE_INTRINSICS(CASE)
#undef CASE
  default:
    return Class::Other;
  }
}

// As pebble_ir::Sort.
inline uint32_t sortOf(const Type *Ty, Reading How) {
  const Type *Lane = Ty->getScalarType();
  if (const auto *Integer = dyn_cast<IntegerType>(Lane))
    return Integer->getBitWidth();
  if (How.HasFloats && (Lane->getTypeID() <= Type::DoubleTyID || Lane->isFP128Ty()))
    return FloatSorts[Lane->isFP128Ty() ? 4 : Lane->getTypeID()];
  if (How.PointerBits && Ty->isPointerTy() && !Ty->getPointerAddressSpace())
    return PointerTag | How.PointerBits;
  return 0;
}

inline uint32_t fastMathFlags(const Instruction *I) {
  return isa<FPMathOperator>(I) ? I->getRawSubclassOptionalData() * flag::Reassoc : 0;
}

// One that takes or gives floating-point numbers, if it is of this kind by its opcode.
inline Operation onFloats(const Instruction *I, Class Kind, Reading How) {
  // `!fpmath` allows other results.
  if (Kind == Class::Other || !sortOf(I->getOperand(0)->getType(), How) ||
      I->getMetadata(LLVMContext::MD_fpmath))
    return {Class::Other, 0};
  return {Kind, Kind == Class::UIToFP ? I->hasNonNeg() * flag::NNeg : fastMathFlags(I)};
}

// Between integers and floating-point numbers, lane by lane.
inline Class bitcastClass(const Instruction *I) {
  const Type *From = I->getOperand(0)->getType(), *To = I->getType();
  if (From->isVectorTy() != To->isVectorTy() ||
      From->getScalarSizeInBits() != To->getScalarSizeInBits() ||
      From->isIntOrIntVectorTy() == To->isIntOrIntVectorTy())
    return Class::Other;
  return To->isIntOrIntVectorTy() ? Class::FloatToBits : Class::BitsToFloat;
}

inline Operation givingInteger(const Instruction *I, Reading How) {
  switch (I->getOpcode()) {
  case Instruction::ICmp: {
    const auto *Compare = cast<ICmpInst>(I);
    uint32_t Compared = sortOf(I->getOperand(0)->getType(), How);
    if (!Compared)
      return {Class::Other, 0};
    Class First = Compared < PointerTag ? Class::Eq : Class::PEq;
    return {First + (Compare->getPredicate() - CmpInst::ICMP_EQ),
            Compare->hasSameSign() * flag::SameSign};
  }
  case Instruction::PtrToInt:
    return {sortOf(I->getOperand(0)->getType(), How) ? Class::PtrToInt : Class::Other, 0};
  case Instruction::ExtractValue: {
    const auto *Field = cast<ExtractValueInst>(I);
    Class First = overflowClass(Field->getAggregateOperand());
    return {First == Class::Other ? First : First + Field->getIndices()[0], 0};
  }
  case Instruction::Call: {
    Class Kind = intrinsicClass(I);
    if (Kind >= Class::FNeg)
      return onFloats(I, Kind, How);
    uint32_t Flag = argumentFlag(Kind);
    return {Kind, Flag && cast<ConstantInt>(I->getOperand(1))->isOne() ? Flag : 0};
  }
  case Instruction::FCmp:
    return onFloats(I, classOf(cast<FCmpInst>(I)->getPredicate()), How);
  case Instruction::FPToUI:
    return onFloats(I, Class::FPToUI, How);
  case Instruction::FPToSI:
    return onFloats(I, Class::FPToSI, How);
  case Instruction::BitCast:
    return onFloats(I, bitcastClass(I), How);
  default:
    return {Class::Other, 0};
  }
}

inline Operation givingFloat(const Instruction *I, Reading How) {
  switch (I->getOpcode()) {
  case Instruction::Select:
    return onFloats(I, Class::FSelect, How);
  case Instruction::BitCast:
    return onFloats(I, bitcastClass(I), How);
  case Instruction::Call:
    return onFloats(I, intrinsicClass(I), How);
  case Instruction::Freeze:
    return {Class::Other, 0};
  default:
    return onFloats(I, Opcodes[I->getOpcode()].Kind, How);
  }
}

inline Operation givingPointer(const Instruction *I, Reading How) {
  if (const auto *Address = dyn_cast<GetElementPtrInst>(I)) {
    std::optional<Offset> Found = offsetOf(Address, How.PointerBits);
    if (!Found)
      return {Class::Other, 0};
    bool IsPlain = !Found->Index ||
                   (Found->Bytes == 1 && Found->Index->getType()->isIntegerTy(How.PointerBits));
    auto Wrap = GEPNoWrapFlags::fromRaw(I->getRawSubclassOptionalData());
    return {IsPlain ? Class::PtrAdd : Class::Gep,
            Wrap.isInBounds() * flag::InBounds | Wrap.hasNoUnsignedSignedWrap() * flag::Nusw |
                Wrap.hasNoUnsignedWrap() * flag::Nuw};
  }
  return {isa<SelectInst>(I)     ? Class::PSelect
          : isa<IntToPtrInst>(I) ? Class::IntToPtr
                                 : Class::Other,
          0};
}

// Of an `extractelement` or an `insertelement`, if it is a constant that the vector has.
inline std::optional<uint32_t> laneIndex(const Instruction *I) {
  const auto *Ty = dyn_cast<FixedVectorType>(I->getOperand(0)->getType());
  const auto *Index = dyn_cast<ConstantInt>(I->getOperand(I->getNumOperands() - 1));
  if (!Ty || !Index || Index->getValue().uge(Ty->getNumElements()))
    return std::nullopt;
  return Index->getZExtValue();
}

// One that gives any type, or none.
inline Class structureClass(const Instruction *I) {
  auto If = [](bool Fits, Class Kind) { return Fits ? Kind : Class::Other; };
  switch (I->getOpcode()) {
  case Instruction::PHI:
    return If(I->getNumOperands() && !I->getRawSubclassOptionalData(), Class::Phi);
  case Instruction::ExtractValue:
    return If(cast<ExtractValueInst>(I)->getNumIndices() == 1 &&
                  overflowClass(I->getOperand(0)) == Class::Other,
              Class::ExtractValue);
  case Instruction::InsertValue:
    return If(cast<InsertValueInst>(I)->getNumIndices() == 1, Class::InsertValue);
  case Instruction::ExtractElement:
    return If(laneIndex(I).has_value(), Class::ExtractElement);
  case Instruction::InsertElement:
    return If(laneIndex(I).has_value(), Class::InsertElement);
  case Instruction::Br:
    return If(cast<BranchInst>(I)->isConditional(), Class::Br);
  case Instruction::Switch:
    return If(cast<SwitchInst>(I)->getNumCases(), Class::Switch);
  case Instruction::Call:
    return plainIntrinsic(I) == Intrinsic::assume
               ? Class::Assume
               : If(plainIntrinsic(I) == Intrinsic::expect, Class::Expect);
  default:
    return Class::Other;
  }
}

// The lane of a splat without poison lanes, or any other value itself.
inline const Value *lane(const Value *V) {
  const auto *Vector = V->getType()->isVectorTy() ? dyn_cast<Constant>(V) : nullptr;
  const Value *Splat = Vector ? Vector->getSplatValue() : nullptr;
  return Splat ? Splat : V;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE void see(const Value *V, Reading How, Seen &Result) {
  uint32_t Sort = sortOf(V->getType(), How);
  Operation Found{Class::Other, 0};
  uint64_t LowWord = 0, Special = 0;
  if (const auto *I = dyn_cast<Instruction>(V)) {
    // An erased instruction has lost its operands.
    if (Sort >= PointerTag && I->getParent()) {
      Found = givingPointer(I, How);
    } else if (Sort > IntegerType::MAX_INT_BITS && I->getParent()) {
      Found = givingFloat(I, How);
    } else if (Sort && I->getParent()) {
      const ByOpcode &Entry = Opcodes[I->getOpcode()];
      Found = {Entry.Kind, (I->getRawSubclassOptionalData() & Entry.Mask) * Entry.FirstFlag};
      if (Entry.Kind == Class::Other)
        Found = givingInteger(I, How);
    }
    if (Found.Kind == Class::Other && How.HasStructure && I->getParent())
      Found = {structureClass(I), 0};
    LowWord = Found.Flags;
  } else if (isa<Constant>(V)) {
    const Value *Lane = lane(V);
    Found.Kind = Class::Number;
    if (const auto *Number = dyn_cast<ConstantInt>(Lane)) {
      LowWord = *Number->getValue().getRawData();
      // As pebble_analysis::special.
      Special = Number->isOne() | Number->isMinusOne() << 1 | Number->isZero() << 2;
    } else if (const auto *Real = dyn_cast<ConstantFP>(Lane); Real && Sort) {
      LowWord = *Real->getValue().bitcastToAPInt().getRawData();
    } else if (isa<ConstantPointerNull>(V) && Sort) {
      Special = 1 << 2;
    } else {
      Found.Kind = isa<PoisonValue>(V) ? Class::Poison : Class::OtherConstant;
    }
  }
  Result.V = V;
  Result.LowWord = LowWord;
  // In one store, since the reader would wait for narrower ones.
  uint64_t Rest = Sort | uint64_t(Found.Kind) << 32 | Special << 40 |
                  uint64_t(V->getType()->isVectorTy()) << 56;
  static_assert(sys::IsLittleEndianHost && offsetof(Seen, IsVector) == offsetof(Seen, Sort) + 7);
  std::memcpy(reinterpret_cast<char *>(&Result) + offsetof(Seen, Sort), &Rest, sizeof Rest);
}

} // namespace pebble

// Reads a value as one of Pebble's integer operations, a constant, or something else.
#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <array>

namespace pebble {

using namespace llvm;

#include "operations.h"

// As pebble_analysis::Seen.
struct Seen {
  const Value *V;
  uint64_t LowWord;
  uint32_t Width;
  Class Kind;
  uint8_t Flags;
  bool IsVector;
};

constexpr Class operator+(Class First, unsigned Offset) { return Class(unsigned(First) + Offset); }

inline Class classOf(CmpInst::Predicate Predicate) {
  return Class::Eq + (Predicate - CmpInst::ICMP_EQ);
}

static_assert(Class::Eq + (CmpInst::ICMP_UGT - CmpInst::ICMP_EQ) == Class::Ugt &&
              Class::Eq + (CmpInst::ICMP_SLE - CmpInst::ICMP_EQ) == Class::Sle);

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
inline uint8_t argumentFlag(Class Kind) {
  return Kind == Class::Abs                           ? flag::MinPoison
         : Kind == Class::Ctlz || Kind == Class::Cttz ? flag::ZeroPoison
                                                      : 0;
}

struct Operation {
  Class Kind;
  uint8_t Flags;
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

inline Operation byOperands(const Instruction *I) {
  if (const auto *Compare = dyn_cast<ICmpInst>(I)) {
    if (!Compare->getOperand(0)->getType()->isIntOrIntVectorTy())
      return {Class::Other, 0};
    return {classOf(Compare->getPredicate()), uint8_t(Compare->hasSameSign() * flag::SameSign)};
  }
  if (const auto *Field = dyn_cast<ExtractValueInst>(I)) {
    Class First = overflowClass(Field->getAggregateOperand());
    return {First == Class::Other ? First : First + Field->getIndices()[0], 0};
  }
  Class Kind = intrinsicClass(I);
  uint8_t Flag = argumentFlag(Kind);
  return {Kind, uint8_t(Flag && cast<ConstantInt>(I->getOperand(1))->isOne() ? Flag : 0)};
}

// The lane of a splat without poison lanes, or any other value itself.
inline const Value *lane(const Value *V) {
  const auto *Vector = V->getType()->isVectorTy() ? dyn_cast<Constant>(V) : nullptr;
  const Value *Splat = Vector ? Vector->getSplatValue() : nullptr;
  return Splat ? Splat : V;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE void see(const Value *V, Seen &Result) {
  const auto *Integer = dyn_cast<IntegerType>(V->getType()->getScalarType());
  Operation Found{Class::Other, 0};
  uint64_t LowWord = 0;
  if (const auto *I = dyn_cast<Instruction>(V)) {
    // An erased instruction has lost its operands.
    if (Integer && I->getParent()) {
      const ByOpcode &Entry = Opcodes[I->getOpcode()];
      Found = {Entry.Kind,
               uint8_t((I->getRawSubclassOptionalData() & Entry.Mask) * Entry.FirstFlag)};
      if (Entry.Kind == Class::Other)
        Found = byOperands(I);
    }
  } else if (isa<Constant>(V)) {
    const auto *Number = dyn_cast<ConstantInt>(lane(V));
    Found.Kind = Number ? Class::Integer : Class::OtherConstant;
    if (Number) {
      LowWord = *Number->getValue().getRawData();
      // As pebble_analysis::special.
      Found.Flags = Number->isOne() | Number->isMinusOne() << 1 | Number->isZero() << 2;
    }
  }
  Result.V = V;
  Result.LowWord = LowWord;
  // In one store, since the reader would wait for narrower ones.
  uint64_t Rest = (Integer ? Integer->getBitWidth() : 0) | uint64_t(Found.Kind) << 32 |
                  uint64_t(Found.Flags) << 48 | uint64_t(V->getType()->isVectorTy()) << 56;
  static_assert(sys::IsLittleEndianHost && offsetof(Seen, IsVector) == offsetof(Seen, Width) + 7);
  std::memcpy(reinterpret_cast<char *>(&Result) + offsetof(Seen, Width), &Rest, sizeof Rest);
}

} // namespace pebble

// What branches, assumptions and accesses tell of a value.

#include "seen.h"

#include <llvm/IR/PatternMatch.h>

using namespace pebble;
using namespace PatternMatch;

namespace {

// A value may have any number of them.
constexpr unsigned MaxUsers = 24;
constexpr unsigned MaxNearby = 32;

// As in pebble_llvm::context. It is true once `After` has run, or from the start of a block.
struct Condition {
  const Value *After;
  const Value *Other;
  Class Comparison;
};

struct Search {
  Condition *Next, *End;
  unsigned UsersLeft = MaxUsers;

  void add(const Value *After, CmpInst::Predicate Predicate, const Value *Other) {
    if (Next != End)
      *Next++ = {After, Other, classOf(Predicate)};
  }

  // `Bit` being true shows `Predicate` if `IfTrue`, and its being false shows the inverse if
  // `IfFalse`.
  void follow(const Value *Bit, bool IfTrue, bool IfFalse, CmpInst::Predicate Predicate,
              const Value *Other) {
    for (const User *U : Bit->users()) {
      if (!UsersLeft)
        return;
      --UsersLeft;
      if (const auto *Branch = dyn_cast<BranchInst>(U)) {
        if (IfTrue && Branch->getSuccessor(0)->getSinglePredecessor())
          add(Branch->getSuccessor(0), Predicate, Other);
        if (IfFalse && Branch->getSuccessor(1)->getSinglePredecessor())
          add(Branch->getSuccessor(1), CmpInst::getInversePredicate(Predicate), Other);
      } else if (const auto *Assume = dyn_cast<AssumeInst>(U)) {
        if (IfTrue && Assume->getArgOperand(0) == Bit)
          add(Assume, Predicate, Other);
      } else if (!U->getType()->isIntegerTy(1)) {
        continue;
      } else if (IfTrue && match(U, m_c_LogicalAnd(m_Specific(Bit), m_Value()))) {
        follow(U, true, false, Predicate, Other);
      } else if (IfFalse && match(U, m_c_LogicalOr(m_Specific(Bit), m_Value()))) {
        follow(U, false, true, Predicate, Other);
      }
    }
  }
};

} // namespace

extern "C" {

// No object may lie at null.
unsigned pebble_conditions(const Value *V, Condition *Result, unsigned Most) {
  if (isa<Constant>(V) || V->getType()->isVectorTy())
    return 0;
  Search Found{Result, Result + Most};
  if (V->getType()->isIntegerTy(1))
    Found.follow(V, true, true, CmpInst::ICMP_EQ, ConstantInt::getTrue(V->getContext()));
  for (const Use &Own : V->uses()) {
    if (!Found.UsersLeft)
      break;
    --Found.UsersLeft;
    const auto *I = cast<Instruction>(Own.getUser());
    if (const auto *Compare = dyn_cast<ICmpInst>(I)) {
      bool IsLeft = Own.getOperandNo() == 0;
      Found.follow(Compare, true, true,
                   IsLeft ? Compare->getPredicate() : Compare->getSwappedPredicate(),
                   Compare->getOperand(IsLeft));
    } else if (getLoadStorePointerOperand(I) == V && !I->isVolatile()) {
      Found.add(I, CmpInst::ICMP_NE, Constant::getNullValue(V->getType()));
    }
  }
  return Found.Next - Result;
}

bool pebble_is_promised_nonnull(const Value *V) {
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return Parameter->getType()->isPointerTy() && Parameter->hasNonNullAttr();
  if (const auto *Global = dyn_cast<GlobalObject>(V))
    return !Global->hasExternalWeakLinkage() && !Global->isAbsoluteSymbolRef() &&
           !isa<GlobalIFunc>(Global);
  if (const auto *Call = dyn_cast<CallBase>(V))
    return Call->getParent() && Call->getType()->isPointerTy() && Call->isReturnNonNull();
  return isa<AllocaInst>(V) ||
         (isa<LoadInst>(V) && cast<LoadInst>(V)->hasMetadata(LLVMContext::MD_nonnull));
}

// Both are in one block, which LLVM numbers anew after each insertion.
bool pebble_comes_before(const Instruction *A, const Instruction *B) {
  const Instruction *Up = B, *Down = B;
  for (unsigned Step = 0; Step < MaxNearby && !B->getParent()->isInstrOrderValid(); ++Step) {
    Up = Up->getPrevNode();
    if (!Up || Up == A || Down == A)
      return Up == A;
    Down = Down ? Down->getNextNode() : nullptr;
  }
  return A->comesBefore(B);
}
}

// What every edit checks first.
#pragma once

#include "seen.h"

namespace pebble {

inline bool isIn(const Function *F, const Value *V) {
  if (const auto *I = dyn_cast<Instruction>(V))
    return I->getParent() && I->getParent()->getParent() == F;
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return Parameter->getParent() == F;
  return isa<Constant>(V) && &V->getContext() == &F->getContext();
}

inline bool mayBuild(const Function *F, const Instruction *Before, ArrayRef<Value *> Operands,
                     const Type *Ty) {
  return isIn(F, Before) && &Ty->getContext() == &F->getContext() &&
         all_of(Operands, [&](const Value *Operand) { return isIn(F, Operand); });
}

} // namespace pebble

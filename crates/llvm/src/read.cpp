// What LLVM's C API cannot read.

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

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
}

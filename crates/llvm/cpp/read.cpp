// What LLVM's C API cannot read.

#include "seen.h"

#include <llvm-c/Core.h>
#include <llvm/IR/Module.h>

using namespace pebble;

namespace {

constexpr auto PublicOpcodes = [] {
  std::array<uint8_t, Instruction::OtherOpsEnd> Table{};
#define HANDLE_INST(Number, Name, Class) Table[Number] = LLVM##Name;
#include <llvm/IR/Instruction.def>
  return Table;
}();

// `Wanted` has a bit for each of the C API's opcodes.
const Instruction *firstAmong(const BasicBlock *Block, BasicBlock::const_iterator From,
                              const uint64_t Wanted[2]) {
  for (; From != Block->end(); ++From) {
    // The list is a chain of cache misses, but its nodes were mostly allocated one after the other.
    for (int Ahead : {1024, 1088, 1152})
      __builtin_prefetch(reinterpret_cast<const char *>(&*From) + Ahead);
    if (unsigned Opcode = PublicOpcodes[From->getOpcode()]; Wanted[Opcode / 64] >> Opcode % 64 & 1)
      return &*From;
  }
  return nullptr;
}

} // namespace

extern "C" {

void pebble_see(const Value *V, Reading How, Seen *Result) { see(V, How, *Result); }

uint32_t pebble_fast_math_flags(const Instruction *I) { return fastMathFlags(I); }

Class pebble_overflow_class(const Value *V) { return overflowClass(V); }

Class pebble_predicate(const ICmpInst *I) { return classOf(I->getPredicate()); }

const uint64_t *pebble_integer_words(const Value *V, unsigned *Width) {
  const auto *Integer = dyn_cast<ConstantInt>(lane(V));
  if (!Integer)
    return nullptr;
  *Width = Integer->getBitWidth();
  return Integer->getValue().getRawData();
}

const ConstantFP *pebble_float(const Value *V) { return dyn_cast<ConstantFP>(lane(V)); }

bool pebble_float_is(const ConstantFP *C, double Number) { return C->isExactlyValue(Number); }

bool pebble_has_ieee_denormals(const Function *F, const Type *Ty) {
  return Ty->isFPOrFPVectorTy() &&
         F->getDenormalMode(Ty->getScalarType()->getFltSemantics()) == DenormalMode::getIEEE();
}

Reading pebble_widest_reading(const Function *F) {
  // Rules are proved where subnormal numbers are kept, and may turn integer operations into others.
  bool HasFloats = !F->hasFnAttribute(Attribute::StrictFP) &&
                   !F->hasFnAttribute(Attribute::NoImplicitFloat) &&
                   F->getDenormalMode(APFloat::IEEEsingle()) == DenormalMode::getIEEE() &&
                   F->getDenormalModeRaw() == DenormalMode::getIEEE();
  // And where a pointer is nothing but an address, and no object lies at null.
  const DataLayout &Layout = F->getDataLayout();
  unsigned Bits = Layout.getPointerSizeInBits();
  bool HasPointers = Bits >= 16 && Bits <= 64 && Layout.getIndexSizeInBits(0) == Bits &&
                     !Layout.isNonIntegralAddressSpace(0) && !F->nullPointerIsDefined();
  return {HasFloats, true, false, uint8_t(HasPointers ? Bits : 0), 0};
}

bool pebble_has_one_user(const Value *V) { return !isa<Constant>(V) && V->hasOneUser(); }

bool pebble_is_in_place(const Value *V) {
  return !isa<Instruction>(V) || cast<Instruction>(V)->getParent();
}

bool pebble_is_bare_call(const Instruction *I) {
  return isa<CallInst>(I) && !I->hasMetadataOtherThanDebugLoc() &&
         cast<CallInst>(I)->getAttributes().getNumAttrSets() <= 1;
}

bool pebble_has_one_use(const Value *V) { return !isa<Constant>(V) && V->hasOneUse(); }

const BasicBlock *pebble_block_of(const Instruction *I) { return I->getParent(); }

const Instruction *pebble_first_among(const BasicBlock *Block, const uint64_t Wanted[2]) {
  return firstAmong(Block, Block->begin(), Wanted);
}

const Instruction *pebble_next_among(const Instruction *I, const uint64_t Wanted[2]) {
  return I->getParent() ? firstAmong(I->getParent(), std::next(I->getIterator()), Wanted) : nullptr;
}

unsigned pebble_successor_count(const BasicBlock *Block) {
  const Instruction *Exit = Block->getTerminator();
  const auto *Branch = dyn_cast_or_null<BranchInst>(Exit);
  return Branch ? Branch->getNumSuccessors() : Exit ? Exit->getNumSuccessors() : 0;
}

const BasicBlock *pebble_successor(const BasicBlock *Block, unsigned Index) {
  const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
  return Branch ? Branch->getSuccessor(Index) : Block->getTerminator()->getSuccessor(Index);
}

unsigned pebble_block_number(const BasicBlock *Block) { return Block->getNumber(); }

unsigned pebble_block_number_limit(const Function *F) { return F->getMaxBlockNumber(); }
}

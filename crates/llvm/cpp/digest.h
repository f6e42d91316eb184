// Tells whether a pass has changed a function. What the pass reports is not trusted.
#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalAlias.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/xxhash.h>

namespace pebble {

using namespace llvm;

// Within one context, types, constants, attributes and metadata are equal if their addresses are.
class Digest {
  SmallVector<uint64_t, 0> Words, Outside;

  struct Opened : Value {
    static unsigned data(const Value &V) { return (V.*&Opened::getSubclassDataFromValue)(); }
  };

  void add(const void *Address) { Words.push_back(uintptr_t(Address)); }

  void refer(const Value *V) {
    if (const auto *F = dyn_cast<Function>(V)) {
      Outside.append({uintptr_t(F->getAttributes().getRawPointer()), F->getCallingConv()});
    } else if (const auto *G = dyn_cast<GlobalVariable>(V)) {
      // The content of a constant counts as part of the code.
      if (G->isConstant() && G->hasInitializer())
        add(G->getInitializer());
      Outside.append(
          {G->getAlign().valueOrOne().value(), G->getLinkage(), uint64_t(G->getUnnamedAddr())});
    } else if (const auto *Alias = dyn_cast<GlobalAlias>(V)) {
      add(Alias->getAliasee());
    } else if (isa<ConstantExpr>(V)) {
      for (const Value *Operand : cast<User>(V)->operands())
        refer(Operand);
    }
  }

  // A pass that knows all callers may add these, and then it is for each caller to meet them.
  void addDemands(const Function &Callee) {
    Words.push_back(Callee.getCallingConv());
    for (const Argument &Parameter : Callee.args())
      for (auto Kind : {Attribute::Range, Attribute::NonNull, Attribute::NoUndef})
        add(Parameter.getAttribute(Kind).getRawPointer());
  }

  void add(const Instruction &I) {
    // Predicates, alignments, orderings and the like are in the subclass data.
    Words.push_back(I.getOpcode() | I.getRawSubclassOptionalData() << 8 | Opened::data(I) << 16);
    add(I.getType());
    add(static_cast<const void *>(&I));
    for (const Value *Operand : I.operands()) {
      add(Operand);
      refer(Operand);
    }
    if (const auto *Call = dyn_cast<CallBase>(&I)) {
      add(Call->getAttributes().getRawPointer());
      add(Call->getFunctionType());
      for (const auto &Bundle : Call->bundle_op_infos())
        Words.append({uintptr_t(Bundle.Tag), Bundle.End});
      if (const Function *Callee = Call->getCalledFunction(); Callee && Callee->hasLocalLinkage())
        addDemands(*Callee);
    } else if (const auto *Address = dyn_cast<GetElementPtrInst>(&I)) {
      add(Address->getSourceElementType());
    } else if (const auto *Phi = dyn_cast<PHINode>(&I)) {
      for (const BasicBlock *From : Phi->blocks())
        add(From);
    } else if (const auto *Switch = dyn_cast<SwitchInst>(&I)) {
      for (const auto &Case : Switch->cases())
        add(Case.getCaseValue());
    } else if (const auto *Stack = dyn_cast<AllocaInst>(&I)) {
      add(Stack->getAllocatedType());
    } else if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
      add(Shuffle->getShuffleMaskForBitcode());
    } else if (const auto *Extract = dyn_cast<ExtractValueInst>(&I)) {
      append_range(Words, Extract->indices());
    } else if (const auto *Insert = dyn_cast<InsertValueInst>(&I)) {
      append_range(Words, Insert->indices());
    } else if (auto Scope = getAtomicSyncScopeID(&I)) {
      Words.push_back(*Scope);
    }
    SmallVector<std::pair<unsigned, MDNode *>> Attached;
    I.getAllMetadataOtherThanDebugLoc(Attached);
    for (auto [Kind, Node] : Attached)
      Words.append({Kind, uintptr_t(Node)});
  }

  static uint64_t hash(ArrayRef<uint64_t> All) {
    return xxh3_64bits({reinterpret_cast<const uint8_t *>(All.data()), All.size() * 8});
  }

public:
  // Of its code, and of what is declared of the globals that it names.
  std::pair<uint64_t, uint64_t> of(const Function &F) {
    Words.assign({F.getCallingConv()});
    Outside.clear();
    add(F.getAttributes().getRawPointer());
    add(F.getFunctionType());
    // The personality, the prefix and the prologue.
    for (const Value *Operand : F.operands())
      add(Operand);
    Words.push_back(F.hasGC() ? xxh3_64bits(F.getGC()) : 0);
    for (const BasicBlock &Block : F) {
      add(&Block);
      for (const Instruction &I : Block)
        add(I);
    }
    return {hash(Words), hash(Outside)};
  }
};

} // namespace pebble

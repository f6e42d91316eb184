// Describes IR as text that is equal across modules exactly when the meaning is. The caller frees
// each string.

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/xxhash.h>

#include <map>

using namespace llvm;

namespace {

char *released(const std::string &Text) { return Text.empty() ? nullptr : strdup(Text.c_str()); }

std::string digest(StringRef Text) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Text));
  return utohexstr(Hash.high64) + '.' + utohexstr(Hash.low64);
}

// Structures are spelled out: two modules may give one name to different ones. A long text gives
// way to its digest, since a type's text can double with each line that defines it.
thread_local std::map<const Type *, std::string> TypeTexts;

void printType(raw_ostream &Out, const Type *Ty) {
  if (!Ty->isAggregateType() || (Ty->isStructTy() && cast<StructType>(Ty)->isOpaque()))
    return void(Out << *Ty);
  if (!TypeTexts.count(Ty)) {
    std::string Text;
    raw_string_ostream OS(Text);
    if (const auto *Struct = dyn_cast<StructType>(Ty)) {
      OS << (Struct->isPacked() ? "<{ " : "{ ");
      interleaveComma(Struct->elements(), OS, [&](const Type *Field) { printType(OS, Field); });
      OS << (Struct->isPacked() ? " }>" : " }");
    } else {
      OS << '[' << Ty->getArrayNumElements() << " x ";
      printType(OS, Ty->getArrayElementType());
      OS << ']';
    }
    TypeTexts[Ty] = Text.size() > 120 ? "%" + digest(Text) : Text;
  }
  Out << TypeTexts[Ty];
}

// A label's name or number changes when other code does; its place among those with an address does
// not.
void printLabel(raw_ostream &OS, const BasicBlock *Block) {
  auto Before = make_range(Block->getParent()->begin(), Block->getIterator());
  OS << '#' << count_if(Before, [](const BasicBlock &Other) { return Other.hasAddressTaken(); });
}

// Much as LLVM writes it, but with types and labels as above.
void printConstant(raw_ostream &OS, const Value *V, ModuleSlotTracker *Slots = nullptr) {
  printType(OS, V->getType());
  OS << ' ';
  const auto *Parts = dyn_cast<Constant>(V);
  if (const auto *Address = dyn_cast<BlockAddress>(V)) {
    printConstant(OS << "blockaddress(", Address->getFunction(), Slots);
    printLabel(OS << ", ", Address->getBasicBlock());
    OS << ')';
  } else if (Parts && Parts->getNumOperands() && !isa<GlobalValue>(V)) {
    if (const auto *Expression = dyn_cast<ConstantExpr>(V))
      OS << Expression->getOpcodeName() << ' ';
    else if (!isa<ConstantAggregate>(V))
      OS << "kind " << V->getValueID() << ' ';
    if (unsigned Flags = V->getRawSubclassOptionalData())
      OS << "flags " << Flags << ' ';
    if (const auto *Address = dyn_cast<GEPOperator>(V)) {
      printType(OS, Address->getSourceElementType());
      if (std::optional<ConstantRange> Range = Address->getInRange())
        OS << " inrange " << *Range;
    } else if (auto *Shuffle = dyn_cast<ConstantExpr>(V);
               Shuffle && Shuffle->getOpcode() == Instruction::ShuffleVector) {
      interleaveComma(Shuffle->getShuffleMask(), OS);
    }
    interleaveComma(Parts->operands(), OS << '(',
                    [&](const Value *Part) { printConstant(OS, Part, Slots); });
    OS << ')';
  } else if (Slots) {
    V->printAsOperand(OS, /*PrintType=*/false, *Slots);
  } else {
    V->printAsOperand(OS, /*PrintType=*/false);
  }
}

// The metadata of one module. Nodes are numbered differently in each module, so a nested node is
// written as a digest of its content, and a distinct one also by its order of appearance.
struct Describer {
  std::map<const MDNode *, std::string> Digests;
  unsigned DistinctNodes = 0;
  ModuleSlotTracker Slots;

  explicit Describer(const Module *M) : Slots(M, /*ShouldInitializeAllMetadata=*/false) {}

  std::string content(const MDNode *Node) {
    std::string Text = "!{";
    ListSeparator Comma;
    for (const Metadata *Operand : Node->operands())
      if (!isa_and_nonnull<DILocation>(Operand))
        Text += StringRef(Comma).str() + text(Operand);
    return Text + "}";
  }

  std::string text(const Metadata *Operand) {
    std::string Text;
    raw_string_ostream OS(Text);
    const auto *Node = dyn_cast_or_null<MDNode>(Operand);
    if (!Node) {
      if (const auto *Value = dyn_cast_or_null<ValueAsMetadata>(Operand))
        printConstant(OS, Value->getValue());
      else if (Operand)
        Operand->printAsOperand(OS);
      return Text;
    }
    // The placeholder ends cycles.
    if (Digests.try_emplace(Node, "!self").second) {
      if (Node->isDistinct())
        OS << '#' << DistinctNodes++;
      OS << '!' << digest(content(Node));
      Digests[Node] = Text;
    }
    return Digests[Node];
  }
};

template <typename Atomic> void printScope(raw_ostream &OS, const Atomic *I) {
  if (I->getSyncScopeID() != SyncScope::System)
    OS << "\nsyncscope " << I->getContext().getSyncScopeName(I->getSyncScopeID()).value_or("");
}

template <typename Access>
void printAccess(raw_ostream &OS, const Access *I, AtomicOrdering Order) {
  OS << (I->isVolatile() ? "\nvolatile\n" : "\n") << toIRString(Order);
  OS << "\nalign " << I->getAlign().value();
  printScope(OS, I);
}

} // namespace

extern "C" {

Describer *pebble_describer_new(const Module *M) {
  TypeTexts.clear();
  return new Describer(M);
}

void pebble_describer_free(Describer *D) {
  TypeTexts.clear();
  delete D;
}

// Distinct nodes are numbered anew in each function.
void pebble_describer_enter(Describer *D, const Function *F) {
  if (std::exchange(D->DistinctNodes, 0))
    D->Digests.clear();
  D->Slots.incorporateFunction(*F);
}

char *pebble_node_text(Describer *D, const MDNode *Node) { return released(D->text(Node)); }

// As LLVM prints it.
char *pebble_quote(Describer *D, const Value *V) {
  std::string Text;
  raw_string_ostream OS(Text);
  isa<Instruction>(V) ? V->print(OS, D->Slots)
                      : V->printAsOperand(OS, /*PrintType=*/false, D->Slots);
  return released(Text);
}

// A constant, inline assembly, or metadata that is passed to a call.
char *pebble_operand_text(Describer *D, const Value *V) {
  if (const auto *Wrapped = dyn_cast<MetadataAsValue>(V))
    return released("metadata " + D->text(Wrapped->getMetadata()));
  std::string Text;
  raw_string_ostream OS(Text);
  printConstant(OS, V, &D->Slots);
  return released(Text);
}

char *pebble_type_text(Describer *, const Type *Ty) {
  std::string Text;
  raw_string_ostream OS(Text);
  printType(OS, Ty);
  return released(Text);
}

char *pebble_attribute_text(Describer *, Attribute A) {
  std::string Text;
  raw_string_ostream OS(Text);
  if (A.isTypeAttribute()) {
    printType(OS << Attribute::getNameFromAttrKind(A.getKindAsEnum()) << '(', A.getValueAsType());
    OS << ')';
  } else {
    OS << A.getAsString();
  }
  return released(Text);
}

// One line for each thing that an instruction holds besides its operands, attributes and metadata.
// The first is the opcode.
char *pebble_instruction_key(Describer *, const Instruction *I) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << (isa<InvokeInst>(I) ? "call" : I->getOpcodeName());
  if (isa<FPMathOperator>(I) && I->getFastMathFlags().any())
    OS << "\nthe flags" << I->getFastMathFlags();
  else if (I->getRawSubclassOptionalData())
    OS << "\nthe flag bits " << I->getRawSubclassOptionalData();
  printType(OS << "\nthe types ", I->getType());
  for (const Value *Operand : I->operands())
    if (!isa<BasicBlock>(Operand))
      printType(OS << ", ", Operand->getType());
  if (const auto *Call = dyn_cast<CallBase>(I)) {
    // Zero if it is that of the callee, which may change along with all its calls.
    const Function *Callee = Call->getCalledFunction();
    OS << "\ncalling convention " << (Call->getCallingConv() ^ (Callee ? Callee->getCallingConv() : 0));
    if (Call->getFunctionType()->isVarArg())
      OS << "\nvariable arguments after " << Call->getFunctionType()->getNumParams();
    OS << (Call->isMustTailCall() ? "\nmusttail" : "");
    for (const auto &Bundle : Call->bundle_op_infos())
      OS << "\nthe bundle " << Bundle.Tag->getKey() << " of " << Bundle.End - Bundle.Begin;
  } else if (const auto *Compare = dyn_cast<CmpInst>(I)) {
    OS << '\n' << Compare->getPredicate();
  } else if (const auto *Load = dyn_cast<LoadInst>(I)) {
    printAccess(OS, Load, Load->getOrdering());
  } else if (const auto *Store = dyn_cast<StoreInst>(I)) {
    printAccess(OS, Store, Store->getOrdering());
  } else if (const auto *Update = dyn_cast<AtomicRMWInst>(I)) {
    OS << '\n' << AtomicRMWInst::getOperationName(Update->getOperation());
    printAccess(OS, Update, Update->getOrdering());
  } else if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(I)) {
    OS << (Exchange->isWeak() ? "\nweak" : "");
    OS << "\non failure " << toIRString(Exchange->getFailureOrdering());
    printAccess(OS, Exchange, Exchange->getSuccessOrdering());
  } else if (const auto *Fence = dyn_cast<FenceInst>(I)) {
    printScope(OS << '\n' << toIRString(Fence->getOrdering()), Fence);
  } else if (const auto *Alloca = dyn_cast<AllocaInst>(I)) {
    OS << "\nalign " << Alloca->getAlign().value()
       << (Alloca->isSwiftError() ? "\nswifterror" : "");
    printType(OS << (Alloca->isUsedWithInAlloca() ? "\ninalloca\n" : "\n"),
              Alloca->getAllocatedType());
  } else if (const auto *Address = dyn_cast<GetElementPtrInst>(I)) {
    printType(OS << '\n', Address->getSourceElementType());
  } else if (const auto *Extract = dyn_cast<ExtractValueInst>(I)) {
    interleaveComma(Extract->indices(), OS << "\nthe indices ");
  } else if (const auto *Insert = dyn_cast<InsertValueInst>(I)) {
    interleaveComma(Insert->indices(), OS << "\nthe indices ");
  } else if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(I)) {
    interleaveComma(Shuffle->getShuffleMask(), OS << "\nthe mask ");
  } else if (const auto *Switch = dyn_cast<SwitchInst>(I)) {
    OS << "\nthe cases";
    for (auto Case : Switch->cases())
      OS << ' ' << Case.getCaseValue()->getValue();
  } else if (const auto *Jump = dyn_cast<IndirectBrInst>(I)) {
    interleaveComma(Jump->successors(), OS << "\nthe labels ", [&](const BasicBlock *To) {
      To->hasAddressTaken() ? printLabel(OS, To) : void(OS << "none");
    });
  } else if (const auto *Pad = dyn_cast<LandingPadInst>(I)) {
    OS << (Pad->isCleanup() ? "\ncleanup" : "");
  }
  return released(Text);
}

// A digest of all about a global but its name, its alignment and a function's code.
char *pebble_global_digest(Describer *D, const GlobalValue *Global) {
  std::string Content;
  raw_string_ostream Parts(Content);
  Parts << Global->getLinkage() << ' ' << Global->getVisibility() << ' '
        << Global->getThreadLocalMode() << ' ' << int(Global->getUnnamedAddr()) << ' '
        << Global->getDLLStorageClass() << ' ' << Global->isDSOLocal() << ' '
        << Global->getAddressSpace() << ' ' << Global->getSection() << ' ' << Global->getPartition()
        << ' ' << Global->isTagged() << ' ';
  if (const Comdat *Group = Global->getComdat())
    Parts << Group->getName() << ' ' << Group->getSelectionKind() << ' ';
  printType(Parts, Global->getValueType());
  // Only the definition that the linker is sure to take can raise the alignment.
  if (!Global->isStrongDefinitionForLinker())
    Parts << " align " << Global->getPointerAlignment(Global->getDataLayout()).value();
  if (const auto *F = dyn_cast<Function>(Global)) {
    Parts << " cc " << (F->isDeclaration() ? F->getCallingConv() : 0) << ' '
          << (F->hasGC() ? F->getGC() : "");
    // A definition's attributes are compared along with its code.
    if (F->isDeclaration() && !F->isIntrinsic())
      for (unsigned Index : F->getAttributes().indexes())
        Parts << " | " << F->getAttributes().getAsString(Index);
  }
  if (const auto *Variable = dyn_cast<GlobalVariable>(Global))
    Parts << ' ' << Variable->isConstant() << Variable->isExternallyInitialized() << ' '
          << Variable->getCodeModelRaw() << ' ' << Variable->getAttributes().getAsString();
  if (const auto *Object = dyn_cast<GlobalObject>(Global)) {
    SmallVector<std::pair<unsigned, MDNode *>> Attached;
    Object->getAllMetadata(Attached);
    for (auto [Kind, Node] : Attached)
      if (Kind != LLVMContext::MD_dbg && Kind != LLVMContext::MD_prof)
        Parts << " !" << D->content(Node);
  }
  // An initializer, an aliasee, a resolver, or a function's personality, prefix and prologue.
  for (const Value *Operand : Global->operands())
    printConstant(Parts << ' ', Operand, &D->Slots);
  return released(digest(Content));
}
}

// Describes IR as text that is equal across modules exactly when the meaning is, and reads the
// layout facts that the C API lacks. The caller frees each string.

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Support/xxhash.h>

#include <map>

using namespace llvm;

namespace {

constexpr uint64_t NoSize = ~uint64_t(0);

char *released(const std::string &Text) { return Text.empty() ? nullptr : strdup(Text.c_str()); }

// Structures are spelled out: two modules may give one name to different ones.
void printType(raw_ostream &OS, const Type *Ty) {
  if (const auto *Struct = dyn_cast<StructType>(Ty); Struct && !Struct->isOpaque()) {
    OS << (Struct->isPacked() ? "<{ " : "{ ");
    interleaveComma(Struct->elements(), OS, [&](const Type *Field) { printType(OS, Field); });
    OS << (Struct->isPacked() ? " }>" : " }");
  } else if (const auto *Array = dyn_cast<ArrayType>(Ty)) {
    OS << '[' << Array->getNumElements() << " x ";
    printType(OS, Array->getElementType());
    OS << ']';
  } else {
    OS << *Ty;
  }
}

// The metadata of one function. Nodes are numbered differently in each module, so a nested node is
// written as a digest of its content, and a distinct one also by its order of appearance.
struct Describer {
  std::map<const MDNode *, std::string> Digests;
  unsigned DistinctNodes = 0;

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
        Value->getValue()->printAsOperand(OS);
      else if (Operand)
        Operand->printAsOperand(OS);
      return Text;
    }
    // The placeholder ends cycles.
    if (Digests.try_emplace(Node, "!self").second) {
      bool IsLoop = Node->getNumOperands() > 1 && Node->getOperand(0) == Node && isa<MDNode>(Node->getOperand(1));
      if (Node->isDistinct() && !IsLoop)
        OS << '#' << DistinctNodes++;
      XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(content(Node)));
      OS << '!' << utohexstr(Hash.high64) << '.' << utohexstr(Hash.low64);
      Digests[Node] = Text;
    }
    return Digests[Node];
  }
};

template <typename Access> void printAtomic(raw_ostream &OS, const Access *I) {
  OS << ' ' << I->isVolatile() << ' ' << I->getAlign().value() << ' '
     << I->getContext().getSyncScopeName(I->getSyncScopeID()).value_or("");
}

} // namespace

extern "C" {

Describer *pebble_describer_new() { return new Describer; }

void pebble_describer_free(Describer *D) { delete D; }

// One line for each attachment other than the debug location: `!name content`.
char *pebble_metadata(Describer *D, const Instruction *I) {
  if (!I->hasMetadataOtherThanDebugLoc())
    return nullptr;
  SmallVector<std::pair<unsigned, MDNode *>> Attached;
  SmallVector<StringRef, 64> Names;
  I->getAllMetadataOtherThanDebugLoc(Attached);
  I->getContext().getMDKindNames(Names);
  std::string Text;
  for (auto [Kind, Node] : Attached)
    if (Kind != LLVMContext::MD_DIAssignID && Names[Kind] != "heapallocsite")
      Text += "!" + Names[Kind].str() + " " + (Node->isDistinct() ? D->text(Node) : D->content(Node)) + "\n";
  return released(Text);
}

// A constant, inline assembly, or metadata that is passed to a call.
char *pebble_operand_text(Describer *D, const Value *V) {
  if (const auto *Wrapped = dyn_cast<MetadataAsValue>(V))
    return released("metadata " + D->text(Wrapped->getMetadata()));
  std::string Text;
  raw_string_ostream OS(Text);
  V->printAsOperand(OS);
  return released(Text);
}

char *pebble_type_text(const Type *Ty) {
  std::string Text;
  raw_string_ostream OS(Text);
  printType(OS, Ty);
  return released(Text);
}

// One line for each attribute of a function or a call at one index of its attribute list.
char *pebble_attributes(const Value *V, unsigned Index) {
  const auto *Call = dyn_cast<CallBase>(V);
  const auto *F = dyn_cast<Function>(V);
  if (!Call && !F)
    return nullptr;
  std::string Text;
  raw_string_ostream OS(Text);
  for (Attribute Each : (Call ? Call->getAttributes() : F->getAttributes()).getAttributes(Index)) {
    OS << Each.getAsString();
    if (Each.isTypeAttribute())
      printType(OS << ' ', Each.getValueAsType());
    OS << '\n';
  }
  return released(Text);
}

// All that an instruction holds besides its operands, attributes and metadata. It starts with the opcode.
char *pebble_instruction_key(const Instruction *I) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << I->getOpcodeName() << ' ' << I->getRawSubclassOptionalData() << ' ';
  printType(OS, I->getType());
  for (const Value *Operand : I->operands())
    printType(OS << ", ", Operand->getType());
  if (const auto *Call = dyn_cast<CallBase>(I)) {
    OS << ' ' << Call->getCallingConv() << ' ' << *Call->getFunctionType();
    if (const auto *Plain = dyn_cast<CallInst>(I))
      OS << ' ' << Plain->getTailCallKind();
    for (const auto &Bundle : Call->bundle_op_infos())
      OS << " [" << Bundle.Tag->getKey() << ' ' << Bundle.End - Bundle.Begin << ']';
  } else if (const auto *Compare = dyn_cast<CmpInst>(I)) {
    OS << ' ' << Compare->getPredicate();
  } else if (const auto *Load = dyn_cast<LoadInst>(I)) {
    printAtomic(OS << ' ' << toIRString(Load->getOrdering()), Load);
  } else if (const auto *Store = dyn_cast<StoreInst>(I)) {
    printAtomic(OS << ' ' << toIRString(Store->getOrdering()), Store);
  } else if (const auto *Update = dyn_cast<AtomicRMWInst>(I)) {
    printAtomic(OS << ' ' << Update->getOperation() << toIRString(Update->getOrdering()), Update);
  } else if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(I)) {
    OS << ' ' << Exchange->isWeak() << toIRString(Exchange->getSuccessOrdering());
    printAtomic(OS << toIRString(Exchange->getFailureOrdering()), Exchange);
  } else if (const auto *Fence = dyn_cast<FenceInst>(I)) {
    OS << ' ' << toIRString(Fence->getOrdering())
       << I->getContext().getSyncScopeName(Fence->getSyncScopeID()).value_or("");
  } else if (const auto *Alloca = dyn_cast<AllocaInst>(I)) {
    OS << ' ' << Alloca->getAlign().value() << Alloca->isSwiftError() << Alloca->isUsedWithInAlloca();
    printType(OS, Alloca->getAllocatedType());
  } else if (const auto *Address = dyn_cast<GetElementPtrInst>(I)) {
    printType(OS << ' ', Address->getSourceElementType());
  } else if (const auto *Extract = dyn_cast<ExtractValueInst>(I)) {
    interleaveComma(Extract->indices(), OS << ' ');
  } else if (const auto *Insert = dyn_cast<InsertValueInst>(I)) {
    interleaveComma(Insert->indices(), OS << ' ');
  } else if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(I)) {
    interleaveComma(Shuffle->getShuffleMask(), OS << ' ');
  } else if (const auto *Pad = dyn_cast<LandingPadInst>(I)) {
    OS << ' ' << Pad->isCleanup();
  }
  return released(Text);
}

// 0: a function of its operands. 1: may be dropped when unused. 2: anything.
unsigned pebble_effect(const Instruction *I) {
  const auto *Call = dyn_cast<CallBase>(I);
  if (I->mayHaveSideEffects() || I->isTerminator() || I->isEHPad() || (Call && Call->isConvergent()))
    return 2;
  return I->mayReadFromMemory() || isa<FreezeInst>(I) || !isSafeToSpeculativelyExecute(I);
}

struct Analysis {
  uint64_t Zeros, Ones;
  unsigned SignBits;
  bool IsNonZero, IsNeverPoison;
};

// Of an integer of at most 64 bits.
void pebble_analyze(const Instruction *I, Analysis *Result) {
  const DataLayout &Layout = I->getDataLayout();
  KnownBits Known = computeKnownBits(I, Layout);
  *Result = {Known.Zero.getZExtValue(), Known.One.getZExtValue(), ComputeNumSignBits(I, Layout),
             isKnownNonZero(I, Layout), isGuaranteedNotToBePoison(I)};
}

bool pebble_is_simple_access(const Instruction *I) { return !I->isVolatile() && !I->isAtomic(); }

// For each index of a getelementptr, its stride or its field's offset. False if one is scalable.
bool pebble_address_steps(const GetElementPtrInst *Address, uint64_t *Bytes, bool *IsField) {
  const DataLayout &Layout = Address->getDataLayout();
  for (auto Step = gep_type_begin(Address); Step != gep_type_end(Address); ++Step) {
    StructType *Struct = Step.getStructTypeOrNull();
    TypeSize Size = Struct ? Layout.getStructLayout(Struct)->getElementOffset(
                                 cast<Constant>(Step.getOperand())->getUniqueInteger().getZExtValue())
                           : Step.getSequentialElementStride(Layout);
    if (Size.isScalable())
      return false;
    *Bytes++ = Size.getFixedValue();
    *IsField++ = Struct;
  }
  return true;
}

uint64_t pebble_alloca_bytes(const AllocaInst *Alloca) {
  std::optional<TypeSize> Size = Alloca->getAllocationSize(Alloca->getDataLayout());
  bool IsPlain = Size && !Size->isScalable() && !Alloca->isSwiftError() && !Alloca->isUsedWithInAlloca();
  return IsPlain ? Size->getFixedValue() : NoSize;
}

bool pebble_is_little_endian(const Module *M) { return M->getDataLayout().isLittleEndian(); }

bool pebble_has_64_bit_pointers(const Module *M) {
  const DataLayout &Layout = M->getDataLayout();
  return Layout.getPointerSizeInBits() == 64 && Layout.getIndexSizeInBits(0) == 64;
}
}

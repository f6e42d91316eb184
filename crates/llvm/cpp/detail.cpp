// What the tools read of types, constants, attributes, metadata and globals, beyond LLVM's C API.

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

extern "C" {

struct Text {
  const char *Start;
  size_t Length;
};

// Each is a ModRefInfo.
struct Effects {
  uint8_t Arguments, Inaccessible, Other;
};

static Effects effectsOf(MemoryEffects All) {
  MemoryEffects Visible =
      All.getWithoutLoc(IRMemLocation::ArgMem).getWithoutLoc(IRMemLocation::InaccessibleMem);
  return {uint8_t(All.getModRef(IRMemLocation::ArgMem)),
          uint8_t(All.getModRef(IRMemLocation::InaccessibleMem)), uint8_t(Visible.getModRef())};
}

static_assert(int(ModRefInfo::Ref) == 1 && int(ModRefInfo::Mod) == 2);

static uint8_t targetState(MemoryEffects All) {
  auto [First, Second] = pebble::targetMemory(All);
  return uint8_t(First | Second);
}

struct Conduct {
  Effects Memory;
  bool MayUnwind, WillReturn, IsSpeculatable, DependsOnPlace;
  uint8_t TargetState;
};

void pebble_conduct(const Instruction *I, Conduct *Result) {
  const auto *Call = dyn_cast<CallBase>(I);
  uint8_t Touches = I->mayReadFromMemory() | I->mayWriteToMemory() << 1;
  *Result = {Call ? effectsOf(Call->getMemoryEffects()) : Effects{Touches, Touches, Touches},
             Call ? !Call->doesNotThrow() : I->mayThrow(), I->willReturn(),
             isSafeToSpeculativelyExecute(I),
             I->isEHPad() || isa<AllocaInst, PHINode, CallBrInst>(I) ||
                 (!Call && I->isTerminator()) || (Call && Call->isConvergent()),
             Call ? targetState(Call->getMemoryEffects()) : uint8_t(0)};
}

void pebble_function_effects(const Function *F, Effects *Result) {
  *Result = effectsOf(F->getMemoryEffects());
}

bool pebble_is_library_function(const Function *F) {
  LibFunc Which;
  return !F->hasLocalLinkage() &&
         TargetLibraryInfoImpl(Triple(F->getParent()->getTargetTriple())).getLibFunc(*F, Which);
}

bool pebble_is_no_builtin(const CallBase *Call) { return Call->isNoBuiltin(); }

// UINT64_MAX if the size is not fixed.
uint64_t pebble_allocated_bytes(const Module *M, Type *Ty) {
  return Ty->isSized() && !Ty->isScalableTy()
             ? M->getDataLayout().getTypeAllocSize(Ty).getFixedValue()
             : UINT64_MAX;
}

// The bits of a pointer and of an offset. False if the pointer is more than an address.
bool pebble_space(const Module *M, unsigned Number, unsigned Bits[2]) {
  Bits[0] = M->getDataLayout().getPointerSizeInBits(Number);
  Bits[1] = M->getDataLayout().getIndexSizeInBits(Number);
  return !M->getDataLayout().isNonIntegralAddressSpace(Number);
}

bool pebble_is_big_endian(const Module *M) { return M->getDataLayout().isBigEndian(); }

// For each index of a getelementptr, its stride or its field's offset. False if one is scalable.
bool pebble_address_steps(const Module *M, const GEPOperator *Address, uint64_t *Bytes,
                          bool *IsField) {
  const DataLayout &Layout = M->getDataLayout();
  if (Address->getInRange())
    return false;
  for (auto Step = gep_type_begin(Address); Step != gep_type_end(Address); ++Step) {
    StructType *Struct = Step.getStructTypeOrNull();
    TypeSize Size = Struct
                        ? Layout.getStructLayout(Struct)->getElementOffset(
                              cast<Constant>(Step.getOperand())->getUniqueInteger().getZExtValue())
                        : Step.getSequentialElementStride(Layout);
    if (Size.isScalable())
      return false;
    *Bytes++ = Size.getFixedValue();
    *IsField++ = Struct;
  }
  return true;
}

bool pebble_is_plain_alloca(const AllocaInst *Alloca) {
  return !Alloca->isSwiftError() && !Alloca->isUsedWithInAlloca();
}

bool pebble_has_system_scope(const Instruction *I) {
  return getAtomicSyncScopeID(I).value_or(SyncScope::System) == SyncScope::System;
}

bool pebble_has_wrap_flags(const Value *V) {
  return isa<OverflowingBinaryOperator>(V) && V->getRawSubclassOptionalData();
}

const Value *pebble_float_bits(const ConstantFP *C) {
  return ConstantInt::get(C->getContext(), C->getValue().bitcastToAPInt());
}

Text pebble_attribute_name(Attribute A) {
  StringRef Name = A.isStringAttribute() ? "" : pebble::nameOf(A.getKindAsEnum());
  return {Name.data(), Name.size()};
}

bool pebble_attribute_range(LLVMContext *Context, Attribute A, const Value *Ends[2]) {
  if (!A.isConstantRangeAttribute())
    return false;
  Ends[0] = ConstantInt::get(*Context, A.getRange().getLower());
  Ends[1] = ConstantInt::get(*Context, A.getRange().getUpper());
  return true;
}

bool pebble_attribute_has_finer_effects(Attribute A) {
  if (!A.hasAttribute(Attribute::Memory))
    return false;
  MemoryEffects All = A.getMemoryEffects();
  ModRefInfo Other = All.getModRef(IRMemLocation::Other),
             Hidden = All.getModRef(IRMemLocation::InaccessibleMem);
  auto IsFiner = [&](IRMemLocation Where) {
    // Only intrinsics touch a target's own state, and they are taken to touch what is inaccessible.
    ModRefInfo Own = All.getModRef(Where);
    return Own != Other && (Where == pebble::ErrnoMemory || Own != (Other & Hidden));
  };
  return any_of(MemoryEffects::locations(), [&](IRMemLocation Where) {
    return Where != IRMemLocation::ArgMem && Where != IRMemLocation::InaccessibleMem &&
           IsFiner(Where);
  });
}

// False unless that is all in which a `memory` is finer.
bool pebble_attribute_target_state(Attribute A, uint8_t *Touches) {
  if (!A.hasAttribute(Attribute::Memory))
    return false;
  MemoryEffects All = A.getMemoryEffects();
  *Touches = targetState(All);
  auto [First, Second] = pebble::targetMemory(All);
  return First == Second && All.getModRef(pebble::ErrnoMemory) == All.getModRef(IRMemLocation::Other);
}

// Four bits as in pebble_ir::Capture for the result, and four for all else.
unsigned pebble_attribute_captures(Attribute A) {
  static_assert(int(CaptureComponents::AddressIsNull) == 1 && int(CaptureComponents::Address) == 3 &&
                int(CaptureComponents::ReadProvenance) == 4 && int(CaptureComponents::All) == 15);
  if (pebble::isNoCapture(A))
    return 0;
  CaptureInfo Info = A.hasAttribute(Attribute::Captures) ? A.getCaptureInfo() : CaptureInfo::all();
  return unsigned(Info.getRetComponents()) | unsigned(Info.getOtherComponents()) << 4;
}

bool pebble_attribute_offsets(Attribute A, size_t Index, int64_t Ends[2]) {
  if (!A.hasAttribute(Attribute::Initializes) || Index >= A.getInitializes().size())
    return false;
  Ends[0] = A.getInitializes()[Index].getLower().getSExtValue();
  Ends[1] = A.getInitializes()[Index].getUpper().getSExtValue();
  return true;
}

Text pebble_metadata_kind(LLVMContext *Context, unsigned Kind) {
  SmallVector<StringRef, 64> Names;
  Context->getMDKindNames(Names);
  return {Names[Kind].data(), Names[Kind].size()};
}

struct GlobalFacts {
  const Constant *Initializer, *Aliasee;
  uint64_t Align;
  bool IsExported, HasOnlyKnownCallers, HasOwnAddress, IsConstant, IsExact, MayBeNull,
      IsVariable, IsOnlyVersion;
};

void pebble_global_facts(const GlobalValue *G, GlobalFacts *Result) {
  const auto *Variable = dyn_cast<GlobalVariable>(G);
  const auto *F = dyn_cast<Function>(G);
  const auto *Alias = dyn_cast<GlobalAlias>(G);
  *Result = {Variable && Variable->hasDefinitiveInitializer() ? Variable->getInitializer()
                                                              : nullptr,
             Alias && !Alias->isInterposable() ? Alias->getAliasee() : nullptr,
             G->getPointerAlignment(G->getDataLayout()).value(),
             !G->isDeclaration() && !G->hasLocalLinkage(),
             F && F->hasLocalLinkage() && !F->use_empty() && !F->hasAddressTaken(),
             !G->hasGlobalUnnamedAddr() && !G->isInterposable(),
             F || (Variable && Variable->isConstant()),
             !G->isDeclaration() && !G->isInterposable(),
             G->hasExternalWeakLinkage() || !(F || Variable),
             Variable != nullptr,
             G->hasExactDefinition()};
}
}

// All that differs between the APIs of LLVM 20, 21 and 22. The build puts it before each file.
#pragma once

#include <llvm-c/Core.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

static_assert(LLVM_VERSION_MAJOR >= 20 && LLVM_VERSION_MAJOR <= 22, "Pebble needs LLVM 20 to 22");

namespace pebble {
using namespace llvm;

inline unsigned majorOfHost() {
  unsigned Major = 0;
  LLVMGetVersion(&Major, nullptr, nullptr);
  return Major;
}

// Before 22 a marker has a size too, and may be on any pointer.
inline Value *markedPointer(const Instruction *Marker) {
  return Marker->getOperand(LLVM_VERSION_MAJOR >= 22 ? 0 : 1);
}

#if LLVM_VERSION_MAJOR >= 22
// An older host lacks this data. It has to get far enough with the plugin to be told of its version.
asm(".weak _ZN4llvm11APFloatBase13semIEEEsingleE, _ZN4llvm11APFloatBase13semIEEEdoubleE,"
    "_ZN4llvm11APFloatBase18semPPCDoubleDoubleE");

inline std::array<ModRefInfo, 2> targetMemory(MemoryEffects All) {
  return {All.getModRef(IRMemLocation::TargetMem0), All.getModRef(IRMemLocation::TargetMem1)};
}

inline DISourceLanguageName languageC() { return DISourceLanguageName(dwarf::DW_LANG_C); }
#else
inline std::array<ModRefInfo, 2> targetMemory(MemoryEffects) { return {}; }

inline unsigned languageC() { return dwarf::DW_LANG_C; }
#endif

#if LLVM_VERSION_MAJOR >= 21
constexpr IRMemLocation ErrnoMemory = IRMemLocation::ErrnoMem;

inline StringRef nameOf(Attribute::AttrKind Kind) { return Attribute::getNameFromAttrKind(Kind); }

inline bool isNoCapture(Attribute) { return false; }

template <typename Builder, typename Callback> void atEndOfVectorizer(Builder &Passes, Callback Call) {
  Passes.registerVectorizerEndEPCallback(Call);
}
#else
constexpr IRMemLocation ErrnoMemory = IRMemLocation::Other;

inline StringRef nameOf(Attribute::AttrKind Kind) {
  return Attribute::getNameFromAttrKind(Kind == Attribute::NoCapture ? Attribute::Captures : Kind);
}

inline bool isNoCapture(Attribute A) { return A.hasAttribute(Attribute::NoCapture); }

// There is no such point.
template <typename Builder, typename Callback> void atEndOfVectorizer(Builder &, Callback) {}
#endif

} // namespace pebble

// What LLVM's C interface has only in later versions, and the test of the host's version.

#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

extern "C" {

bool pebble_is_own_host(unsigned Majors[2]) {
  Majors[0] = LLVM_VERSION_MAJOR;
  Majors[1] = pebble::majorOfHost();
  return Majors[0] == Majors[1];
}

bool pebble_has_same_sign(const ICmpInst *I) { return I->hasSameSign(); }

const Value *pebble_case_value(const SwitchInst *I, unsigned Index) {
  return (I->case_begin() + Index)->getCaseValue();
}

// Null if there is a message, which the caller frees.
Module *pebble_parse(LLVMContext *Context, const MemoryBuffer *Buffer, char **Message) {
  SMDiagnostic Diagnostic;
  if (auto Parsed = parseIR(*Buffer, Diagnostic, *Context))
    return Parsed.release();
  std::string Text;
  raw_string_ostream OS(Text);
  Diagnostic.print(nullptr, OS, /*ShowColors=*/false);
  *Message = strdup(Text.c_str());
  return nullptr;
}
}

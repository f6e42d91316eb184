// A module of a few functions from other modules, with what they refer to.
#pragma once

#include <llvm/IR/DIBuilder.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace pebble {

using namespace llvm;

// Names what has no name. A name stays with its value, or passes to what replaces it, and so tells
// which parts of two excerpts correspond.
class Names {
  ValueMap<const Value *, unsigned> Numbers;
  unsigned Next = 0;

public:
  std::string of(const Value &V);
};

class Excerpt final : ValueMaterializer {
  std::unique_ptr<Module> Copy;
  ValueToValueMapTy Map;
  Names &Globals;
  std::optional<DIBuilder> Lines;
  // Those whose initializers are still to be copied, each with how many others led to it.
  SmallVector<std::pair<const GlobalValue *, unsigned>> Pending;
  unsigned Depth = 0;

  Value *materialize(Value *V) override;
  GlobalValue *declare(const GlobalValue &Global);
  void keepLine(const Instruction &From, Instruction &To);

public:
  Excerpt(const Module &Like, Names &Globals);
  // Of its debug information only the lines are kept.
  void add(const Function &F, Names &Locals);
  std::unique_ptr<Module> finish();
};

} // namespace pebble

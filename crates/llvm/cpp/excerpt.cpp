#include "excerpt.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace pebble;

namespace {

// A pass may read through a table of tables, but a program's tables reach much of the program.
constexpr unsigned MaxInitializerDepth = 2;

bool hasBlockAddress(const Constant *C) {
  return isa<BlockAddress>(C) || (!isa<GlobalValue>(C) && any_of(C->operands(), [](const Use &U) {
           return hasBlockAddress(cast<Constant>(U));
         }));
}

void dropDebugAttachments(Instruction &I) {
  I.setMetadata(LLVMContext::MD_DIAssignID, nullptr);
  I.setMetadata("heapallocsite", nullptr);
  updateLoopMetadataDebugLocations(
      I, [](Metadata *Part) { return isa_and_nonnull<DILocation>(Part) ? nullptr : Part; });
}

} // namespace

std::string Names::of(const Value &V) {
  if (V.hasName())
    return V.getName().str();
  auto [Entry, IsNew] = Numbers.insert({&V, Next});
  Next += IsNew;
  return (isa<GlobalValue>(V) ? "unnamed." : isa<BasicBlock>(V) ? "b" : "v") + utostr(Entry->second);
}

Excerpt::Excerpt(const Module &Like, Names &Globals)
    : Copy(std::make_unique<Module>("", Like.getContext())), Globals(Globals) {
  Copy->setDataLayout(Like.getDataLayout());
  Copy->setTargetTriple(Like.getTargetTriple());
}

Value *Excerpt::materialize(Value *V) {
  return isa<GlobalValue>(V) ? declare(*cast<GlobalValue>(V)) : nullptr;
}

GlobalValue *Excerpt::declare(const GlobalValue &Global) {
  std::string Name = Globals.of(Global);
  if (GlobalValue *Known = Copy->getNamedValue(Name))
    return Known;
  auto Linkage = Global.hasExternalWeakLinkage() ? GlobalValue::ExternalWeakLinkage
                                                 : GlobalValue::ExternalLinkage;
  GlobalValue *Made;
  if (auto *Signature = dyn_cast<FunctionType>(Global.getValueType())) {
    auto *Declared = Function::Create(Signature, Linkage, Global.getAddressSpace(), Name, Copy.get());
    if (const auto *F = dyn_cast<Function>(&Global)) {
      Declared->setAttributes(F->getAttributes());
      Declared->setCallingConv(F->getCallingConv());
      Declared->setAlignment(F->getAlign());
    }
    Made = Declared;
  } else {
    auto *Declared =
        new GlobalVariable(*Copy, Global.getValueType(), false, Linkage, nullptr, Name, nullptr,
                           Global.getThreadLocalMode(), Global.getAddressSpace());
    if (const auto *Variable = dyn_cast<GlobalVariable>(&Global)) {
      Declared->setConstant(Variable->isConstant());
      Declared->setExternallyInitialized(Variable->isExternallyInitialized());
      Declared->setAlignment(Variable->getPointerAlignment(Copy->getDataLayout()));
    }
    Made = Declared;
  }
  Made->setUnnamedAddr(Global.getUnnamedAddr());
  Pending.push_back({&Global, Depth});
  return Made;
}

void Excerpt::keepLine(const Instruction &From, Instruction &To) {
  DISubprogram *Own = To.getFunction()->getSubprogram();
  const DILocation *Place = From.getDebugLoc();
  To.setDebugLoc({});
  if (!Own)
    return;
  DILocalScope *Scope = Own;
  if (Place && Place->getFile() != Own->getFile())
    Scope = Lines->createLexicalBlockFile(Own, Place->getFile());
  To.setDebugLoc(DILocation::get(To.getContext(), Place ? Place->getLine() : 0, 0, Scope));
}

void Excerpt::add(const Function &F, Names &Locals) {
  LLVMContext &Context = F.getContext();
  bool Discards = Context.shouldDiscardValueNames();
  Context.setDiscardValueNames(false);
  auto *New = cast<Function>(declare(F));
  if (const DISubprogram *Old = F.getSubprogram()) {
    if (!Lines) {
      Lines.emplace(*Copy).createCompileUnit(languageC(), Old->getFile(),
                                             "", true, "", 0, "", DICompileUnit::LineTablesOnly);
      Copy->addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
    }
    New->setSubprogram(Lines->createFunction(
        Old->getFile(), Old->getName(), "", Old->getFile(), Old->getLine(),
        Lines->createSubroutineType(Lines->getOrCreateTypeArray({})), Old->getLine(),
        DINode::FlagZero, DISubprogram::SPFlagDefinition));
  }
  for (auto [Old, Parameter] : zip(F.args(), New->args())) {
    Parameter.setName(Locals.of(Old));
    Map[&Old] = &Parameter;
  }
  for (const BasicBlock &Old : F) {
    BasicBlock *Block = BasicBlock::Create(Context, Locals.of(Old), New);
    Map[&Old] = Block;
    for (const Instruction &From : Old) {
      Instruction *To = From.clone();
      To->insertInto(Block, Block->end());
      if (!To->getType()->isVoidTy())
        To->setName(Locals.of(From));
      keepLine(From, *To);
      dropDebugAttachments(*To);
      Map[&From] = To;
    }
  }
  // The metadata is shared with the original.
  ValueMapper Mapper(Map, RF_IgnoreMissingLocals, nullptr, this);
  for (Instruction &I : instructions(New)) {
    for (Use &Operand : I.operands()) {
      auto *Wrapped = dyn_cast<MetadataAsValue>(Operand);
      if (!Wrapped || isa<ValueAsMetadata>(Wrapped->getMetadata()))
        Operand = Mapper.mapValue(*Operand);
    }
    if (auto *Phi = dyn_cast<PHINode>(&I))
      for (unsigned Index = 0; Index < Phi->getNumIncomingValues(); ++Index)
        Phi->setIncomingBlock(Index, cast<BasicBlock>(Map[Phi->getIncomingBlock(Index)]));
  }
  if (F.hasPersonalityFn())
    New->setPersonalityFn(Mapper.mapConstant(*F.getPersonalityFn()));
  if (F.hasPrefixData())
    New->setPrefixData(Mapper.mapConstant(*F.getPrefixData()));
  if (F.hasPrologueData())
    New->setPrologueData(Mapper.mapConstant(*F.getPrologueData()));
  if (F.hasGC())
    New->setGC(F.getGC());
  Context.setDiscardValueNames(Discards);
}

std::unique_ptr<Module> Excerpt::finish() {
  ValueMapper Mapper(Map, RF_None, nullptr, this);
  for (size_t Index = 0; Index < Pending.size(); ++Index) {
    auto [Global, Distance] = Pending[Index];
    GlobalValue *Made = Copy->getNamedValue(Globals.of(*Global));
    Depth = Distance + 1;
    if (const auto *Alias = dyn_cast<GlobalAlias>(Global); Alias && !Alias->isInterposable()) {
      Made->replaceAllUsesWith(Mapper.mapConstant(*Alias->getAliasee()));
      continue;
    }
    const auto *Variable = dyn_cast<GlobalVariable>(Global);
    if (!Variable || !Variable->hasDefinitiveInitializer() || Distance >= MaxInitializerDepth ||
        Variable->hasAppendingLinkage() || hasBlockAddress(Variable->getInitializer()))
      continue;
    // What a variable starts with is no concern of a function's.
    Constant *Content = Variable->isConstant() ? Mapper.mapConstant(*Variable->getInitializer())
                                               : Constant::getNullValue(Variable->getValueType());
    cast<GlobalVariable>(Made)->setInitializer(Content);
    if (Variable->hasLocalLinkage())
      Made->setLinkage(GlobalValue::InternalLinkage);
  }
  if (Lines)
    Lines->finalize();
  Map.clear();
  return std::move(Copy);
}

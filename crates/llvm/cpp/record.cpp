// Writes down each pass's change to each function, for `pebble validate -- COMMAND`.
//
// A pipeline makes two files: NAME.bc has excerpts one after the other, and NAME.jsonl a line for
// each step, as tools/src/bin/pebble/validate/recording.rs reads it.

#include "digest.h"
#include "excerpt.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Process.h>

#include <chrono>

using namespace pebble;

namespace {

// Of the callees that one step may have inlined.
constexpr unsigned MaxCallees = 256;

// Its start and its length in the file of excerpts.
using Span = std::pair<uint64_t, uint64_t>;

struct Version {
  std::pair<uint64_t, uint64_t> Digests;
  std::shared_ptr<Module> Copy;
  std::optional<Span> Written;
  // Whether other functions may tell more of it, or of its callees, than their declarations do.
  bool HasKnownNeighbors;
  bool IsInterposable;
};

struct Running {
  std::string Pass;
  const Module *M;
  // Empty for a module pass.
  SmallVector<std::string, 1> Functions;
  bool IsOnOneFunction;
};

StringMap<unsigned> countCalls(const Function &F) {
  StringMap<unsigned> Counts;
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<CallBase>(&I); Call && Call->getCalledFunction())
      ++Counts[Call->getCalledFunction()->getName()];
  return Counts;
}

bool hasKnownNeighbors(const Function &F) {
  return F.hasLocalLinkage() || any_of(instructions(F), [](const Instruction &I) {
           return any_of(I.operands(), [](const Value *Operand) {
             const auto *Global = dyn_cast<GlobalValue>(Operand->stripInBoundsOffsets());
             return Global && (isa<Function>(Global) ? !Global->isDeclaration()
                                                     : Global->hasLocalLinkage());
           });
         });
}

json::Array definedCallees(const Function &F) {
  json::Array Names;
  for (const auto &Called : countCalls(F))
    if (const Function *Callee = F.getParent()->getFunction(Called.first());
        Callee && Callee->hasExactDefinition())
      Names.push_back(json::fixUTF8(Called.first()));
  return Names;
}

class Recorder {
  PassInstrumentationCallbacks &Callbacks;
  std::error_code Fault;
  raw_fd_ostream Excerpts, Steps;
  Digest Digests;
  Names Globals;
  StringMap<Names> Locals;
  StringMap<const Function *> Unnamed;
  StringMap<Version> Versions;
  StringSet<> Closed;
  SmallPtrSet<const Function *, 8> Entered;
  SmallVector<Running> Stack;
  // A pass on a cycle of calls may change the callers too, which is seen only later.
  std::string LastOnModule;
  // No pass has run since this was looked at.
  const Function *Fresh = nullptr;

  std::string nameOf(const Function &F) {
    std::string Name = Globals.of(F);
    if (!F.hasName())
      Unnamed[Name] = &F;
    return Name;
  }

  const Function *find(const Module &M, StringRef Name) {
    const Function *Known = Unnamed.lookup(Name);
    if (!Known)
      return M.getFunction(Name);
    return any_of(M, [&](const Function &F) { return &F == Known; }) ? Known : nullptr;
  }

  // Whether all its calls, and theirs in turn, are direct and end without a cycle.
  bool isClosed(const Function &F) {
    if (!F.hasExactDefinition())
      return F.isDeclaration() && F.hasFnAttribute(Attribute::NoCallback);
    std::string Name = nameOf(F);
    if (Closed.contains(Name))
      return true;
    if (!Entered.insert(&F).second)
      return false;
    bool IsClosed = all_of(instructions(F), [&](const Instruction &I) {
      const auto *Call = dyn_cast<CallBase>(&I);
      return !Call || (Call->getCalledFunction() && isClosed(*Call->getCalledFunction()));
    });
    Entered.erase(&F);
    return IsClosed && Closed.insert(Name).second;
  }

  Span write(const Module &M) {
    SmallVector<char, 0> Bytes;
    BitcodeWriter Writer(Bytes);
    Writer.writeModule(M);
    Writer.writeStrtab();
    Span Written{Excerpts.tell(), Bytes.size()};
    Excerpts.write(Bytes.data(), Bytes.size());
    return Written;
  }

  Span written(Version &Of) { return Of.Written ? *Of.Written : *(Of.Written = write(*Of.Copy)); }

  // The function as it was, with the callees of which the new one has fewer calls than it would
  // have without inlining.
  Span withInlined(StringRef Name, Version &Old, const Version &New) {
    const Function &Caller = *Old.Copy->getFunction(Name);
    StringMap<unsigned> Left = countCalls(*New.Copy->getFunction(Name));
    SmallVector<const Function *> Bodies{&Caller};
    SetVector<const Function *> All;
    for (size_t Index = 0; Index < Bodies.size() && Index < MaxCallees; ++Index) {
      All.insert(Bodies[Index]);
      for (const Instruction &I : instructions(*Bodies[Index])) {
        const auto *Call = dyn_cast<CallBase>(&I);
        StringRef Callee = Call && Call->getCalledFunction() ? Call->getCalledFunction()->getName() : "";
        auto Known = Versions.find(Callee);
        if (Left[Callee])
          --Left[Callee];
        else if (Known != Versions.end() && !Known->second.IsInterposable && Callee != Name)
          Bodies.push_back(Known->second.Copy->getFunction(Callee));
      }
    }
    if (All.size() == 1)
      return written(Old);
    Excerpt Whole(*Old.Copy, Globals);
    for (const Function *Body : All)
      Whole.add(*Body, Globals);
    return write(*Whole.finish());
  }

  // Without a `Pass`, none has just run on the function.
  std::optional<Version> look(const Function &F, const std::string &Name, const Running *Pass) {
    auto Now = Digests.of(F);
    auto Known = Versions.find(Name);
    if (Known != Versions.end() && Known->second.Digests == Now)
      return std::nullopt;
    Excerpt Copy(*F.getParent(), Globals);
    Copy.add(F, Locals[Name]);
    Version New{Now, Copy.finish(), std::nullopt, hasKnownNeighbors(F), F.isInterposable()};
    if (Known == Versions.end() || Known->second.Digests.first == Now.first)
      return New;
    Version &Old = Known->second;
    bool SeesModule = !Pass || !Pass->IsOnOneFunction;
    Span Before = SeesModule ? withInlined(Name, Old, New) : written(Old), After = written(New);
    if (Pass && SeesModule)
      LastOnModule = Pass->Pass;
    // The compiler may yet crash.
    Excerpts.flush();
    Steps << json::Value(json::Object{
                 {"pass", json::fixUTF8(Pass ? Pass->Pass : LastOnModule)},
                 {"function", json::fixUTF8(Name)},
                 {"module", json::fixUTF8(F.getParent()->getSourceFileName())},
                 {"before", json::Array{Before.first, Before.second}},
                 {"after", json::Array{After.first, After.second}},
                 {"has_known_callers", SeesModule && F.hasLocalLinkage() && !F.hasAddressTaken()},
                 {"defined_callees", SeesModule ? definedCallees(F) : json::Array()},
                 {"cannot_recurse", SeesModule && F.doesNotRecurse() && isClosed(F)},
                 {"may_know_more", SeesModule && (Old.HasKnownNeighbors || New.HasKnownNeighbors)},
             })
          << '\n';
    Steps.flush();
    return New;
  }

  void lookAt(const Running &Unit, const Running *Pass) {
    // Each step is between the versions from before the pass.
    SmallVector<std::pair<std::string, Version>, 1> Changed;
    auto Visit = [&](const Function *F) {
      if (!F || F->isDeclaration() || F == Fresh)
        return;
      std::string Name = nameOf(*F);
      if (std::optional<Version> New = look(*F, Name, Pass))
        Changed.emplace_back(Name, std::move(*New));
    };
    if (Unit.Functions.empty())
      for (const Function &F : *Unit.M)
        Visit(&F);
    for (const std::string &Name : Unit.Functions)
      Visit(find(*Unit.M, Name));
    for (auto &[Name, New] : Changed)
      Versions.insert_or_assign(Name, std::move(New));
    Fresh = Unit.IsOnOneFunction ? find(*Unit.M, Unit.Functions[0]) : nullptr;
  }

  std::optional<Running> unitOf(const Any &IR) {
    const Function *One = nullptr;
    if (const auto *M = any_cast<const Module *>(&IR))
      return Running{"", *M, {}, false};
    if (const auto *F = any_cast<const Function *>(&IR))
      One = *F;
    if (const auto *L = any_cast<const Loop *>(&IR))
      One = (*L)->getHeader()->getParent();
    if (One)
      return Running{"", One->getParent(), {nameOf(*One)}, true};
    const auto *Cycle = any_cast<const LazyCallGraph::SCC *>(&IR);
    if (!Cycle)
      return std::nullopt;
    Running Unit{"", (*Cycle)->begin()->getFunction().getParent(), {}, false};
    for (const LazyCallGraph::Node &Member : **Cycle)
      Unit.Functions.push_back(nameOf(Member.getFunction()));
    return Unit;
  }

public:
  Recorder(PassInstrumentationCallbacks &Callbacks, const std::string &Stem)
      : Callbacks(Callbacks), Excerpts(Stem + ".bc", Fault), Steps(Stem + ".jsonl", Fault) {
    if (Fault)
      report_fatal_error("pebble: cannot write " + Twine(Stem) + ": " + Fault.message(), false);
  }

  void before(StringRef Class, const Any &IR) {
    std::optional<Running> Unit = unitOf(IR);
    if (!Unit) {
      Stack.push_back({"", nullptr, {}, false});
      return;
    }
    StringRef Name = Callbacks.getPassNameForClassName(Class);
    Unit->Pass = Name.empty() ? Class : Name;
    lookAt(*Unit, nullptr);
    Stack.push_back(std::move(*Unit));
  }

  void after() {
    Running Unit = Stack.pop_back_val();
    Fresh = nullptr;
    if (Unit.M)
      lookAt(Unit, &Unit);
  }
};

} // namespace

// False if this pipeline has a recorder already.
extern "C" bool pebble_record(PassBuilder *Builder, const char *Folder, size_t Length) {
  PassInstrumentationCallbacks *Callbacks = Builder->getPassInstrumentationCallbacks();
  // All copies of the plugin see this mark.
  if (!Callbacks || !Callbacks->getPassNameForClassName("PebbleRecorder").empty())
    return false;
  Callbacks->addClassToPassName("PebbleRecorder", "pebble-recorder");
  auto Now = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch());
  auto Shared = std::make_shared<Recorder>(*Callbacks, std::string(Folder, Length) + "/" +
                                                           utostr(Now.count()) + "-" +
                                                           utostr(sys::Process::getProcessId()));
  Callbacks->registerBeforeNonSkippedPassCallback(
      [Shared](StringRef Class, const Any &IR) { Shared->before(Class, IR); });
  Callbacks->registerAfterPassCallback(
      [Shared](StringRef, const Any &, const PreservedAnalyses &) { Shared->after(); });
  Callbacks->registerAfterPassInvalidatedCallback(
      [Shared](StringRef, const PreservedAnalyses &) { Shared->after(); });
  return true;
}

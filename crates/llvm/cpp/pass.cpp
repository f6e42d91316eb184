// What makes a full LLVM pass of one that llvm-plugin has added, and how a pass speaks.

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LastRunTrackingAnalysis.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Passes/PassBuilder.h>

using namespace llvm;

namespace {

constexpr const char *RemarkPass = "pebble";

struct PluginMessage : DiagnosticInfo {
  StringRef Text;

  PluginMessage(DiagnosticSeverity Severity, StringRef Text)
      : DiagnosticInfo(kind(), Severity), Text(Text) {}

  static int kind() {
    static const int Kind = getNextAvailablePluginDiagnosticKind();
    return Kind;
  }

  void print(DiagnosticPrinter &Printer) const override { Printer << Text; }
};

// As pebble_llvm::pass::RawIdentity.
struct Identity {
  const char *Name, *Text;
  size_t TextLength;
  bool IsRequired;
};

// llvm-plugin gives all passes one C++ class, and so one name. Nor can they preserve some analyses.
template <typename Unit> struct Named final : detail::PassConcept<Unit, AnalysisManager<Unit>> {
  std::unique_ptr<detail::PassConcept<Unit, AnalysisManager<Unit>>> Inner;
  StringRef Name;
  std::string Text;
  bool IsRequired;
  // Passes that share one do the same, so none runs on what is unchanged since another did.
  const void *Kind = nullptr;

  PreservedAnalyses run(Unit &IR, AnalysisManager<Unit> &Analyses) override {
    auto *Runs = Kind ? &Analyses.template getResult<LastRunTrackingAnalysis>(IR) : nullptr;
    if (Runs && Runs->shouldSkip(Kind))
      return PreservedAnalyses::all();
    PreservedAnalyses Preserved = Inner->run(IR, Analyses);
    if (Runs) {
      Runs->update(Kind, !Preserved.areAllPreserved());
      Preserved.preserve<LastRunTrackingAnalysis>();
    }
    // The editor leaves each block its successors.
    Preserved.preserveSet<CFGAnalyses>();
    // But it may exchange them.
    if (!Preserved.areAllPreserved()) {
      Preserved.abandon<BranchProbabilityAnalysis>();
      Preserved.abandon<BlockFrequencyAnalysis>();
    }
    return Preserved;
  }

  void printPipeline(raw_ostream &OS, function_ref<StringRef(StringRef)>) override { OS << Text; }
  StringRef name() const override { return Name; }
  bool isRequired() const override { return IsRequired; }
};

// A manager shows its passes only to a subclass.
template <typename Unit> struct Opened : PassManager<Unit> {
  static void nameLast(PassManager<Unit> &Manager, const Identity &Wanted) {
    auto &Last = (Manager.*&Opened::Passes).back();
    auto Pass = std::make_unique<Named<Unit>>();
    Pass->Inner = std::move(Last);
    Pass->Name = Wanted.Name;
    Pass->Text.assign(Wanted.Text, Wanted.TextLength);
    Pass->IsRequired = Wanted.IsRequired;
    Last = std::move(Pass);
  }

  static void replaceInstCombine(PassManager<Unit> &Manager, function_ref<void()> AddLast) {
    auto &Passes = Manager.*&Opened::Passes;
    for (size_t Index = 0; Index < Passes.size(); ++Index) {
      if (Passes[Index]->name() == "InstCombinePass") {
        static char Replacement;
        AddLast();
        static_cast<Named<Unit> &>(*Passes.back()).Kind = &Replacement;
        Passes[Index] = std::move(Passes.back());
        Passes.pop_back();
      }
    }
  }
};

} // namespace

extern "C" {

void pebble_name_last_function_pass(FunctionPassManager *Manager, const Identity *Wanted) {
  Opened<Function>::nameLast(*Manager, *Wanted);
}

void pebble_name_last_module_pass(ModulePassManager *Manager, const Identity *Wanted) {
  Opened<Module>::nameLast(*Manager, *Wanted);
}

void pebble_declare_pass(PassBuilder *Builder, const char *Name) {
  if (auto *Callbacks = Builder->getPassInstrumentationCallbacks())
    Callbacks->addClassToPassName(Name, Name);
}

void pebble_before_module_passes(PassBuilder *Builder, void *State,
                                 void (*Call)(void *, LLVMContext *, bool), void (*Free)(void *)) {
  std::shared_ptr<void> Owner(State, Free);
  if (auto *Callbacks = Builder->getPassInstrumentationCallbacks())
    Callbacks->registerBeforeNonSkippedPassCallback([Owner, Call](StringRef, const Any &IR) {
      if (const auto *M = any_cast<const Module *>(&IR)) {
        auto Defined = make_filter_range(**M, [](const Function &F) { return !F.isDeclaration(); });
        Call(Owner.get(), &(*M)->getContext(),
             !Defined.empty() && all_of(Defined, [](const Function &F) { return F.hasOptNone(); }));
      }
    });
}

// Each InstCombine of the standard pipelines comes before one of these two points in its manager.
void pebble_replace_instcombine(PassBuilder *Builder, void *State,
                                bool (*IsWanted)(), void (*Add)(void *, FunctionPassManager *),
                                void (*Free)(void *)) {
  std::shared_ptr<void> Owner(State, Free);
  auto Replace = [=](FunctionPassManager &Manager, OptimizationLevel) {
    if (IsWanted())
      Opened<Function>::replaceInstCombine(Manager, [&] { Add(Owner.get(), &Manager); });
  };
  Builder->registerPeepholeEPCallback(Replace);
  pebble::atEndOfVectorizer(*Builder, Replace);
}

void pebble_diagnose(LLVMContext *Context, bool IsError, const char *Text, size_t Length) {
  Context->diagnose(PluginMessage(IsError ? DS_Error : DS_Warning, {Text, Length}));
}

bool pebble_wants_remarks(LLVMContext *Context) {
  return Context->getLLVMRemarkStreamer() ||
         Context->getDiagHandlerPtr()->isPassedOptRemarkEnabled(RemarkPass);
}

bool pebble_wants_misses(LLVMContext *Context) {
  return Context->getLLVMRemarkStreamer() ||
         Context->getDiagHandlerPtr()->isMissedOptRemarkEnabled(RemarkPass);
}

struct Text {
  const char *Data;
  size_t Length;
};

void pebble_missed(const Instruction *At, Text Rule, Text Reasons) {
  using Argument = DiagnosticInfoOptimizationBase::Argument;
  StringRef Name(Rule.Data, Rule.Length);
  OptimizationRemarkMissed Remark(RemarkPass, Name, At);
  Remark << "rule " << Argument("Rule", Name) << " does not apply: "
         << Argument("Reason", StringRef(Reasons.Data, Reasons.Length));
  At->getContext().diagnose(Remark);
}

void pebble_remark(const Instruction *At, const char *Rule, size_t Length) {
  if (!At->getParent())
    return;
  OptimizationRemark Remark(RemarkPass, StringRef(Rule, Length), At);
  Remark << "applied rule "
         << DiagnosticInfoOptimizationBase::Argument("Rule", StringRef(Rule, Length));
  At->getContext().diagnose(Remark);
}
}

// What the plugin needs of its host beyond LLVM's C API: options, diagnostics, analyses, and the
// editing that keeps names and debug records.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace {

constexpr const char *RemarkPass = "pebble";

cl::list<std::string>
    RuleTables("pebble-rules", cl::value_desc("file or table"),
               cl::desc("Rules for Pebble to run in place of its default table; may repeat"));

cl::opt<bool> TimePhases("pebble-time-phases", cl::desc("Print where Pebble's time went"));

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

// LLVM skips llvm-plugin's function passes on optnone functions, but not a required one.
struct RequiredPass : PassInfoMixin<RequiredPass> {
  void (*Inspect)(Function *);

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    Inspect(&F);
    return PreservedAnalyses::all();
  }

  static bool isRequired() { return true; }
};

SimplifyQuery queryAt(const Instruction *At) { return {At->getDataLayout(), At}; }

} // namespace

extern "C" {

const char *pebble_rules_option(size_t Index) {
  return Index < RuleTables.size() ? RuleTables[Index].c_str() : nullptr;
}

bool pebble_time_phases_option() { return TimePhases; }

// llvm-plugin gives all function passes one C++ class, so they share one name in -print-after.
void pebble_name_passes(PassBuilder *Builder) {
  if (auto *Callbacks = Builder->getPassInstrumentationCallbacks())
    for (const char *Class :
         {"{anonymous}::Pass<FunctionIR>", "(anonymous namespace)::Pass<FunctionIR>"})
      Callbacks->addClassToPassName(Class, "pebble");
}

void pebble_register_required_pass(PassBuilder *Builder, const char *Name, size_t Length,
                                   void (*Inspect)(Function *)) {
  Builder->registerPipelineParsingCallback(
      [=](StringRef Element, FunctionPassManager &Manager, ArrayRef<PassBuilder::PipelineElement>) {
        if (Element != StringRef(Name, Length))
          return false;
        Manager.addPass(RequiredPass{{}, Inspect});
        return true;
      });
}

void pebble_diagnose(Function *F, bool IsError, const char *Text, size_t Length) {
  F->getContext().diagnose(PluginMessage(IsError ? DS_Error : DS_Warning, {Text, Length}));
}

bool pebble_wants_remarks(const Function *F) {
  LLVMContext &Context = F->getContext();
  return Context.getLLVMRemarkStreamer() ||
         Context.getDiagHandlerPtr()->isPassedOptRemarkEnabled(RemarkPass);
}

void pebble_remark(const Instruction *At, const char *Rule, size_t Length) {
  OptimizationRemark Remark(RemarkPass, StringRef(Rule, Length), At);
  Remark << "applied rule "
         << DiagnosticInfoOptimizationBase::Argument("Rule", StringRef(Rule, Length));
  At->getContext().diagnose(Remark);
}

Type *pebble_integer_type(Type *Like, unsigned Width, bool IsVector) {
  return IsVector ? Like->getWithNewBitWidth(Width) : IntegerType::get(Like->getContext(), Width);
}

Value *pebble_integer(Type *Ty, const uint64_t *Words, size_t Count) {
  return ConstantInt::get(Ty, APInt(Ty->getScalarSizeInBits(), ArrayRef(Words, Count)));
}

// The splat of a floating-point vector, or any other value itself.
const Value *pebble_float_lane(const Value *V) {
  const auto *C = dyn_cast<Constant>(V);
  return dyn_cast_or_null<ConstantFP>(C && C->getType()->isVectorTy() ? C->getSplatValue() : C);
}

bool pebble_float_is(const ConstantFP *C, double Number) { return C->isExactlyValue(Number); }

bool pebble_has_ieee_denormals(const Instruction *I) {
  const fltSemantics &Format = I->getType()->getScalarType()->getFltSemantics();
  return I->getFunction()->getDenormalMode(Format) == DenormalMode::getIEEE();
}

void pebble_take_name(Value *To, Value *From) { To->takeName(From); }

bool pebble_is_dead(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  return I && I->use_empty() && I->getParent() && wouldInstructionBeTriviallyDead(I);
}

// Leaves the instruction allocated, so that a worklist may still hold it.
void pebble_detach(Instruction *I) {
  salvageDebugInfo(*I);
  I->dropAllReferences();
  I->removeFromParent();
}

void pebble_known_bits(const Value *V, const Instruction *At, uint64_t *Zeros, uint64_t *Ones) {
  KnownBits Known = computeKnownBits(V, queryAt(At));
  std::copy_n(Known.Zero.getRawData(), Known.Zero.getNumWords(), Zeros);
  std::copy_n(Known.One.getRawData(), Known.One.getNumWords(), Ones);
}

unsigned pebble_sign_bits(const Value *V, const Instruction *At) {
  return ComputeNumSignBits(V, At->getDataLayout(), nullptr, At);
}

bool pebble_is_nonzero(const Value *V, const Instruction *At) {
  return isKnownNonZero(V, queryAt(At));
}

bool pebble_is_power_of_two(const Value *V, const Instruction *At) {
  return isKnownToBeAPowerOfTwo(V, /*OrZero=*/false, queryAt(At));
}

bool pebble_have_no_common_bits(const Value *A, const Value *B, const Instruction *At) {
  if (A->getType() == B->getType())
    return haveNoCommonBitsSet(A, B, queryAt(At));
  return KnownBits::haveNoCommonBitsSet(computeKnownBits(A, queryAt(At)),
                                        computeKnownBits(B, queryAt(At)));
}

bool pebble_is_never_undef(const Value *V, const Instruction *At, bool NorPoison) {
  return NorPoison ? isGuaranteedNotToBeUndefOrPoison(V, nullptr, At)
                   : isGuaranteedNotToBeUndef(V, nullptr, At);
}
}

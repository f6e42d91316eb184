// llvm-plugin includes this header from the place it had before LLVM 22. The real one is in its new place.
#pragma once

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

// The plugin's build script asks for it.
#define PEBBLE_JOINED(Stem, Major) Stem##Major
#define PEBBLE_BUILT_FOR(Major) PEBBLE_JOINED(run_cargo_clean_unless_built_for_llvm_, Major)
extern "C" const char PEBBLE_BUILT_FOR(LLVM_VERSION_MAJOR) = 0;

// Three callbacks have gained an LTO phase parameter, which llvm-plugin's lambdas lack.
template <typename Callback> auto ignoringLTOPhase(Callback Inner) {
  return [Inner](llvm::ModulePassManager &Manager, llvm::OptimizationLevel Level,
                 llvm::ThinOrFullLTOPhase) { Inner(Manager, Level); };
}

#define registerOptimizerLastEPCallback(...)                                                       \
  registerOptimizerLastEPCallback(ignoringLTOPhase(__VA_ARGS__))
#define registerOptimizerEarlyEPCallback(...)                                                      \
  registerOptimizerEarlyEPCallback(ignoringLTOPhase(__VA_ARGS__))
#define registerPipelineEarlySimplificationEPCallback(...)                                         \
  registerPipelineEarlySimplificationEPCallback(ignoringLTOPhase(__VA_ARGS__))

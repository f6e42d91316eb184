// llvm-plugin includes this header from the place it had before LLVM 22.
#pragma once

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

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

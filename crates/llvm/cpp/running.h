// What the pass that is running on this thread may ask of LLVM's analyses.
#pragma once

#include <llvm/IR/PassManager.h>

namespace pebble {

// Null outside a pass.
inline thread_local llvm::FunctionAnalysisManager *RunningAnalyses = nullptr;

} // namespace pebble

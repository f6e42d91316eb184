//! The pass that prints how many instructions each function has.

use llvm_plugin::inkwell::module::Module;
use llvm_plugin::{LlvmModulePass, ModuleAnalysisManager, PreservedAnalyses};
use pebble_llvm::Function;

use crate::host::{self, report};

pub const INSTRUCTION_COUNT: &str = "print<pebble-icount>";

pub struct InstructionCount;

impl InstructionCount {
    pub fn print(function: Function<'_>) {
        if function.is_defined() {
            let count: usize = function.blocks().map(|block| block.instructions().count()).sum();
            report::print(&format!("pebble-icount: @{} {count}\n", function.value().name()));
        }
    }
}

impl LlvmModulePass for InstructionCount {
    fn run_pass(&self, module: &mut Module<'_>, _: &ModuleAnalysisManager) -> PreservedAnalyses {
        module.get_functions().for_each(|function| Self::print(host::function(&function)));
        PreservedAnalyses::All
    }
}

//! The pass that prints how many instructions each function has.

use std::ffi::CStr;

use llvm_plugin::inkwell::module::Module;
use llvm_plugin::inkwell::values::FunctionValue;
use llvm_plugin::{
    FunctionAnalysisManager, LlvmFunctionPass, LlvmModulePass, ModuleAnalysisManager,
    PreservedAnalyses,
};
use pebble_llvm::Function;
use pebble_llvm::pass::Identity;

use crate::{adapter, output};

pub struct InstructionCount;

impl InstructionCount {
    pub const NAME: &CStr = c"print<pebble-icount>";

    pub fn is_named(element: &str) -> bool {
        element.as_bytes() == Self::NAME.to_bytes()
    }

    pub fn identity() -> Identity {
        Identity { name: Self::NAME, text: Self::NAME.to_string_lossy().into(), is_required: true }
    }
}

fn print(function: Function<'_>) {
    if function.is_defined() {
        let count: usize = function.blocks().map(|block| block.instructions().count()).sum();
        output::print(function, &format!("pebble-icount: {} {count}\n", output::name(function)));
    }
}

impl LlvmModulePass for InstructionCount {
    fn run_pass(&self, module: &mut Module<'_>, _: &ModuleAnalysisManager) -> PreservedAnalyses {
        adapter::functions(module).for_each(print);
        PreservedAnalyses::All
    }
}

impl LlvmFunctionPass for InstructionCount {
    fn run_pass(
        &self,
        function: &mut FunctionValue<'_>,
        _: &FunctionAnalysisManager,
    ) -> PreservedAnalyses {
        print(adapter::function(function));
        PreservedAnalyses::All
    }
}

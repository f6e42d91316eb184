//! Between llvm-plugin and a newer LLVM: the symbol that loads the plugin, and the crate's handles as ours.
#![allow(unsafe_code)]

use std::ffi::{c_char, c_void};
use std::mem::transmute_copy;

use llvm_plugin::inkwell::module::Module;
use llvm_plugin::inkwell::values::{AsValueRef, FunctionValue};
use llvm_plugin::{
    FunctionPassManager, LlvmFunctionPass, LlvmModulePass, ModulePassManager, PassBuilder,
};
use pebble_llvm::pass::{Identity, Instrumentation};
use pebble_llvm::{Editor, Function};

/// No host accepts it.
const NO_API_VERSION: u32 = 0;

/// The host has room for just the fields that it knows, and the last came with LLVM 22.
#[repr(C)]
pub struct PassPluginLibraryInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: unsafe extern "C" fn(*mut c_void),
    #[cfg(has_pre_code_gen)]
    pre_code_gen: *const c_void,
}

unsafe extern "C" fn register(builder: *mut c_void) {
    unsafe { crate::register(&mut PassBuilder::from_raw(builder), &Instrumentation::of(builder)) }
}

#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> PassPluginLibraryInfo {
    let refusal = pebble_llvm::pass::require_own_host().err().map(|[own, host]| {
        _ = crate::output::write(&format!(
            "error: this libpebble.so is for LLVM {own}, and cannot be loaded into LLVM {host}; \
             build Pebble with LLVM_CONFIG set to the llvm-config of that\n"
        ));
        NO_API_VERSION
    });
    PassPluginLibraryInfo {
        api_version: refusal.unwrap_or_else(llvm_plugin::get_llvm_plugin_api_version__),
        name: c"pebble".as_ptr(),
        version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        register,
        #[cfg(has_pre_code_gen)]
        pre_code_gen: std::ptr::null(),
    }
}

// Each manager is a private pointer and nothing else, which is how the two functions below get at it.
const _: () = assert!(
    size_of::<FunctionPassManager>() == size_of::<*mut c_void>()
        && size_of::<ModulePassManager>() == size_of::<*mut c_void>()
);

pub fn add_function_pass(
    manager: &mut FunctionPassManager,
    pass: impl LlvmFunctionPass,
    identity: &Identity,
) {
    manager.add_pass(pass);
    unsafe {
        identity.give_to_last_function_pass(transmute_copy::<FunctionPassManager, _>(manager))
    }
}

/// `add` has to add one pass, with [`add_function_pass`].
pub fn replace_instcombine(
    instrumentation: &Instrumentation,
    add: impl Fn(&mut FunctionPassManager) + 'static,
) {
    unsafe {
        instrumentation
            .replace_instcombine(move |manager| add(&mut FunctionPassManager::from_raw(manager)))
    }
}

pub fn add_module_pass(
    manager: &mut ModulePassManager,
    pass: impl LlvmModulePass,
    identity: &Identity,
) {
    manager.add_pass(pass);
    unsafe { identity.give_to_last_module_pass(transmute_copy::<ModulePassManager, _>(manager)) }
}

/// Takes only the pointer from llvm-plugin's inkwell, which is too old to read our LLVM's IR.
pub fn function<'f>(function: &'f FunctionValue<'_>) -> Function<'f> {
    unsafe { Function::from_raw(function.as_value_ref().cast()) }
}

pub fn functions<'f>(module: &'f Module<'_>) -> impl Iterator<Item = Function<'f>> {
    module
        .get_functions()
        .map(|function| unsafe { Function::from_raw(function.as_value_ref().cast()) })
}

pub fn edit<T>(function: &mut FunctionValue<'_>, edit: impl FnOnce(&mut Editor<'_>) -> T) -> T {
    unsafe { Editor::with(function.as_value_ref().cast(), edit) }
}

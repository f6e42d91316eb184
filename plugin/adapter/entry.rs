//! The symbol through which LLVM 22 loads the plugin.
#![allow(unsafe_code)]

use std::ffi::{c_char, c_void};

#[repr(C)]
pub struct PassPluginLibraryInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: unsafe extern "C" fn(*mut c_void),
    pre_code_gen: *const c_void,
}

unsafe extern "C" fn register(builder: *mut c_void) {
    unsafe { crate::host::register(builder) };
    crate::register(&mut unsafe { llvm_plugin::PassBuilder::from_raw(builder) });
}

#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> PassPluginLibraryInfo {
    PassPluginLibraryInfo {
        api_version: llvm_plugin::get_llvm_plugin_api_version__(),
        name: c"pebble".as_ptr(),
        version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        register,
        pre_code_gen: std::ptr::null(),
    }
}

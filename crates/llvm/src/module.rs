//! Modules, read by LLVM's own parser and checked by its verifier.

use std::sync::Once;

use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::values::AsValueRef;

use crate::Function;
use crate::sys::ir_reader::LLVMParseIRInContext2;
use crate::sys::prelude::LLVMModuleRef;

unsafe extern "C" {
    fn pebble_is_little_endian(module: LLVMModuleRef) -> bool;
    fn pebble_has_64_bit_pointers(module: LLVMModuleRef) -> bool;
}

/// The version of the LLVM that is linked, such as `22.1.8`.
pub fn version() -> String {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{major}.{minor}.{patch}")
}

pub struct Module<'c>(inkwell::module::Module<'c>);

impl Module<'_> {
    /// Parses and verifies IR as text or bitcode, and lends it to `read`. An error is LLVM's
    /// diagnostic, with `name` as the file.
    pub fn with_parsed<T>(
        name: &str,
        bytes: &[u8],
        read: impl FnOnce(&Module<'_>) -> T,
    ) -> Result<T, String> {
        static CONFIGURED: Once = Once::new();
        // Upgrading debug information runs the verifier in a mode that aborts the process.
        CONFIGURED.call_once(|| unsafe {
            let arguments = [c"pebble".as_ptr(), c"-disable-auto-upgrade-debug-info".as_ptr()];
            crate::sys::support::LLVMParseCommandLineOptions(2, arguments.as_ptr(), c"".as_ptr());
        });

        let (context, buffer) =
            (Context::create(), MemoryBuffer::create_from_memory_range_copy(bytes, name));
        // inkwell's own wrapper of this call leaks the buffer.
        let module = unsafe {
            let (mut module, mut message) = (std::ptr::null_mut(), std::ptr::null_mut());
            if LLVMParseIRInContext2(context.raw(), buffer.as_mut_ptr(), &mut module, &mut message)
                != 0
            {
                return Err(crate::take_message(message).trim_end().to_owned());
            }
            inkwell::module::Module::new(module)
        };
        module.verify().map_err(|faults| {
            format!(
                "{name}: error: the module is not valid IR: {}",
                faults.to_string_lossy().trim_end()
            )
        })?;
        Ok(read(&Module(module)))
    }

    pub(crate) fn raw(&self) -> LLVMModuleRef {
        self.0.as_mut_ptr()
    }

    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        self.0
            .get_functions()
            .map(|function| unsafe { Function::from_raw(function.as_value_ref()) })
    }

    pub fn data_layout(&self) -> String {
        self.0.get_data_layout().as_str().to_string_lossy().into_owned()
    }

    pub fn is_little_endian(&self) -> bool {
        unsafe { pebble_is_little_endian(self.raw()) }
    }

    pub fn has_64_bit_pointers(&self) -> bool {
        unsafe { pebble_has_64_bit_pointers(self.raw()) }
    }
}

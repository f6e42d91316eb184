//! Modules, read by LLVM's own parser and checked by its verifier.

use std::sync::Once;

use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;

use pebble_ir::{AddressStep, Wrap};

use crate::sys::core::*;
use crate::sys::prelude::{LLVMContextRef, LLVMMemoryBufferRef, LLVMModuleRef};
use crate::sys::target::{LLVMGetModuleDataLayout, LLVMOffsetOfElement};
use crate::sys::{LLVMGEPFlagInBounds, LLVMGEPFlagNUSW, LLVMGEPFlagNUW};
use crate::{Function, Opcode, Type, TypeKind, Value};

unsafe extern "C" {
    fn pebble_parse(
        context: LLVMContextRef,
        buffer: LLVMMemoryBufferRef,
        message: &mut *mut std::ffi::c_char,
    ) -> LLVMModuleRef;
    fn pebble_is_big_endian(module: LLVMModuleRef) -> bool;
    fn pebble_allocated_bytes(module: LLVMModuleRef, ty: Type<'_>) -> u64;
    fn pebble_space(module: LLVMModuleRef, number: u32, bits: &mut [u32; 2]) -> bool;
    fn pebble_address_steps(
        module: LLVMModuleRef,
        address: Value<'_>,
        bytes: *mut u64,
        is_field: *mut bool,
    ) -> bool;
}

/// The version of the LLVM that is linked, such as `22.1.8`.
pub fn version() -> String {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{major}.{minor}.{patch}")
}

pub fn major_version() -> u32 {
    inkwell::support::get_llvm_version().0
}

pub struct Module<'c>(LLVMModuleRef, std::marker::PhantomData<&'c ()>);

impl Module<'_> {
    /// Parses and verifies IR as text or bitcode, and lends it to `read`. An error is LLVM's
    /// diagnostic, with `name` as the file.
    pub fn with_parsed<T>(
        name: &str,
        bytes: &[u8],
        read: impl for<'m> FnOnce(&'m Module<'m>) -> T,
    ) -> Result<T, String> {
        static CONFIGURED: Once = Once::new();
        // Upgrading debug information runs the verifier in a mode that aborts the process.
        CONFIGURED.call_once(|| unsafe {
            let arguments = [c"pebble".as_ptr(), c"-disable-auto-upgrade-debug-info".as_ptr()];
            crate::sys::support::LLVMParseCommandLineOptions(2, arguments.as_ptr(), c"".as_ptr());
        });

        let (context, buffer) =
            (Context::create(), MemoryBuffer::create_from_memory_range_copy(bytes, name));
        let module = unsafe {
            let mut message = std::ptr::null_mut();
            let module = pebble_parse(context.raw(), buffer.as_mut_ptr(), &mut message);
            if module.is_null() {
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
        Ok(read(&Module(module.as_mut_ptr(), std::marker::PhantomData)))
    }

    pub(crate) fn raw(&self) -> LLVMModuleRef {
        self.0
    }

    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        let present =
            |function: crate::sys::prelude::LLVMValueRef| (!function.is_null()).then_some(function);
        let first = present(unsafe { LLVMGetFirstFunction(self.0) });
        std::iter::successors(first, move |function| {
            present(unsafe { LLVMGetNextFunction(*function) })
        })
        .map(|function| unsafe { Function::from_raw(function) })
    }

    pub fn text(&self) -> String {
        unsafe { crate::take_message(LLVMPrintModuleToString(self.0)) }
    }

    pub fn data_layout(&self) -> String {
        unsafe { std::ffi::CStr::from_ptr(LLVMGetDataLayoutStr(self.0)) }
            .to_string_lossy()
            .into_owned()
    }

    pub fn triple(&self) -> String {
        unsafe { std::ffi::CStr::from_ptr(LLVMGetTarget(self.0)) }.to_string_lossy().into_owned()
    }

    pub fn assembly(&self) -> Vec<u8> {
        let mut length = 0;
        unsafe {
            std::slice::from_raw_parts(
                LLVMGetModuleInlineAsm(self.raw(), &mut length).cast(),
                length,
            )
        }
        .to_vec()
    }

    pub fn is_big_endian(&self) -> bool {
        unsafe { pebble_is_big_endian(self.raw()) }
    }

    /// With the padding that an array of it has. `None` unless that is fixed.
    pub fn allocated_bytes(&self, ty: Type<'_>) -> Option<u64> {
        Some(unsafe { pebble_allocated_bytes(self.raw(), ty) }).filter(|bytes| *bytes != u64::MAX)
    }

    /// The fields of a structure of fixed size, each with its offset.
    pub fn fields<'m>(&self, ty: Type<'m>) -> Option<Vec<(u64, Type<'m>)>> {
        self.allocated_bytes(ty).filter(|_| ty.kind() == TypeKind::LLVMStructTypeKind)?;
        let field = |index| unsafe {
            let offset = LLVMOffsetOfElement(LLVMGetModuleDataLayout(self.raw()), ty.raw(), index);
            (offset, Type::from_raw(LLVMStructGetTypeAtIndex(ty.raw(), index)))
        };
        Some((0..unsafe { LLVMCountStructElementTypes(ty.raw()) }).map(field).collect())
    }

    /// How many bits a pointer of that address space has, and an offset; and whether it is just an address.
    pub fn space(&self, number: u32) -> ([u32; 2], bool) {
        let mut bits = [0; 2];
        let is_integral = unsafe { pebble_space(self.raw(), number, &mut bits) };
        (bits, is_integral)
    }

    /// Of a `getelementptr`, as an instruction or a constant, over types of fixed size.
    pub fn address_steps(&self, address: Value<'_>) -> Option<(Vec<AddressStep>, Wrap)> {
        let (opcode, count) = match address.as_instruction().filter(|found| found.block().is_some())
        {
            Some(instruction) => (instruction.opcode(), instruction.operands().count()),
            None => address
                .as_constant()?
                .expression()
                .map(|(opcode, operands)| (opcode, operands.len()))?,
        };
        (opcode == Opcode::LLVMGetElementPtr).then_some(())?;
        let (mut bytes, mut is_field) = (vec![0; count - 1], vec![false; count - 1]);
        unsafe {
            pebble_address_steps(self.raw(), address, bytes.as_mut_ptr(), is_field.as_mut_ptr())
        }
        .then_some(())?;
        let step = |(bytes, is_field)| {
            if is_field { AddressStep::Field(bytes) } else { AddressStep::Scaled(bytes) }
        };
        let flags = unsafe { LLVMGEPGetNoWrapFlags(address.raw()) };
        let [inbounds, nusw, nuw] =
            [LLVMGEPFlagInBounds, LLVMGEPFlagNUSW, LLVMGEPFlagNUW].map(|flag| flags & flag != 0);
        Some((bytes.into_iter().zip(is_field).map(step).collect(), Wrap { inbounds, nusw, nuw }))
    }
}

//! What a pass needs of its host: options, diagnostics, and a name in the pipeline.

use std::ffi::{CStr, OsStr, c_char, c_void};
use std::marker::PhantomData;

use crate::sys::core::LLVMGetValueContext;
use crate::sys::prelude::LLVMContextRef;
use crate::{Function, Instruction, Text};

#[repr(C)]
struct RawIdentity {
    name: *const c_char,
    text: *const u8,
    text_length: usize,
    is_required: bool,
}

unsafe extern "C" {
    safe fn pebble_rules_option(index: usize) -> *const c_char;
    safe fn pebble_time_phases_option() -> bool;
    safe fn pebble_is_second_copy() -> bool;
    safe fn pebble_replace_option() -> bool;
    fn pebble_replace_instcombine(
        builder: *mut c_void,
        state: *mut c_void,
        is_wanted: extern "C" fn() -> bool,
        add: unsafe extern "C" fn(*mut c_void, *mut c_void),
        free: unsafe extern "C" fn(*mut c_void),
    );
    fn pebble_name_last_function_pass(manager: *mut c_void, identity: &RawIdentity);
    fn pebble_name_last_module_pass(manager: *mut c_void, identity: &RawIdentity);
    fn pebble_record(builder: *mut c_void, folder: *const u8, length: usize) -> bool;
    fn pebble_declare_pass(builder: *mut c_void, name: *const c_char);
    fn pebble_before_module_passes(
        builder: *mut c_void,
        state: *mut c_void,
        call: unsafe extern "C" fn(*mut c_void, Reporter<'_>, bool),
        free: unsafe extern "C" fn(*mut c_void),
    );
    fn pebble_diagnose(context: Reporter<'_>, is_error: bool, text: *const u8, length: usize);
    fn pebble_wants_remarks(context: Reporter<'_>) -> bool;
    fn pebble_wants_misses(context: Reporter<'_>) -> bool;
    fn pebble_missed(at: Instruction<'_>, rule: Text, reasons: Text);
    safe fn pebble_is_own_host(majors: &mut [u32; 2]) -> bool;
    fn pebble_remark(at: Instruction<'_>, rule: *const u8, length: usize);
}

/// It names the folder for [`Instrumentation::record`] to the plugin.
pub const RECORDING_VARIABLE: &str = "PEBBLE_RECORDING";

/// Fails with the major version that this was built for, and that of the process's LLVM. Nothing else of LLVM may be
/// called then.
pub fn require_own_host() -> Result<(), [u32; 2]> {
    let mut majors = [0; 2];
    pebble_is_own_host(&mut majors).then_some(()).ok_or(majors)
}

/// The values of `-pebble-rules`.
pub fn rules_option() -> Vec<String> {
    let values = (0..).map(|index| pebble_rules_option(index)).take_while(|value| !value.is_null());
    values.map(|value| unsafe { CStr::from_ptr(value) }.to_string_lossy().into_owned()).collect()
}

/// Whether the process had loaded the plugin before, from another file.
pub fn is_second_copy() -> bool {
    pebble_is_second_copy()
}

pub fn time_phases_option() -> bool {
    pebble_time_phases_option()
}

pub fn replace_option() -> bool {
    pebble_replace_option()
}

/// How LLVM knows a pass.
pub struct Identity {
    /// For `-print-after` and `-time-passes`.
    pub name: &'static CStr,
    /// For `-print-pipeline-passes`: with the parameters.
    pub text: String,
    /// It runs on `optnone` functions too.
    pub is_required: bool,
}

impl Identity {
    fn raw(&self) -> RawIdentity {
        let Self { name, text, is_required } = self;
        RawIdentity {
            name: name.as_ptr(),
            text: text.as_ptr(),
            text_length: text.len(),
            is_required: *is_required,
        }
    }

    /// # Safety
    /// `manager` must be an `llvm::FunctionPassManager` whose last pass leaves the control flow alone.
    pub unsafe fn give_to_last_function_pass(&self, manager: *mut c_void) {
        unsafe { pebble_name_last_function_pass(manager, &self.raw()) }
    }

    /// # Safety
    /// `manager` must be an `llvm::ModulePassManager` whose last pass leaves the control flow alone.
    pub unsafe fn give_to_last_module_pass(&self, manager: *mut c_void) {
        unsafe { pebble_name_last_module_pass(manager, &self.raw()) }
    }
}

/// The instrumentation of the pipelines that one `PassBuilder` makes.
pub struct Instrumentation(*mut c_void);

impl Instrumentation {
    /// # Safety
    /// `builder` must be an `llvm::PassBuilder` that outlives the result.
    pub unsafe fn of(builder: *mut c_void) -> Self {
        Self(builder)
    }

    /// Has each pass's change to each function written down in `folder`. False if that is being done already.
    pub fn record(&self, folder: &OsStr) -> bool {
        unsafe { pebble_record(self.0, folder.as_encoded_bytes().as_ptr(), folder.len()) }
    }

    /// Lets options such as `-print-after` select the pass.
    pub fn declare_pass(&self, name: &'static CStr) {
        unsafe { pebble_declare_pass(self.0, name.as_ptr()) }
    }

    /// A module without functions has these too, but no function pass. The callback is told whether it has functions,
    /// and all are `optnone`.
    pub fn before_module_passes<F: Fn(Reporter<'_>, bool) + 'static>(&self, callback: F) {
        unsafe extern "C" fn call<F: Fn(Reporter<'_>, bool)>(
            state: *mut c_void,
            reporter: Reporter<'_>,
            is_all_optnone: bool,
        ) {
            unsafe { (*state.cast::<F>())(reporter, is_all_optnone) }
        }

        let state = Box::into_raw(Box::new(callback)).cast();
        unsafe { pebble_before_module_passes(self.0, state, call::<F>, free::<F>) }
    }

    /// Under `-pebble-replace-instcombine`, puts what `add` adds in the place of each InstCombine.
    ///
    /// # Safety
    /// `add` must add one pass to the `llvm::FunctionPassManager` that it is given, and give it an
    /// [`Identity`].
    pub unsafe fn replace_instcombine<F: Fn(*mut c_void) + 'static>(&self, add: F) {
        unsafe extern "C" fn call<F: Fn(*mut c_void)>(state: *mut c_void, manager: *mut c_void) {
            unsafe { (*state.cast::<F>())(manager) }
        }
        let state = Box::into_raw(Box::new(add)).cast();
        unsafe {
            pebble_replace_instcombine(self.0, state, pebble_replace_option, call::<F>, free::<F>)
        }
    }
}

unsafe extern "C" fn free<F>(state: *mut c_void) {
    drop(unsafe { Box::from_raw(state.cast::<F>()) })
}

/// The diagnostics of one compilation.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Reporter<'m>(LLVMContextRef, PhantomData<&'m ()>);

impl<'m> Reporter<'m> {
    pub fn of(function: Function<'m>) -> Self {
        Self(unsafe { LLVMGetValueContext(function.value().raw()) }, PhantomData)
    }

    /// Fails the compilation. `opt` and `clang` go on to the end of their pipeline first.
    pub fn error(self, text: &str) {
        unsafe { pebble_diagnose(self, true, text.as_ptr(), text.len()) }
    }

    pub fn warning(self, text: &str) {
        unsafe { pebble_diagnose(self, false, text.as_ptr(), text.len()) }
    }

    pub fn wants_remarks(self) -> bool {
        unsafe { pebble_wants_remarks(self) }
    }

    pub fn wants_misses(self) -> bool {
        unsafe { pebble_wants_misses(self) }
    }

    pub fn missed(self, at: Instruction<'m>, rule: &str, reasons: &str) {
        let [rule, reasons] = [rule, reasons].map(|own| Text(own.as_ptr(), own.len()));
        unsafe { pebble_missed(at, rule, reasons) }
    }

    pub fn remark(self, at: Instruction<'m>, rule: &str) {
        unsafe { pebble_remark(at, rule.as_ptr(), rule.len()) }
    }
}

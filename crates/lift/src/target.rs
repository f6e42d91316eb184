//! The machine that a module is compiled for.

use pebble_llvm::Module;

/// What is empty is left to LLVM's defaults.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Target {
    pub triple: String,
    pub processor: String,
    pub features: String,
}

impl Target {
    /// By its function that asks for the fewest features: others may be for a processor that is detected at run time.
    pub(crate) fn of(module: &Module<'_>) -> Self {
        let defined = module.functions().filter(|function| function.is_defined());
        let each = defined
            .map(|function| ["target-cpu", "target-features"].map(|key| function.setting(key)));
        let [processor, features] =
            each.min_by_key(|[_, features]| features.len()).unwrap_or_default();
        Self { triple: module.triple(), processor, features }
    }
}

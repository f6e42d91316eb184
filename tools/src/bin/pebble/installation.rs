//! Finds the plugin and LLVM's tools.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;

/// Beside the binary in a build folder, or in `lib/pebble` of the prefix that it is installed in.
pub fn plugin() -> anyhow::Result<PathBuf> {
    if let Some(path) = std::env::var_os("PEBBLE_PLUGIN") {
        return std::fs::canonicalize(&path)
            .with_context(|| format!("PEBBLE_PLUGIN is {}", path.display()));
    }
    let binary = std::env::current_exe().context("cannot tell where pebble is installed")?;
    let mut places = ["libpebble.so", "../lib/pebble/libpebble.so"]
        .into_iter()
        .map(|place| binary.with_file_name(place));
    places.find_map(|place| place.canonicalize().ok()).context(
        "libpebble.so is not installed with this binary; `cargo install` gives only the binaries. \
         Run `make install` in a clone of Pebble, or set PEBBLE_PLUGIN to the plugin's path",
    )
}

/// That of the LLVM that Pebble was built with.
pub fn opt() -> anyhow::Result<PathBuf> {
    let major = pebble_llvm::major_version();
    let is_ours = |program: &PathBuf| {
        let output = Command::new(program).arg("--version").output();
        output.is_ok_and(|output| {
            String::from_utf8_lossy(&output.stdout).contains(&format!("LLVM version {major}."))
        })
    };
    let candidates = match std::env::var_os("PEBBLE_OPT") {
        Some(named) => vec![named.into()],
        None => vec![
            PathBuf::from(env!("PEBBLE_LLVM_BIN")).join("opt"),
            format!("opt-{major}").into(),
            "opt".into(),
        ],
    };
    candidates.into_iter().find(is_ours).with_context(|| {
        format!(
            "LLVM {major}'s opt was not found. Install it with `apt-get install llvm-{major}` or \
             conda-forge's llvm-tools={major}, or set PEBBLE_OPT to its path"
        )
    })
}

/// It is beside [`opt`], and named like it.
pub fn llc(opt: &Path) -> PathBuf {
    opt.with_file_name(
        opt.file_name().unwrap_or_default().to_string_lossy().replacen("opt", "llc", 1),
    )
}

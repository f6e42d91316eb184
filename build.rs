//! Links the plugin so that its host loads it quickly, and keeps it.

include!("scripts/llvm_build.rs");

fn main() {
    // The plugin's options stay registered with the host, and point into it.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    // Of the many functions of LLVM that it names, a compile calls few.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,lazy");
    // llvm-plugin asks for `-lLLVM`, and finds the empty one there first.
    println!("cargo::rustc-link-search=native={}/plugin/adapter/lib", env!("CARGO_MANIFEST_DIR"));

    let version = llvm_config(".", &["--version"]);
    let major = version.split('.').next().unwrap_or_default();
    println!("cargo::rustc-check-cfg=cfg(has_pre_code_gen)");
    if major == "22" {
        println!("cargo::rustc-cfg=has_pre_code_gen");
    }
    // Cargo does not know that llvm-plugin depends on LLVM_CONFIG. If it is stale, the link fails on this name.
    println!(
        "cargo::rustc-link-arg-cdylib=-Wl,--defsym=pebble_adapter=run_cargo_clean_unless_built_for_llvm_{major}"
    );
}

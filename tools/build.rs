//! Links LLVM's parser statically: loading `libLLVM.so` takes longer than most checks do.

include!("../scripts/llvm_build.rs");

fn main() {
    println!("cargo::rustc-env=PEBBLE_LLVM_BIN={}", llvm_config("..", &["--bindir"]));
    let libraries = llvm_config("..", &["--libdir"]);
    // conda-forge's LLVM needs the C++ library that comes with it, which is newer than the system's.
    if std::path::Path::new(&libraries).join("libstdc++.so").exists() {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{libraries}");
    }
    for library in
        llvm_config("..", &["--link-static", "--libs", "irreader", "analysis", "executionengine"])
            .split_whitespace()
    {
        // As arguments they come after every Rust crate, whose C++ needs them.
        println!("cargo::rustc-link-arg={library}");
    }
    // Of LLVM's system libraries, only those that the linked code refers to are loaded.
    println!("cargo::rustc-link-arg=-Wl,--as-needed");
    for library in ["z", "zstd", "stdc++", "m", "c"] {
        println!("cargo::rustc-link-arg=-l{library}");
    }
}

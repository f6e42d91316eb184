//! Links LLVM's parser statically: loading `libLLVM.so` takes longer than most checks do.

include!("../scripts/llvm_build.rs");

fn main() {
    println!("cargo::rustc-env=PEBBLE_LLVM_BIN={}", llvm_config("..", &["--bindir"]));
    let libraries = llvm_config("..", &["--libdir"]);
    println!("cargo::rustc-link-search=native={libraries}");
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

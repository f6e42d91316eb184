include!("../../scripts/cxx_build.rs");

fn main() {
    // llvm-sys asks for libffi, which a conda-forge LLVM keeps beside its own libraries.
    println!("cargo::rustc-link-search=native={}", llvm_config("../..", &["--libdir"]));
    compile_against_llvm("../..", "src/read.cpp", "pebble-read");
    compile_against_llvm("../..", "src/describe.cpp", "pebble-describe");
}

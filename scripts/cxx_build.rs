// Included by each build script that compiles C++ against LLVM's headers.

include!("llvm_build.rs");

fn compile_against_llvm(root: &str, file: &str, library: &str) {
    println!("cargo::rerun-if-changed={file}");
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .flags(["-isystem", &llvm_config(root, &["--includedir"]), "-fno-exceptions", "-fno-rtti"])
        .define("NDEBUG", None)
        .file(file)
        .compile(library);
}

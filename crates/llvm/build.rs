include!("../../scripts/cxx_build.rs");

fn main() {
    compile_against_llvm("../..", "src/read.cpp", "pebble-read");
    compile_against_llvm("../..", "src/describe.cpp", "pebble-describe");
}

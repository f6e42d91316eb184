include!("scripts/cxx_build.rs");

fn main() {
    compile_against_llvm(".", "plugin/host/host.cpp", "pebble-host");
}

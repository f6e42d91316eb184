//! Links the plugin so that its host loads it quickly, and keeps it.

fn main() {
    // The plugin's options stay registered with the host, and point into it.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    // Of the many functions of LLVM that it names, a compile calls few.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,lazy");
}

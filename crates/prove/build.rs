//! Takes a fingerprint of the prover's source, on which each cache entry depends.

include!("fingerprint.rs");

fn main() {
    let workspace = Path::new("../..");
    for source in prover_sources(workspace) {
        println!("cargo::rerun-if-changed={}", source.display());
    }
    println!("cargo::rustc-env=PEBBLE_PROVER={}", fingerprint(workspace));
}

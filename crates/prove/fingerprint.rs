// Included by the build script, and by its test.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

/// The folders of this crate and of all in the workspace that it depends on, and the lock file.
fn prover_sources(workspace: &Path) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::from([workspace.join("Cargo.lock")]);
    let mut pending = vec!["prove".to_owned()];
    while let Some(name) = pending.pop() {
        let folder = workspace.join("crates").join(name);
        let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).expect("it is a crate");
        if found.insert(folder) {
            let dependency = |line: &str| Some(line.strip_prefix("pebble-")?.split_once('.')?.0.to_owned());
            pending.extend(manifest.lines().filter_map(dependency));
        }
    }
    found
}

fn fingerprint(workspace: &Path) -> String {
    let mut hasher = Sha256::new();
    for source in prover_sources(workspace) {
        for entry in walkdir::WalkDir::new(source).sort_by_file_name() {
            let entry = entry.expect("the sources can be listed");
            if entry.file_type().is_file() {
                hasher.update(Sha256::digest(std::fs::read(entry.path()).expect("they can be read")));
            }
        }
    }
    format!("{:x}", hasher.finalize())
}

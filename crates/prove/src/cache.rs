//! Remembers results across processes. It only ever saves time: whatever goes wrong, the work is redone.
//!
//! Each entry is sealed by a digest of its question, its answer and the prover's source. So one that is
//! damaged or misplaced does not count, and neither does one from another prover.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

/// A digest of `parts` and of the prover's source.
pub fn digest(parts: &[impl AsRef<[u8]>]) -> String {
    digest_under(env!("PEBBLE_PROVER"), parts)
}

fn digest_under(prover: &str, parts: &[impl AsRef<[u8]>]) -> String {
    let mut hasher = Sha256::new_with_prefix(prover);
    for part in parts.iter().map(AsRef::as_ref) {
        hasher.update(part.len().to_le_bytes());
        hasher.update(part);
    }
    format!("{:x}", hasher.finalize())
}

/// The default remembers nothing.
#[derive(Default)]
pub struct Cache {
    root: Option<PathBuf>,
}

impl Cache {
    /// `$PEBBLE_CACHE`, or else `pebble` in the user's cache folder. An empty variable turns it off.
    pub fn of_user() -> Self {
        let root = match std::env::var_os("PEBBLE_CACHE") {
            Some(path) => (!path.is_empty()).then(|| PathBuf::from(path)),
            None => dirs::cache_dir().map(|folder| folder.join("pebble")),
        };
        Self { root }
    }

    fn path(&self, topic: &str, name: &[u8]) -> Option<PathBuf> {
        Some(self.root.as_ref()?.join(topic).join(digest(&[name])))
    }

    /// What was last put under `name`, if that was the answer to `question`.
    pub fn get(&self, topic: &str, name: &[u8], question: &str) -> Option<Vec<u8>> {
        let mut answer = fs::read(self.path(topic, name)?).ok()?;
        let seal = answer.split_off(answer.len().checked_sub(2 * Sha256::output_size())?);
        (seal == digest(&[question.as_bytes(), &answer]).as_bytes()).then_some(answer)
    }

    /// The file is renamed into place, so that no reader sees half of it.
    pub fn put(&self, topic: &str, name: &[u8], question: &str, answer: &[u8]) {
        let Some(path) = self.path(topic, name) else { return };
        let write = || -> std::io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(make_parent(&path)?)?;
            file.write_all(answer)?;
            file.write_all(digest(&[question.as_bytes(), answer]).as_bytes())?;
            Ok(file.persist(&path).map(drop)?)
        };
        _ = write();
    }

    pub fn log(&self, topic: &str, name: &[u8]) -> Log {
        let path = self.path(topic, name);
        let bytes = path.as_ref().and_then(|path| fs::read(path).ok()).unwrap_or_default();
        Log { path, seals: String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect() }
    }
}

fn make_parent(path: &Path) -> std::io::Result<&Path> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map(|()| folder)
}

/// Many short answers in one file, which is read once. A line is nothing but a seal.
pub struct Log {
    path: Option<PathBuf>,
    seals: FxHashSet<String>,
}

impl Log {
    pub fn has(&self, question: &str, answer: &str) -> bool {
        self.seals.contains(&digest(&[question, answer]))
    }

    /// One write for each line, so that processes do not mix theirs. It also ends a line that was cut off.
    pub fn add(&mut self, question: &str, answer: &str) {
        let seal = digest(&[question, answer]);
        let line = format!("\n{seal}");
        self.seals.insert(seal);
        let Some(path) = &self.path else { return };
        let file =
            make_parent(path).and_then(|_| OpenOptions::new().append(true).create(true).open(path));
        _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
    }
}

#[cfg(test)]
mod tests {
    include!("../fingerprint.rs");

    #[test]
    fn a_change_to_any_part_of_the_prover_changes_each_seal() {
        let copy = tempfile::tempdir().unwrap();
        let copied = std::process::Command::new("cp")
            .args(["-r", "../../crates", "../../Cargo.lock"])
            .arg(copy.path())
            .status();
        assert!(copied.unwrap().success());
        let seal = || super::digest_under(&fingerprint(copy.path()), &["question"]);
        let mut seals = BTreeSet::from([seal()]);
        assert!(seals.contains(&super::digest(&["question"])));
        for file in [
            "Cargo.lock",
            "crates/bits/src/lib.rs",
            "crates/interp/src/semantics.rs",
            "crates/solver/src/lib.rs",
            "crates/rules/src/evaluate.rs",
            "crates/prove/src/lib.rs",
        ] {
            let path = copy.path().join(file);
            std::fs::write(&path, std::fs::read_to_string(&path).unwrap() + " ").unwrap();
            assert!(seals.insert(seal()), "{file} does not count");
        }
    }
}

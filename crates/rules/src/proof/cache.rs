//! Remembers results across processes. It only ever saves time: whatever goes wrong, the work is redone.
//!
//! An entry is a file named by the digest of its question and Pebble's version. It is renamed into
//! place, so that no reader sees half of it, and starts with a digest of question and answer, so that
//! a damaged or misplaced one does not count.

use std::io::Write;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use super::Widths;
use crate::rule::Rule;

pub struct Cache {
    folder: Option<PathBuf>,
}

/// A digest of `parts` and of Pebble's version.
pub fn digest(parts: &[&str]) -> String {
    format!("{:x}", Sha256::digest(format!("{} {parts:?}", env!("CARGO_PKG_VERSION"))))
}

/// All that a proof depends on.
pub fn question(rule: &Rule, widths: &Widths) -> String {
    format!("{:?} {:?} {}", widths.0, rule.instance, rule.origin.place.text())
}

impl Cache {
    /// The folder `topic` in `$PEBBLE_CACHE`, or else in the user's cache folder. An empty variable turns it off.
    pub fn open(topic: &str) -> Self {
        let root = match std::env::var_os("PEBBLE_CACHE") {
            Some(path) => (!path.is_empty()).then(|| PathBuf::from(path)),
            None => dirs::cache_dir().map(|folder| folder.join("pebble")),
        };
        Self { folder: root.map(|root| root.join(topic)) }
    }

    pub fn get(&self, question: &str) -> Option<String> {
        let entry =
            std::fs::read_to_string(self.folder.as_ref()?.join(digest(&[question]))).ok()?;
        let (seal, answer) = entry.split_once('\n')?;
        (seal == digest(&[question, answer])).then(|| answer.to_owned())
    }

    pub fn put(&self, question: &str, answer: &str) {
        let Some(folder) = &self.folder else { return };
        let write = || -> std::io::Result<()> {
            std::fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            write!(file, "{}\n{answer}", digest(&[question, answer]))?;
            file.persist(folder.join(digest(&[question])))?;
            Ok(())
        };
        _ = write();
    }
}

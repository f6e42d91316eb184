//! What was found for each expression, appended to a file as it is found, so that a run can resume.
//!
//! A line is the digest of an expression, the digest of the rest, and the entry. A line that is cut off or
//! damaged, or is from another prover, does not count.

use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use pebble_prove::cache::digest;
use rustc_hash::FxHashMap;

const DIGEST_LENGTH: usize = 64;

pub struct Journal {
    entries: FxHashMap<String, String>,
    file: File,
    path: PathBuf,
}

impl Journal {
    pub fn open(path: &Path) -> std::io::Result<Self> {
        let (mut file, mut bytes) =
            (OpenOptions::new().read(true).append(true).create(true).open(path)?, Vec::new());
        file.read_to_end(&mut bytes)?;
        let starts_with_digest = |line: &[u8]| {
            line.iter().take(DIGEST_LENGTH).filter(|own| own.is_ascii_hexdigit()).count()
                == DIGEST_LENGTH
        };
        if !bytes.iter().all(u8::is_ascii_hexdigit)
            && !bytes.split(|own| *own == b'\n').any(starts_with_digest)
        {
            return Err(std::io::Error::other("it is some other file than a cache of the miner"));
        }
        if bytes.last().is_some_and(|last| *last != b'\n') {
            file.write_all(b"\n")?;
        }
        let entry = |line: &str| {
            let [key, seal, entry] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
                return None;
            };
            (seal == digest(&[key, entry])).then(|| (key.to_owned(), entry.to_owned()))
        };
        Ok(Self {
            entries: String::from_utf8_lossy(&bytes).lines().filter_map(entry).collect(),
            file,
            path: path.to_owned(),
        })
    }

    /// Whether `rules` is what an earlier run wrote.
    pub fn has_output(&self, rules: &str) -> bool {
        self.get(rules).is_some()
    }

    pub fn add_output(&self, rules: &str) -> Result<(), String> {
        if self.has_output(rules) { Ok(()) } else { self.put(rules, "") }
    }

    pub(super) fn get(&self, expression: &str) -> Option<String> {
        self.entries.get(&digest(&[expression])).cloned()
    }

    /// One write for each line, so that threads and processes do not mix theirs.
    pub(super) fn put(&self, expression: &str, entry: &str) -> Result<(), String> {
        let key = digest(&[expression]);
        let line = format!("{key} {} {entry}\n", digest(&[&key, entry]));
        (&self.file)
            .write_all(line.as_bytes())
            .map_err(|cause| format!("cannot write {}: {cause}", self.path.display()))
    }
}

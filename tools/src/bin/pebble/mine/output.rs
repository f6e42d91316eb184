//! Writes the rule file without losing anything that is not the miner's own.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use pebble_synth::mine::Journal;
use pebble_tools::print;

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || same_file::is_same_file(a, b).unwrap_or(false)
}

pub fn require_file(path: &Path) -> anyhow::Result<()> {
    ensure!(path.is_file() || !path.exists(), "it is not a regular file");
    Ok(())
}

/// Whoever reads `path` meanwhile sees the old rules or the new ones. What it held is kept beside it,
/// unless `journal` knows that as the output of an earlier run.
pub fn replace(path: &Path, text: &str, journal: &Journal) -> anyhow::Result<()> {
    // Opening it makes the target of a link that dangles, and it is the target that is replaced.
    if path.is_symlink() && !path.exists() {
        std::fs::File::create(path)?;
    }
    let path = &if path.is_symlink() { path.canonicalize()? } else { path.to_owned() };
    let old = if path.exists() { std::fs::read(path)? } else { Vec::new() };
    if !(old.is_empty()
        || old == text.as_bytes()
        || journal.has_output(&String::from_utf8_lossy(&old)))
    {
        let mut names = (1..).map(|number| with_suffix(path, &format!(".~{number}~")));
        let backup = names.find(|name| !name.exists()).expect("the numbers do not end");
        std::fs::copy(path, &backup)?;
        print(format!("kept the former {} as {}", path.display(), backup.display()));
    }
    journal.add_output(text).map_err(|cause| anyhow!(cause))?;
    let mut builder = tempfile::Builder::new();
    let mut file = builder
        .permissions(PermissionsExt::from_mode(0o666))
        .tempfile_in(path.with_file_name("."))?;
    if let Ok(former) = path.metadata() {
        file.as_file().set_permissions(former.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    Ok(file.persist(path).map(drop)?)
}

//! From names of tables and files to a table.

use std::path::Path;

use itertools::Itertools;
use pebble_prove::cache::Cache;
use pebble_rules::{Diagnostic, Image, Source, Table};

use crate::built_in;

/// Where the rules of an image may fire without a proof on first use.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trust {
    Nowhere,
    /// The tests prove them there.
    AtStandardWidths,
    /// `base` is specified to do what the hand-written engine does.
    Everywhere,
}

#[derive(Default)]
pub struct Loaded {
    /// The rules that are well formed.
    pub table: Table,
    pub faults: Vec<Diagnostic>,
    /// For each image of the table.
    pub(crate) trust: Vec<Trust>,
}

impl Loaded {
    pub fn is_built_in(&self, rule: usize) -> bool {
        self.trust[self.table.part_of(rule)] != Trust::Nowhere
    }
}

/// Loads built-in tables by name and files by path. An earlier one has priority.
pub fn load(names: &[impl AsRef<str>], cache: &Cache) -> Loaded {
    let mut loaded = Loaded::default();
    for name in names.iter().map(AsRef::as_ref) {
        let (image, trust) = match built_in::image(name) {
            Some(image) if name == "base" => (image, Trust::Everywhere),
            Some(image) => (image, Trust::AtStandardWidths),
            None => {
                let (image, faults) = compile_file(Path::new(name), cache);
                loaded.faults.extend(faults);
                (image, Trust::Nowhere)
            }
        };
        loaded.table.push(image);
        loaded.trust.push(trust);
    }
    loaded
}

fn compile_file(path: &Path, cache: &Cache) -> (Image, Vec<Diagnostic>) {
    const TOPIC: &str = "tables";
    let source = match Source::read(path) {
        Ok(source) => source,
        Err(fault) if path.exists() || path == "-" => return (Image::compile(&[]).0, vec![fault]),
        Err(fault) => {
            let note = format!("the built-in tables are: {}", built_in::names().format(", "));
            return (Image::compile(&[]).0, vec![fault.note(note)]);
        }
    };
    // An image holds the name as it was given, which may be the same for the files of two projects.
    let name = format!("{:?} {}", std::path::absolute(path).ok(), source.name);
    let cached = cache.get(TOPIC, name.as_bytes(), &source.text);
    if let Some(image) = cached.and_then(Image::from_bytes) {
        return (image, Vec::new());
    }
    let (image, faults) = Image::compile(std::slice::from_ref(&source));
    if faults.is_empty() {
        cache.put(TOPIC, name.as_bytes(), &source.text, image.bytes());
    }
    (image, faults)
}

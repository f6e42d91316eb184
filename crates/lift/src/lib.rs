//! Translates LLVM IR into Pebble's. Nothing is dropped: what has no meaning there is kept as text,
//! so that a checker can refuse it by name or compare it.

mod attributes;
mod call;
mod float;
mod function;
mod guesses;
mod instruction;
mod metadata;
mod module;
mod names;
mod nesting;
mod quote;
mod target;

pub use quote::{Quoted, quote};
pub use target::Target;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
pub use names::{global_name, written_global};
use pebble_ir::{Function, Module};

/// Far above the bitcode of a whole large program.
const MAX_FILE_BYTES: u64 = 1 << 30;
const FUNCTIONS_NAMED: usize = 12;
const BITCODE_MAGIC: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];
const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {0}: {1}")]
    Unreadable(String, std::io::Error),
    #[error("{0} is over the limit of {limit} MiB", limit = MAX_FILE_BYTES >> 20)]
    TooLarge(String),
    #[error("{0}:{1}: brackets nest over the limit of {limit} deep", limit = nesting::MAX_NESTING)]
    TooDeep(String, usize),
    #[error("{0} is UTF-16 text: save it as UTF-8")]
    Utf16(String),
    #[error("{file} does not define {name}; it defines {defined}")]
    Missing { file: String, name: String, defined: String },
    /// LLVM's diagnostic, which starts with the file and the place.
    #[error("{0}")]
    Malformed(String),
}

/// The defined functions of a module, in order.
#[derive(Debug)]
pub struct Lifted {
    pub functions: Vec<Function>,
    pub data_layout: String,
    pub module: Arc<Module>,
    pub target: Target,
    /// What stands in `module asm`.
    pub assembly: Vec<u8>,
    /// How many of the functions LLVM's passes skip.
    pub optnone_count: usize,
    file: String,
    /// The functions that were not asked for.
    others: Vec<String>,
}

impl Lifted {
    /// The function with this name, which includes the `@`.
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.name == name)
    }

    /// Like [`Self::function`], with an error that says which ones there are.
    pub fn require(&self, name: &str) -> Result<&Function, Error> {
        self.function(name).ok_or_else(|| {
            let all =
                || self.others.iter().chain(self.functions.iter().map(|function| &function.name));
            let mut others = all().take(FUNCTIONS_NAMED).map(String::as_str).collect_vec();
            others.extend((all().count() > FUNCTIONS_NAMED).then_some("…"));
            let defined =
                if others.is_empty() { "no function".to_owned() } else { others.join(", ") };
            Error::Missing { file: self.file.clone(), name: name.to_owned(), defined }
        })
    }
}

/// Reads a `.ll` or `.bc` file, or standard input for `-`, and lifts the functions whose names `wants`.
pub fn read(path: &Path, wants: impl Fn(&str) -> bool) -> Result<Lifted, Error> {
    parse(&path.display().to_string(), &read_bytes(path)?, wants)
}

/// The content of a file, or of standard input for `-`, as LLVM's parser takes it: without a BOM.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    let mut read_all =
        |input: &mut dyn Read| input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    let size = match name.as_str() {
        "-" => read_all(&mut std::io::stdin()),
        _ => std::fs::File::open(path).and_then(|mut file| read_all(&mut file)),
    };
    match size {
        Err(cause) => Err(Error::Unreadable(name, cause)),
        Ok(size) if size as u64 > MAX_FILE_BYTES => Err(Error::TooLarge(name)),
        Ok(_)
            if matches!(
                bytes[..],
                [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [_, 0, _, 0, ..] | [0, _, 0, _, ..]
            ) =>
        {
            Err(Error::Utf16(name))
        }
        Ok(_) if bytes.starts_with(BOM) => Ok(bytes.split_off(BOM.len())),
        Ok(_) => Ok(bytes),
    }
}

/// Like [`read`], from memory. `name` is the file in diagnostics.
pub fn parse(name: &str, bytes: &[u8], wants: impl Fn(&str) -> bool) -> Result<Lifted, Error> {
    with_parsed(name, bytes, |source| {
        let mut lifter = module::Lifter::new(source);
        let module = Arc::new(lifter.module());
        let defined = source.functions().filter(|function| function.is_defined());
        let (wanted, others): (Vec<_>, Vec<_>) =
            defined.partition(|function| wants(&lifter.global_names[&function.value()]));
        Lifted {
            optnone_count: wanted
                .iter()
                .filter(|function| function.has_attribute("optnone"))
                .count(),
            others: others
                .iter()
                .map(|function| lifter.global_names[&function.value()].to_string())
                .collect(),
            functions: wanted
                .into_iter()
                .map(|function| function::lift(&mut lifter, function, &module))
                .collect(),
            data_layout: source.data_layout(),
            target: Target::of(source),
            assembly: source.assembly(),
            module,
            file: name.to_owned(),
        }
    })
}

/// Lends the module to `read`, as LLVM has it.
pub fn with_parsed<T>(
    name: &str,
    bytes: &[u8],
    read: impl for<'m> FnOnce(&'m pebble_llvm::Module<'m>) -> T,
) -> Result<T, Error> {
    let is_bitcode = BITCODE_MAGIC.iter().any(|magic| bytes.starts_with(magic));
    if let Some(line) = (!is_bitcode).then(|| nesting::excess(bytes)).flatten() {
        return Err(Error::TooDeep(name.to_owned(), line));
    }
    pebble_llvm::Module::with_parsed(name, bytes, read).map_err(|diagnostic| {
        // LLVM quotes the line, in which such a space cannot be seen.
        match diagnostic.chars().find(|letter| letter.is_whitespace() && !letter.is_ascii()) {
            Some(space) => Error::Malformed(format!(
                "{diagnostic}\nnote: U+{:04X} in this line is not a plain space",
                u32::from(space)
            )),
            None => Error::Malformed(diagnostic),
        }
    })
}

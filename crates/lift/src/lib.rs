//! Translates LLVM IR into Pebble's. Nothing is dropped: what has no meaning there is kept as text,
//! so that a checker can refuse it by name or compare it.

mod attributes;
mod function;
mod instruction;
mod names;
mod operand;

use std::io::Read;
use std::path::Path;

use pebble_interp::ir::Function;
use pebble_llvm::Module;

/// Far above the bitcode of a whole large program.
const MAX_FILE_BYTES: u64 = 1 << 30;
const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {0}: {1}")]
    Unreadable(String, std::io::Error),
    #[error("{0} is over the limit of {limit} MiB", limit = MAX_FILE_BYTES >> 20)]
    TooLarge(String),
    #[error("{0} is UTF-16 text: save it as UTF-8")]
    Utf16(String),
    /// LLVM's diagnostic, which starts with the file and the place.
    #[error("{0}")]
    Malformed(String),
}

/// The defined functions of a module, in order.
#[derive(Debug)]
pub struct Lifted {
    pub functions: Vec<Function>,
    pub data_layout: String,
}

impl Lifted {
    /// The function with this name, which includes the `@`.
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.name == name)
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
        Ok(_) if matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => {
            Err(Error::Utf16(name))
        }
        Ok(_) if bytes.starts_with(BOM) => Ok(bytes.split_off(BOM.len())),
        Ok(_) => Ok(bytes),
    }
}

/// Like [`read`], from memory. `name` is the file in diagnostics.
pub fn parse(name: &str, bytes: &[u8], wants: impl Fn(&str) -> bool) -> Result<Lifted, Error> {
    let lift = |module: &Module<'_>| {
        let target = operand::Target::of(module);
        let mut unnamed = 0..;
        let named = module
            .functions()
            .map(|function| (function, names::written('@', function.value(), &mut unnamed)));
        let wanted = named.filter(|(function, name)| function.is_defined() && wants(name));
        let functions =
            wanted.map(|(function, name)| function::lift(function, name, target)).collect();
        Lifted { functions, data_layout: module.data_layout() }
    };
    Module::with_parsed(name, bytes, lift).map_err(Error::Malformed)
}

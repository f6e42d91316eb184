//! A module as LLVM prints it, to point at its instructions.

use pebble_ir::Line;
use pebble_llvm::{Describer, Function, Instruction};

use crate::Error;

/// A defined function.
pub struct Quoted {
    /// With its `@`.
    pub name: String,
    pub is_optnone: bool,
    /// In the order of the text, without their metadata.
    pub instructions: Vec<(String, Option<Line>)>,
}

/// `name` is the file in diagnostics.
pub fn quote(name: &str, bytes: &[u8]) -> Result<Vec<Quoted>, Error> {
    crate::with_parsed(name, bytes, |module| {
        let mut describer = Describer::new(module);
        let defined = module.functions().filter(|function| function.is_defined());
        defined.map(|function| Quoted::of(function, &mut describer)).collect()
    })
}

impl Quoted {
    pub fn of<'m>(function: Function<'m>, describer: &mut Describer<'m>) -> Self {
        let name = describer.operand(function.value());
        describer.enter(function);
        let quoted = |instruction: Instruction<'m>| {
            let text = describer.quote(*instruction);
            let line = instruction
                .source_line()
                .map(|(file, number)| Line { file: String::from_utf8_lossy(file).into(), number });
            (
                text.split(", !")
                    .next()
                    .unwrap_or_default()
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" "),
                line,
            )
        };
        Self {
            name: name[name.find('@').unwrap_or(0)..].to_owned(),
            is_optnone: function.has_attribute("optnone"),
            instructions: function
                .blocks()
                .flat_map(|block| block.instructions())
                .map(quoted)
                .collect(),
        }
    }
}

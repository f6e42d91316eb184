//! `pebble disassemble`.

use std::path::Path;

use anyhow::Context;
use pebble_tools::print;

use crate::inputs::read_image;

/// All its code, as an assembler reads it.
pub fn run(file: &Path) -> anyhow::Result<u8> {
    let image = read_image(
        file,
        &std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?,
    )?;
    for section in image.sections().filter(|own| own.is_code) {
        let mut address = section.start;
        while address < section.start + section.size {
            let instruction = image
                .instruction(address)
                .map_err(|what| anyhow::anyhow!("there is no model of {what}"))?;
            print(instruction);
            address = instruction.next();
        }
    }
    Ok(0)
}

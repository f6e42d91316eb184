//! Does what the linker and the loader would, after the RISC-V ELF psABI. Nothing is relaxed.

use object::elf::*;
use object::read::elf::SectionHeader;
use object::{
    File, Object, ObjectKind, ObjectSection, ObjectSymbolTable, Relocation, RelocationFlags,
    RelocationTarget,
};
use rustc_hash::FxHashMap;

use super::{Error, GAP, Image, Layout, Section};
use crate::isa::immediate::{self, Immediate};

/// One relocation, with its symbol's address and its addend summed.
struct Patch {
    place: u64,
    kind: u32,
    value: Option<u64>,
}

pub fn apply(image: &mut Image, file: &File<'_>, layout: &Layout) -> Result<(), Error> {
    let is_object = file.kind() == ObjectKind::Relocatable;
    let table = if is_object { file.symbol_table() } else { file.dynamic_symbol_table() };
    let patch = |place: u64, relocation: &Relocation| {
        let RelocationFlags::Elf { r_type: kind } = relocation.flags() else {
            unreachable!("only ELF is parsed")
        };
        let symbol = match relocation.target() {
            RelocationTarget::Symbol(index) => table
                .as_ref()
                .and_then(|table| layout.address(file, &table.symbol_by_index(index).ok()?)),
            _ => Some(layout.bias),
        };
        Patch { place, kind, value: symbol.map(|own| own.wrapping_add_signed(relocation.addend())) }
    };
    let mut patches = Vec::new();
    for section in file.sections().filter(|_| is_object) {
        let Some(start) = layout.sections.get(&section.index()) else { continue };
        patches.extend(
            section.relocations().map(|(offset, own)| patch(start.wrapping_add(offset), &own)),
        );
    }
    let dynamic = file.dynamic_relocations().into_iter().flatten();
    patches.extend(dynamic.map(|(place, own)| patch(place.wrapping_add(layout.bias), &own)));

    patches.extend(packed(image, file, layout.bias)?);

    let (start, mut offsets) = ((layout.end + GAP).next_multiple_of(8), Vec::new());
    for patch in patches.iter_mut().filter(|own| own.kind == R_RISCV_GOT_HI20) {
        let slot = start + offsets.len() as u64;
        offsets.extend(patch.value.unwrap_or(0).to_le_bytes());
        (patch.kind, patch.value) = (R_RISCV_PCREL_HI20, patch.value.map(|_| slot));
    }
    let size = offsets.len() as u64;
    image.sections.insert(
        start,
        Section {
            name: ".got".to_owned(),
            start,
            bytes: offsets,
            size,
            is_writable: false,
            is_code: false,
        },
    );

    // The second half of a distance names the instruction that has the first.
    let highs = patches.iter().filter(|own| own.kind == R_RISCV_PCREL_HI20);
    let distances: FxHashMap<_, _> = highs
        .filter_map(|own| Some((own.place, own.value?.wrapping_sub(own.place) as i64)))
        .collect();
    for patch in &patches {
        if image.patch(patch, &distances).is_none() {
            image.unrelocated.insert(patch.place, patch.kind);
        }
    }
    Ok(())
}

/// The relative relocations whose addends are in their places.
fn packed(image: &Image, file: &File<'_>, bias: u64) -> Result<Vec<Patch>, Error> {
    const ANDROID: [u32; 3] = [0x6000_0001, 0x6000_0002, 0x6fff_ff00];
    let File::Elf64(file) = file else { unreachable!("riscv64 has no other class") };
    let mut patches = Vec::new();
    for section in file.elf_section_table().iter() {
        if ANDROID.contains(&section.sh_type(file.endian())) {
            return Err(Error::Unusable("its relocations are packed for Android".to_owned()));
        }
        for offset in section.relr(file.endian(), file.data())?.into_iter().flatten() {
            let place = offset.wrapping_add(bias);
            let value = image.word(place, 8).map(|own| own.wrapping_add(bias));
            patches.push(Patch { place, kind: R_RISCV_RELATIVE, value });
        }
    }
    Ok(patches)
}

impl Image {
    /// `None` if it has no model, or does not fit.
    fn patch(
        &mut self,
        &Patch { place, kind, value }: &Patch,
        distances: &FxHashMap<u64, i64>,
    ) -> Option<()> {
        if matches!(kind, R_RISCV_NONE | R_RISCV_RELAX | R_RISCV_ALIGN) {
            return Some(());
        }
        if kind == R_RISCV_COPY {
            // Another file says what is there.
            self.sections.range_mut(..=place).next_back()?.1.is_writable = true;
        }
        let value = value?;
        let distance = value.wrapping_sub(place) as i64;
        // The low half has a sign.
        let high = |whole: i64| whole.wrapping_add(0x800) & !0xfff;
        match kind {
            R_RISCV_64 | R_RISCV_RELATIVE | R_RISCV_JUMP_SLOT => {
                self.update(place, 8, |_| Some(value))
            }
            R_RISCV_32 => self.update(place, 4, |_| (value >> 31 == 0).then_some(value)),
            R_RISCV_32_PCREL => self.update(place, 4, |_| Some(distance as u64)),
            R_RISCV_ADD8..=R_RISCV_ADD64 => {
                self.update(place, 1 << (kind - R_RISCV_ADD8), |old| Some(old.wrapping_add(value)))
            }
            R_RISCV_SUB8..=R_RISCV_SUB64 => {
                self.update(place, 1 << (kind - R_RISCV_SUB8), |old| Some(old.wrapping_sub(value)))
            }
            R_RISCV_BRANCH => self.set(place, 4, &immediate::B, distance),
            R_RISCV_JAL => self.set(place, 4, &immediate::J, distance),
            R_RISCV_RVC_BRANCH => self.set(place, 2, &immediate::SHORT_B, distance),
            R_RISCV_RVC_JUMP => self.set(place, 2, &immediate::SHORT_J, distance),
            R_RISCV_CALL | R_RISCV_CALL_PLT => {
                self.set(place, 4, &immediate::U, high(distance))?;
                self.set(place.checked_add(4)?, 4, &immediate::I, distance - high(distance))
            }
            R_RISCV_PCREL_HI20 => self.set(place, 4, &immediate::U, high(distance)),
            R_RISCV_HI20 => self.set(place, 4, &immediate::U, high(value as i64)),
            R_RISCV_LO12_I | R_RISCV_LO12_S | R_RISCV_PCREL_LO12_I | R_RISCV_PCREL_LO12_S => {
                let whole = if matches!(kind, R_RISCV_LO12_I | R_RISCV_LO12_S) {
                    value as i64
                } else {
                    *distances.get(&value)?
                };
                let layout = if matches!(kind, R_RISCV_LO12_I | R_RISCV_PCREL_LO12_I) {
                    &immediate::I
                } else {
                    &immediate::S
                };
                self.set(place, 4, layout, whole.wrapping_sub(high(whole)))
            }
            _ => None,
        }
    }

    fn set(&mut self, place: u64, bytes: usize, layout: &Immediate, value: i64) -> Option<()> {
        self.update(place, bytes, |old| {
            Some(layout.write(old as u32, value))
                .filter(|new| layout.read(*new) == value)
                .map(u64::from)
        })
    }

    fn update(
        &mut self,
        place: u64,
        bytes: usize,
        change: impl FnOnce(u64) -> Option<u64>,
    ) -> Option<()> {
        let (start, section) = self.sections.range_mut(..=place).next_back()?;
        let field =
            section.bytes.get_mut(usize::try_from(place - start).ok()?..)?.get_mut(..bytes)?;
        let old = field.iter().rev().fold(0, |high, byte| high << 8 | u64::from(*byte));
        field.copy_from_slice(&change(old)?.to_le_bytes()[..bytes]);
        Some(())
    }
}

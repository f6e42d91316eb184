//! An ELF file as it lies in memory. An object is first linked, alone, at addresses of our choosing.

mod relocate;

use std::collections::BTreeMap;
use std::ops::Range;

use object::{
    Architecture, File, FileFlags, Object, ObjectKind, ObjectSection, ObjectSymbol, Relocation,
    RelocationFlags, SectionFlags, SectionIndex, SymbolKind, elf,
};
use rustc_hash::FxHashMap;

use crate::isa::{Effect, Instruction, Register};

/// Between two sections of an object. Both halves of an address differ from one to the next.
const GAP: u64 = 0x1_2345;
/// Where code lies that may lie anywhere. It is so high that an address cut to 32 bits shows.
const HIGH_ADDRESS: u64 = 0x2a_d5a0_0000;
const LOW_ADDRESS: u64 = 0x5a10_0000;
/// For what another file defines.
const ROOM_FOR_SYMBOL: u64 = 0x4_0140;

const RIVAL_EXTENSIONS: [&str; 6] = ["zfinx", "zdinx", "zcmp", "zcmt", "xqccmp", "xwchc"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is not a well-formed ELF file")]
    Malformed(#[from] object::Error),
    #[error("it is code for {0}; only little-endian riscv64 is supported")]
    Architecture(String),
    #[error("{0}")]
    Unusable(String),
}

pub struct Section {
    name: String,
    pub start: u64,
    /// Empty if all are zero.
    pub bytes: Vec<u8>,
    pub size: u64,
    pub is_writable: bool,
    pub is_code: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Symbol {
    address: u64,
    /// Zero if another file defines it.
    size: u64,
}

pub struct Image {
    /// By their start.
    sections: BTreeMap<u64, Section>,
    /// By name as in IR. `None` if several have it.
    symbols: FxHashMap<String, Option<Symbol>>,
    /// The places of relocations that have no model.
    unrelocated: BTreeMap<u64, u32>,
    /// Where that lies which other files define.
    foreign: Range<u64>,
    /// How wide a floating-point argument may be to go into a floating-point register.
    pub(crate) float_bits: u32,
    has_fixed_addresses: bool,
    /// An extension that gives other meanings to the encodings of F and D.
    rival_extension: Option<&'static str>,
}

/// Where each section and symbol of the file is put.
struct Layout {
    sections: FxHashMap<SectionIndex, u64>,
    /// Those that other files define, by name.
    foreign: BTreeMap<Vec<u8>, u64>,
    /// What is added to the addresses in the file.
    bias: u64,
    end: u64,
}

impl Layout {
    fn of(file: &File<'_>) -> Result<Self, Error> {
        let bias = if file.kind() == ObjectKind::Dynamic { HIGH_ADDRESS } else { 0 };
        let is_absolute = |(_, own): (u64, Relocation)| {
            matches!(
                own.flags(),
                RelocationFlags::Elf { r_type: elf::R_RISCV_HI20 | elf::R_RISCV_32 }
            )
        };
        let mut loaded = file.sections().filter(|own| has_flag(own, elf::SHF_ALLOC));
        let is_low = file.kind() == ObjectKind::Executable
            || loaded.any(|own| own.relocations().any(is_absolute));
        let mut layout = Self {
            sections: FxHashMap::default(),
            foreign: BTreeMap::new(),
            bias,
            end: if is_low { LOW_ADDRESS } else { HIGH_ADDRESS },
        };
        for section in file
            .sections()
            .filter(|own| has_flag(own, elf::SHF_ALLOC) && !has_flag(own, elf::SHF_TLS))
        {
            let start = match file.kind() {
                ObjectKind::Relocatable => barely_aligned(layout.end + GAP, section.align().max(2)),
                _ => section.address().wrapping_add(bias),
            };
            let end = start.checked_add(section.size()).filter(|end| *end < 1 << 39);
            layout.end = layout.end.max(
                end.ok_or_else(|| Error::Unusable("a section lies above 512 GiB".to_owned()))?,
            );
            layout.sections.insert(section.index(), start);
        }
        for symbol in file
            .symbols()
            .chain(file.dynamic_symbols())
            .filter(|own| own.is_undefined() || own.is_common())
        {
            let mut address = layout.end.next_multiple_of(64) + ROOM_FOR_SYMBOL;
            if symbol.is_common() {
                // Its value is its alignment.
                address = barely_aligned(address, symbol.address().max(1));
            }
            layout.end = layout.end.max(
                *layout
                    .foreign
                    .entry(unversioned(symbol.name_bytes()?).to_vec())
                    .or_insert(address),
            );
        }
        Ok(layout)
    }

    fn address<'d>(&self, file: &File<'d>, symbol: &impl ObjectSymbol<'d>) -> Option<u64> {
        match symbol.section_index() {
            _ if symbol.is_undefined() || symbol.is_common() => {
                self.foreign.get(unversioned(symbol.name_bytes().ok()?)).copied()
            }
            Some(section) if file.kind() == ObjectKind::Relocatable => {
                Some(self.sections.get(&section)?.wrapping_add(symbol.address()))
            }
            Some(_) => Some(symbol.address().wrapping_add(self.bias)),
            None => Some(symbol.address()),
        }
    }
}

/// From `address` on, and no more aligned than is asked for.
fn barely_aligned(address: u64, align: u64) -> u64 {
    let align = align.min(1 << 20);
    address.next_multiple_of(2 * align) + align
}

fn unversioned(name: &[u8]) -> &[u8] {
    name.split(|byte| *byte == b'@').next().unwrap_or(name)
}

fn has_flag<'d>(section: &impl ObjectSection<'d>, flag: u32) -> bool {
    matches!(section.flags(), SectionFlags::Elf { sh_flags } if sh_flags & u64::from(flag) != 0)
}

impl Image {
    pub fn is_elf(bytes: &[u8]) -> bool {
        bytes.starts_with(&elf::ELFMAG)
    }

    /// `written` gives the name in IR for the bytes of a symbol's.
    pub fn read(bytes: &[u8], written: impl Fn(&[u8]) -> String) -> Result<Self, Error> {
        let file = File::parse(bytes)?;
        if file.architecture() != Architecture::Riscv64 || !file.is_little_endian() {
            let order = if file.is_little_endian() { "" } else { "big-endian " };
            return Err(Error::Architecture(
                format!("{order}{:?}", file.architecture()).to_lowercase(),
            ));
        }
        let FileFlags::Elf { e_flags, .. } = file.flags() else {
            unreachable!("only ELF is parsed")
        };
        if e_flags & elf::EF_RISCV_RVE != 0 {
            return Err(Error::Architecture("riscv64 with the ABI lp64e".to_owned()));
        }
        let attributes =
            file.section_by_name(".riscv.attributes").map(|own| own.data()).transpose()?;
        let is_listed = |name: &&str| {
            memchr::memmem::find(attributes.unwrap_or_default(), format!("_{name}").as_bytes())
                .is_some()
        };
        let layout = Layout::of(&file)?;
        let mut image = Self {
            sections: BTreeMap::new(),
            symbols: FxHashMap::default(),
            unrelocated: BTreeMap::new(),
            foreign: layout.foreign.values().min().map_or(0..0, |first| *first..layout.end + GAP),
            float_bits: [0, 32, 64, 128][(e_flags & elf::EF_RISCV_FLOAT_ABI) as usize >> 1],
            has_fixed_addresses: file.kind() == ObjectKind::Executable,
            rival_extension: RIVAL_EXTENSIONS.into_iter().find(is_listed),
        };
        for section in file.sections().filter(|own| own.size() > 0) {
            let Some(&start) = layout.sections.get(&section.index()) else { continue };
            let name = String::from_utf8_lossy(section.name_bytes()?).into_owned();
            // Only the loader writes to these.
            let is_sealed = matches!(&*name, ".got" | ".got.plt" | ".data.rel.ro")
                || name.starts_with(".data.rel.ro.");
            let (is_writable, is_code) = (
                has_flag(&section, elf::SHF_WRITE) && !is_sealed,
                has_flag(&section, elf::SHF_EXECINSTR),
            );
            image.sections.insert(
                start,
                Section {
                    name,
                    start,
                    bytes: section.data()?.to_vec(),
                    size: section.size(),
                    is_writable,
                    is_code,
                },
            );
        }
        let is_named = |own: &object::Symbol<'_, '_>| {
            !matches!(own.kind(), SymbolKind::File | SymbolKind::Section | SymbolKind::Tls)
        };
        for symbol in file.symbols().chain(file.dynamic_symbols()).filter(is_named) {
            let Some(address) = layout.address(&file, &symbol) else { continue };
            let own = Some(Symbol {
                address,
                size: if symbol.is_undefined() { 0 } else { symbol.size() },
            });
            let known =
                image.symbols.entry(written(unversioned(symbol.name_bytes()?))).or_insert(own);
            *known = own.filter(|_| *known == own);
        }
        if image.symbols.is_empty() {
            return Err(Error::Unusable("it has no symbols; do not strip it".to_owned()));
        }
        relocate::apply(&mut image, &file, &layout)?;
        Ok(image)
    }

    fn symbol(&self, name: &str) -> Option<Symbol> {
        // A private global has a prefix in the object.
        let (sigil, rest) = name.split_at(name.len() - name.trim_start_matches(['@', '"']).len());
        let private = || format!("{sigil}.L{rest}");
        *self.symbols.get(name).or_else(|| self.symbols.get(&private()))?
    }

    pub fn address_of(&self, name: &str) -> Option<u64> {
        Some(self.symbol(name)?.address)
    }

    pub fn code_of(&self, name: &str) -> Option<Range<u64>> {
        let Symbol { address, size } = self.symbol(name)?;
        (size > 0 && self.section_at(address)?.is_code)
            .then_some(address..address.checked_add(size)?)
    }

    /// Whether it has nothing at these addresses, of its own or of another file.
    pub(crate) fn is_clear(&self, addresses: &Range<u64>) -> bool {
        let last = self.sections.range(..addresses.end).next_back();
        let mut taken = last
            .map(|(start, own)| *start..start + own.size)
            .into_iter()
            .chain([self.foreign.clone()]);
        taken.all(|own| own.end <= addresses.start || addresses.end <= own.start)
    }

    pub(crate) fn is_foreign(&self, address: u64) -> bool {
        self.foreign.contains(&address)
    }

    /// Of the symbol, if the file defines it.
    pub(crate) fn size_of(&self, name: &str) -> u64 {
        self.symbol(name).map_or(0, |own| own.size)
    }

    /// Whether a stub may stand for the function there, when its address is taken.
    pub(crate) fn may_be_stubbed(&self, address: u64) -> bool {
        self.has_fixed_addresses && self.is_foreign(address)
    }

    pub(crate) fn is_stub(&self, address: u64) -> bool {
        self.section_at(address).is_some_and(|own| own.name == ".plt")
    }

    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        self.sections.values()
    }

    pub fn section_at(&self, address: u64) -> Option<&Section> {
        self.sections
            .range(..=address)
            .next_back()
            .map(|(_, own)| own)
            .filter(|own| address - own.start < own.size)
    }

    /// As the program starts.
    pub fn byte(&self, address: u64) -> Option<u8> {
        let section = self.section_at(address)?;
        let is_open = self.unrelocated.range(address.saturating_sub(7)..=address).next().is_some()
            && !section.is_code;
        (!is_open)
            .then(|| section.bytes.get((address - section.start) as usize).copied().unwrap_or(0))
    }

    /// Of some bytes in one section.
    pub(crate) fn is_zero(&self, addresses: Range<u64>) -> bool {
        let bytes = self
            .section_at(addresses.start)
            .into_iter()
            .flat_map(|own| own.bytes.iter().skip((addresses.start - own.start) as usize));
        bytes.take((addresses.end - addresses.start) as usize).all(|own| *own == 0)
            && self.unrelocated.range(addresses).next().is_none()
    }

    pub(crate) fn word(&self, address: u64, bytes: u32) -> Option<u64> {
        (0..u64::from(bytes)).rev().try_fold(0, |high, index| {
            Some(high << 8 | u64::from(self.byte(address.checked_add(index)?)?))
        })
    }

    /// The number in these bytes, if the program cannot change them.
    pub(crate) fn constant(&self, address: u64, bytes: u32) -> Option<u64> {
        let is_fixed =
            |index: u64| self.section_at(address + index).is_some_and(|own| !own.is_writable);
        self.word(address, bytes).filter(|_| (0..bytes.into()).all(is_fixed))
    }

    /// An error says what has no model.
    pub fn instruction(&self, address: u64) -> Result<Instruction, String> {
        let section = self.section_at(address).filter(|own| own.is_code);
        let code = section.and_then(|own| own.bytes.get((address - own.start) as usize..));
        let code = code.ok_or_else(|| format!("a jump to {address:#x}, where there is no code"))?;
        if let Some(kind) = self.unrelocated.get(&address) {
            return Err(format!("the relocation of type {kind} at {address:#x}"));
        }
        let decoded = Instruction::decode(code, address);
        let is_on_floats =
            |own: Instruction| own.sources().chain(own.destination()).any(Register::is_float);
        if let Some(name) = self.rival_extension.filter(|_| decoded.is_some_and(is_on_floats)) {
            return Err(format!("the extension {name}, at {address:#x}"));
        }
        decoded.ok_or_else(|| {
            let bytes =
                code.iter().take(if code.first().is_some_and(|low| low & 3 == 3) { 4 } else { 2 });
            format!(
                "the instruction {:#x} at {address:#x}",
                bytes.rev().fold(0, |high, byte| high << 8 | u32::from(*byte))
            )
        })
    }

    /// Where a call of `address` arrives: past a stub of the procedure linkage table, if it is one.
    pub(crate) fn callee(&self, address: u64) -> u64 {
        let through_stub = || {
            self.is_stub(address).then_some(())?;
            let first = self.instruction(address).ok().filter(|own| own.row.name == "auipc")?;
            let second = self.instruction(first.next()).ok()?;
            let (
                Effect::Load { to, base, offset, bytes: 8, .. },
                Effect::Jump { base: through, offset: 0, link },
            ) = (second.effect(), self.instruction(second.next()).ok()?.effect())
            else {
                return None;
            };
            (first.destination() == Some(base)
                && to == through
                && [base, to, link].iter().all(|own| crate::abi::is_scratch(*own)))
            .then_some(())?;
            self.constant(
                address.wrapping_add_signed(first.immediate()).wrapping_add_signed(offset),
                8,
            )
        };
        through_stub().unwrap_or(address)
    }
}

//! Pointers, and memory as bytes that may each be poison.

use std::collections::{BTreeMap, BTreeSet};

use pebble_bits::{Bits, Concrete, Domain};
use pebble_ir::pointer::{ACCESS, ADDRESS, END, START};
use pebble_ir::{AddressStep, Flag, Flags, Op, Type, Wrap, pointer};

use super::{Site, Value, World, vector};
use crate::{Scalar, semantics};

fn number<D: Domain>(d: &D, value: u64) -> D::Word {
    d.constant(Bits::new(64, value))
}

/// A pointer to the start of an object that may be read and written.
pub fn object<D: Domain>(d: &D, start: &D::Word, bytes: u64) -> Value<D::Word> {
    let access = d.constant(Bits::new(pointer::WIDTHS[ACCESS], pointer::READ | pointer::WRITE));
    [start.clone(), start.clone(), d.add(start, &number(d, bytes)), access]
        .map(|bits| Scalar::defined(d, bits))
        .into_iter()
        .collect()
}

/// Poison counts as misaligned.
pub fn is_misaligned<D: Domain>(d: &D, address: &Scalar<D::Word>, align: u64) -> D::Word {
    match align.trailing_zeros() {
        0 => address.poison.clone(),
        bits => d.or(&address.poison, &d.is_nonzero(&d.extract(&address.bits, 0, bits))),
    }
}

/// Whether `bytes` bytes at `pointer` are not all inside its object.
pub fn is_outside<D: Domain>(d: &D, pointer: &[Scalar<D::Word>], bytes: u64) -> D::Word {
    let (address, start, end) = (&pointer[ADDRESS].bits, &pointer[START].bits, &pointer[END].bits);
    d.any([
        d.ult(address, start),
        d.ult(end, address),
        d.ult(&d.sub(end, address), &number(d, bytes)),
    ])
}

fn is_bad_access<D: Domain>(
    d: &D,
    pointer: &[Scalar<D::Word>],
    bytes: u32,
    align: u64,
    access: u64,
) -> D::Word {
    let is_denied = d.not(&d.extract(&pointer[ACCESS].bits, access.trailing_zeros(), 1));
    d.any([
        is_misaligned(d, &pointer[ADDRESS], align),
        is_outside(d, pointer, bytes.into()),
        is_denied,
    ])
}

/// The value, and when loading it is undefined behavior.
pub fn load<D: Domain>(
    d: &D,
    world: &mut impl World<D>,
    pointer: &[Scalar<D::Word>],
    ty: &Type,
    align: u64,
) -> (Value<D::Word>, Option<D::Word>) {
    let (size, width) = ty.bytes().zip(ty.width()).expect("only loads of whole bytes are modelled");
    let bytes: Vec<_> = (0..size)
        .map(|offset| world.load(&d.add(&pointer[ADDRESS].bits, &number(d, offset.into()))))
        .collect();
    (vector::regroup(d, &bytes, width), Some(is_bad_access(d, pointer, size, align, pointer::READ)))
}

/// Stores `value` where `reached` holds, and tells when that is undefined behavior.
pub fn store<D: Domain>(
    d: &D,
    world: &mut impl World<D>,
    reached: &D::Word,
    pointer: &[Scalar<D::Word>],
    value: &[Scalar<D::Word>],
    align: u64,
) -> D::Word {
    let bytes = vector::regroup(d, value, 8);
    for (offset, byte) in (0..).zip(&bytes) {
        world.store(reached, &d.add(&pointer[ADDRESS].bits, &number(d, offset)), byte);
    }
    is_bad_access(d, pointer, bytes.len() as u32, align, pointer::WRITE)
}

/// `getelementptr`.
pub fn address<D: Domain>(
    d: &D,
    base: &[Scalar<D::Word>],
    indices: &[Value<D::Word>],
    steps: &[AddressStep],
    wrap: Wrap,
) -> Value<D::Word> {
    let flags: Flags = [(Flag::Nsw, wrap.nusw), (Flag::Nuw, wrap.nuw)]
        .into_iter()
        .filter(|flag| flag.1)
        .map(|flag| flag.0)
        .collect();
    let checked = |op: Op, operands: &[&Scalar<D::Word>]| {
        semantics::apply(d, op, flags.iter().map(|flag| (flag, d.bool(true))), operands, 64)
    };
    let constant = |value: u64| Scalar::defined(d, number(d, value));
    let is_out_of_bounds = |address: &D::Word| {
        d.or(&d.ult(address, &base[START].bits), &d.ult(&base[END].bits, address))
    };

    let mut total = constant(0);
    let mut address = base[ADDRESS].bits.clone();
    let mut poison = base[ADDRESS].poison.clone();
    let (mut moves, mut strays) = (d.bool(false), is_out_of_bounds(&address));
    for (index, step) in indices.iter().map(|index| &index[0]).zip(steps) {
        let offset = match *step {
            AddressStep::Field(offset) => constant(offset),
            AddressStep::Scaled(scale) if d.width(&index.bits) > 64 => {
                checked(Op::Mul, &[&checked(Op::Trunc, &[index]), &constant(scale)])
            }
            AddressStep::Scaled(scale) => checked(
                Op::Mul,
                &[&semantics::apply(d, Op::SExt, [], &[index], 64), &constant(scale)],
            ),
        };
        total = checked(Op::Add, &[&total, &offset]);
        let next = d.add(&address, &offset.bits);
        let carries = d.ult(&next, &address);
        if wrap.nusw {
            poison = d.or(&poison, &d.xor(&carries, &d.is_negative(&offset.bits)));
        }
        if wrap.nuw {
            poison = d.or(&poison, &carries);
        }
        moves = d.or(&moves, &d.is_nonzero(&index.bits));
        strays = d.or(&strays, &is_out_of_bounds(&next));
        address = next;
    }
    poison = d.any([poison, total.poison, d.all([d.bool(wrap.inbounds), moves, strays])]);
    let words = [address].into_iter().chain(base[1..].iter().map(|scalar| scalar.bits.clone()));
    words.map(|bits| Scalar { bits, poison: poison.clone() }).collect()
}

/// The memory of a concrete run. Bytes that nothing has set are zero, and so is every choice.
#[derive(Clone, Debug, Default)]
pub struct Bytes {
    pub contents: BTreeMap<u64, Scalar<Bits>>,
    /// Where the run has stored.
    pub written: BTreeSet<u64>,
    /// What the run's freezes take.
    pub choices: BTreeMap<Site, Bits>,
    /// The start and the end of each object that [`Self::add_object`] or an `alloca` made.
    objects: BTreeMap<u64, u64>,
    /// Whether the run has read stack memory that it had not written, which LLVM makes `undef`.
    pub has_read_uninitialized: bool,
}

impl Bytes {
    const OBJECT_GAP: u64 = 4096;

    /// Makes an object that holds `bytes`, aligned to 4096, and points at it.
    pub fn add_object(&mut self, bytes: &[u8]) -> Value<Bits> {
        let start = self.allocate(bytes.len() as u64, 1);
        let scalars =
            bytes.iter().map(|byte| Scalar::defined(&Concrete, Bits::new(8, (*byte).into())));
        self.contents.extend((start.low_word()..).zip(scalars));
        object(&Concrete, &start, bytes.len() as u64)
    }

    pub fn byte(&self, address: u64) -> Scalar<Bits> {
        self.contents.get(&address).cloned().unwrap_or(Scalar::defined(&Concrete, Bits::zero(8)))
    }
}

impl World<Concrete> for Bytes {
    fn choice(&mut self, site: Site, width: u32) -> Bits {
        self.choices.get(&site).cloned().unwrap_or(Bits::zero(width))
    }

    fn load(&mut self, address: &Bits) -> Scalar<Bits> {
        let address = address.low_word();
        let is_in_object =
            self.objects.range(..=address).next_back().is_some_and(|(_, end)| address < *end);
        self.has_read_uninitialized |= is_in_object && !self.contents.contains_key(&address);
        self.byte(address)
    }

    fn store(&mut self, _: &Bits, address: &Bits, byte: &Scalar<Bits>) {
        self.contents.insert(address.low_word(), byte.clone());
        self.written.insert(address.low_word());
    }

    fn allocate(&mut self, bytes: u64, align: u64) -> Bits {
        let free = self.objects.values().next_back().map_or(1, |end| end.saturating_add(1));
        let start = free.checked_next_multiple_of(align.max(Self::OBJECT_GAP)).unwrap_or(u64::MAX);
        self.objects.insert(start, start.saturating_add(bytes));
        Bits::new(64, start)
    }
}

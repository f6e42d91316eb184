//! The instructions whose result is a function of their operands, and the attributes that make poison.

use pebble_bits::float::Floats;
use pebble_bits::{Bits, Count, Domain};
use pebble_ir::{Constraints, Flags, Guess, Kind, Library, Op, Type};
use smallvec::{SmallVec, smallvec};

use crate::{Lane, Lanes, Scalar, World, pointer, semantics, vector, x86};

/// An operand with one scalar serves every lane.
fn lane_of<W>(operand: &[Lane<W>], lane: usize) -> &Lane<W> {
    &operand[lane.min(operand.len() - 1)]
}

pub fn scalars<W: Clone>(lanes: &[Lane<W>]) -> Vec<Scalar<W>> {
    lanes.iter().map(|lane| lane.scalar.clone()).collect()
}

impl<D: Domain> World<'_, D> {
    /// `first` is the type of the first operand.
    #[inline]
    pub fn compute(
        &mut self,
        kind: &Kind,
        ty: &Type,
        first: &Type,
        operands: &[&[Lane<D::Word>]],
    ) -> Lanes<D::Word> {
        let (d, width, lanes) = (self.d, ty.lane_bits(), 0..ty.scalar_count() as usize);
        let lanewise = |op: Op, flags: Flags, width: u32| {
            (0..operands[0].len()).map(move |lane| {
                let scalars: SmallVec<[_; 3]> =
                    operands.iter().map(|operand| &operand[lane].scalar).collect();
                Lane::from(semantics::apply(
                    d,
                    op,
                    flags.iter().map(|flag| (flag, d.bool(true))),
                    &scalars,
                    width,
                ))
            })
        };
        match kind {
            Kind::Op(Op::Select, _) => {
                let select = |lane: usize| {
                    let condition = lane_of(operands[0], lane);
                    Lane::choose(d, &condition.bits, &operands[1][lane], &operands[2][lane])
                        .poisoned_if(d, &condition.poison)
                };
                lanes.map(select).collect()
            }
            Kind::Op(op, flags) => lanewise(*op, *flags, width).collect(),
            Kind::Float(float) => self.compute_float(*float, [ty, first], operands),
            Kind::WithOverflow([value, overflow]) => {
                lanewise(*value, Flags::new(), first.lane_bits())
                    .chain(lanewise(*overflow, Flags::new(), 1))
                    .collect()
            }
            Kind::Extract(start) => operands[0][*start..][..lanes.len()].into(),
            Kind::Insert(start) => {
                let mut whole = Lanes::from(operands[0]);
                whole[*start..][..operands[1].len()].clone_from_slice(operands[1]);
                whole
            }
            Kind::ExtractElement => smallvec![vector::extract(d, operands[0], &operands[1][0])],
            Kind::InsertElement => vector::insert(d, operands[0], &operands[1][0], &operands[2][0]),
            Kind::Shuffle(mask) => vector::shuffle(d, operands[0], operands[1], mask),
            Kind::Bitcast if ty.space().is_some() => operands[0].into(),
            Kind::Bitcast => vector::regroup(d, &scalars(operands[0]), width, self.is_big_endian())
                .into_iter()
                .map(Lane::from)
                .collect(),
            Kind::Reduce(op) => smallvec![vector::reduce(d, *op, &scalars(operands[0])).into()],
            Kind::Library(function) => smallvec![
                Scalar {
                    bits: library(d, *function, &operands[0][0].bits, width),
                    poison: operands[0][0].poison.clone()
                }
                .into()
            ],
            Kind::X86(which) => {
                let operands: Vec<_> = operands.iter().map(|operand| scalars(operand)).collect();
                x86::apply(d, *which, &operands).into_iter().map(Lane::from).collect()
            }
            Kind::Address(steps, wrap) => {
                let space = ty.space().expect("it gives pointers");
                let address = |lane: usize| {
                    let indices: SmallVec<[_; 3]> =
                        operands[1..].iter().map(|index| &lane_of(index, lane).scalar).collect();
                    self.address(lane_of(operands[0], lane), &indices, steps, *wrap, space)
                };
                lanes.map(address).collect()
            }
            Kind::PointerToInt { .. } => {
                let number = |lane: &Lane<D::Word>| {
                    Scalar { bits: d.resize(&lane.bits, width, false), poison: lane.poison.clone() }
                        .into()
                };
                operands[0].iter().map(number).collect()
            }
            Kind::MaskPointer => operands[0]
                .iter()
                .zip(operands[1])
                .map(|(lane, mask)| pointer::masked(d, lane, mask))
                .collect(),
            _ => unreachable!("the machine executes it"),
        }
    }
}

/// The first bytes that differ decide the sign, and `any` the magnitude.
pub fn compared<D: Domain>(
    d: &D,
    left: &[Lane<D::Word>],
    right: &[Lane<D::Word>],
    any: &D::Word,
    orders: bool,
) -> Scalar<D::Word> {
    let pairs = || left.iter().zip(right).map(|(a, b)| (&a.bits, &b.bits));
    let is_below = match orders {
        true => pairs()
            .rev()
            .fold(d.bool(false), |later, (a, b)| d.choose(&d.eq(a, b), &later, &d.ult(a, b))),
        false => d.is_negative(any),
    };
    let fits = d.and(&d.is_nonzero(any), &d.eq(&d.is_negative(any), &is_below));
    let difference = d.choose(&fits, any, &d.choose(&is_below, &d.like(any, -1), &d.like(any, 1)));
    let bits = d.choose(&d.all(pairs().map(|(a, b)| d.eq(a, b))), &d.like(any, 0), &difference);
    Scalar { bits, poison: d.any(left.iter().chain(right).map(|lane| lane.poison.clone())) }
}

fn library<D: Domain>(d: &D, function: Library, x: &D::Word, width: u32) -> D::Word {
    let result = match function {
        Library::FirstSet => {
            d.choose(&d.is_zero(x), x, &d.add(&d.count(Count::TrailingZeros, x), &d.like(x, 1)))
        }
        Library::LastSet => d.sub(&d.like(x, d.width(x).into()), &d.count(Count::LeadingZeros, x)),
        Library::IsAscii => d.ult(x, &d.like(x, 128)),
        Library::ToAscii => d.and(x, &d.like(x, 127)),
    };
    d.resize(&result, width, false)
}

/// The lane, but poison where it breaks `range`, `nofpclass`, `nonnull` or `align`.
pub fn constrained<D: Domain>(
    d: &D,
    lane: &Lane<D::Word>,
    constraints: &Constraints,
) -> Lane<D::Word> {
    let is_excluded = constraints.excluded_classes.map(|(layout, mask)| {
        let floats = Floats { d, layout };
        floats.is_in_class(&floats.split(&lane.bits), &d.number(16, mask.into()))
    });
    let lane = &lane.poisoned_if(d, &d.any(is_excluded));
    let contains = |[low, high]: &[Bits; 2]| {
        let [low, high] = [low, high].map(|end| d.constant(end.clone()));
        d.ult(&d.sub(&lane.bits, &low), &d.sub(&high, &low))
    };
    let outside =
        constraints.ranges.iter().map(|intervals| d.not(&d.any(intervals.iter().map(contains))));
    let is_null = constraints.nonnull.then(|| d.is_zero(&lane.bits));
    let is_misaligned = constraints.align.map(|align| pointer::is_misaligned(d, &lane.bits, align));
    lane.poisoned_if(d, &d.any(outside.chain(is_null).chain(is_misaligned)))
}

pub fn misses<D: Domain>(d: &D, lane: &Lane<D::Word>, guess: &Guess) -> D::Word {
    let constant = |bits: &Bits| d.constant(bits.clone());
    let is_off = match guess {
        Guess::NeverPoison => return lane.poison.clone(),
        Guess::NeverUndef => unreachable!("that is no property of a lane"),
        Guess::Compares(..) => d.not(&lane.bits),
        Guess::Bits { mask, value } => d.ne(&d.and(&lane.bits, &constant(mask)), &constant(value)),
        Guess::Range { min, max, .. } => {
            d.ult(&d.sub(&constant(max), &constant(min)), &d.sub(&lane.bits, &constant(min)))
        }
    };
    d.and_not(&is_off, &lane.poison)
}

/// A lane that does not miss the guess. One that already meets it stays as it is.
pub fn meeting<D: Domain>(d: &D, lane: &Lane<D::Word>, guess: &Guess) -> Lane<D::Word> {
    let mut lane = lane.clone();
    match guess {
        Guess::NeverPoison | Guess::NeverUndef => lane.scalar.poison = d.bool(false),
        Guess::Compares(..) => lane.scalar.bits = d.bool(true),
        Guess::Bits { mask, value } => {
            lane.scalar.bits =
                d.or(&d.and(&lane.bits, &d.constant(mask.not())), &d.constant(value.clone()))
        }
        Guess::Range { min, .. } => {
            lane.scalar.bits =
                d.choose(&misses(d, &lane, guess), &d.constant(min.clone()), &lane.bits)
        }
    }
    lane
}

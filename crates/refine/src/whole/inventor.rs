//! Makes up the inputs of a run: numbers, a heap, and what callees answer.

use std::hash::BuildHasher;
use std::rc::Rc;

use fastrand::Rng;
use itertools::Itertools;
use pebble_bits::float::Layout;
use pebble_bits::sample::{random_float, random_value};
use pebble_bits::{Bits, Term};
use pebble_interp::world::{Answers, Name, Object, Oracle, Part, Subject};
use pebble_ir::{Content, Exit, Operand};
use rustc_hash::FxBuildHasher;

use crate::pair::Pair;

/// Each object has a stretch of addresses of this many bits to itself.
pub const STRETCH_BITS: u32 = 16;
/// An object's number, to this many bits, is that of its stretch.
pub const NUMBER_BITS: u32 = 10;
/// The objects that arguments point into are numbered from here, above the globals.
pub const FIRST_OBJECT: u64 = 0x100;
/// The objects that memory and callees point into.
const HEAP: std::ops::Range<u64> = 0x200..0x208;
const FIRST_LOCAL: u64 = Object::<()>::FIRST_LOCAL as u64;

#[derive(Clone)]
pub struct Inventor {
    pub seed: u64,
    /// For each parameter that is a pointer, its object if it has one of its own.
    pointers: Rc<[Option<Option<u64>>]>,
    /// Those that the functions mention.
    constants: Rc<[Bits]>,
    pointer_bytes: u64,
    /// Those of the floating-point numbers that the functions have, and their constants.
    layouts: Rc<[Layout]>,
    floats: Rc<[Bits]>,
}

fn start(object: u64) -> u64 {
    (object % (1 << NUMBER_BITS) + (u64::from(object >= FIRST_LOCAL) << NUMBER_BITS))
        << STRETCH_BITS
}

/// There is room on both sides.
pub fn middle(object: u64) -> u64 {
    start(object) + (1 << (STRETCH_BITS - 2))
}

impl Inventor {
    /// `oracle` numbers the objects of the parameters.
    pub fn new(pair: &Pair<'_>, oracle: &mut Oracle<Term>) -> Self {
        let functions = pair.functions();
        let pointer = |(index, parameter): (usize, &pebble_ir::Parameter)| {
            parameter.ty.space().map(|_| {
                parameter.constraints.noalias.then(|| oracle.object_of_parameter(index).into())
            })
        };
        let pointers = functions[0].parameters.iter().enumerate().map(pointer).collect();
        let cases = functions.iter().flat_map(|function| &function.blocks).flat_map(|block| {
            if let Exit::Switch { cases, .. } = &block.exit { &cases[..] } else { &[] }
        });
        let constants = functions
            .iter()
            .flat_map(|function| function.operands())
            .filter_map(|operand| operand.as_integer())
            .chain(cases.map(|(case, _)| case));
        let pointer_bytes = pair.spaces.first().map_or(8, |space| u64::from(space.bits) / 8);
        let float = |operand: &Operand| match operand {
            Operand::Constant(constant) if constant.ty.layout().is_some() => {
                if let Content::Bits(bits) = &constant.content { Some(bits.clone()) } else { None }
            }
            _ => None,
        };
        Self {
            seed: 0,
            pointers,
            constants: constants.unique().cloned().collect(),
            pointer_bytes,
            layouts: functions[0].types().filter_map(|ty| ty.layout()).unique().collect(),
            floats: functions
                .iter()
                .flat_map(|function| function.operands())
                .filter_map(float)
                .unique()
                .collect(),
        }
    }

    /// For the run with this seed.
    pub fn answers(&self, seed: u64) -> Answers {
        let inventor = Self { seed, ..self.clone() };
        let invent = Rc::new(move |name: &_, at: Option<&_>| inventor.invent(name, at));
        Answers { invent: Some(invent), ..Answers::default() }
    }

    pub fn rng(&self, key: impl std::hash::Hash) -> Rng {
        Rng::with_seed(FxBuildHasher.hash_one((self.seed, key)))
    }

    /// The first runs have the smallest numbers.
    pub fn number(&self, mut rng: Rng, width: u32) -> Bits {
        if let Some(layout) =
            self.layouts.iter().find(|layout| layout.bits() == width).filter(|_| self.seed % 8 != 6)
        {
            let mentioned = rng
                .choice(self.floats.iter())
                .filter(|constant| constant.width() == width && rng.u8(..5) == 0);
            return mentioned.cloned().unwrap_or_else(|| random_float(&mut rng, *layout));
        }
        let mentioned = rng.choice(self.constants.iter()).map(|constant| constant.low_word());
        match (self.seed % 3, mentioned) {
            _ if width == 1 => {
                Bits::bool((rng.u64(..2 + self.seed / 12) > 0) ^ (self.seed % 2 == 1))
            }
            (1, Some(mentioned)) if self.seed > 3 && rng.u8(..4) > 0 => {
                Bits::signed(width, (mentioned as i64).wrapping_add([0, 0, 1, -1][rng.usize(..4)]))
            }
            (2, _) if self.seed > 3 => random_value(&mut rng, width),
            _ => Bits::new(width, rng.u64(..4 << (self.seed / 12))),
        }
    }

    pub fn invent(&self, name: &Name, at: Option<&[Bits; 2]>) -> Bits {
        let [about, address] = at.map_or([0, 0], |at| at.each_ref().map(Bits::low_word));
        let object_of = |index: usize| {
            self.pointers[index]
                .flatten()
                .unwrap_or(FIRST_OBJECT + if self.seed % 5 == 4 { 0 } else { index as u64 })
        };
        // In some runs, memory is full of pointers and callees return them.
        let pointee = self.rng((about, address / self.pointer_bytes, name.lane)).u64(HEAP);
        let is_pointer = self.seed % 4 == 3
            && (name.subject == Subject::Cell
                || name.part == Part::Object
                || u64::from(name.width) == 8 * self.pointer_bytes);
        let value = match (&name.subject, name.part) {
            (Subject::Argument(index), Part::Object) => object_of(*index),
            (Subject::Argument(index), Part::Bits) if self.pointers[*index].is_some() => {
                // Some runs have no more alignment than a word's.
                middle(object_of(*index)) + if self.seed % 7 == 5 { 8 } else { 0 }
            }
            (Subject::Placement(object), _) => start((*object).into()),
            (Subject::Start, _) => start(about),
            (Subject::End, _) if about != 0 => start(about) + (1 << (STRETCH_BITS - 1)),
            (Subject::Cell | Subject::Result | Subject::Computed, Part::Object) if is_pointer => {
                pointee
            }
            (Subject::Cell | Subject::Result | Subject::Computed, Part::Bits) if is_pointer => {
                middle(pointee) >> (8 * (address % self.pointer_bytes))
            }
            // Most bytes of a small number are zero.
            (Subject::Cell, Part::Bits)
                if address % 4 != 0 && self.seed % 3 != 2 && self.seed.is_multiple_of(2) =>
            {
                0
            }
            (
                Subject::Argument(_) | Subject::Cell | Subject::Result | Subject::Computed,
                Part::Bits,
            ) => return self.number(self.rng((name, at)), name.width),
            _ => 0,
        };
        Bits::new(name.width, value)
    }
}

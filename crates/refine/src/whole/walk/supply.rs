//! The unknowns of a walk. Numbers and pointers are variables, which the path may still choose, and all else is
//! as ordinary as can be. A pointer is one variable: the stretch that it points into is its object.

use std::rc::Rc;

use pebble_bits::{Bits, Domain, Term};
use pebble_interp::world::{Answers, Name, Part, Subject};
use pebble_ir::{Parameter, Type};
use pebble_solver::Simplifier;
use rustc_hash::FxHashMap;

use super::model::Model;
use crate::whole::inventor::{FIRST_OBJECT, Inventor, NUMBER_BITS, STRETCH_BITS, middle};

const POINTER_BITS: u32 = STRETCH_BITS + NUMBER_BITS;
/// The objects that memory and callees point into.
const HEAP: std::ops::Range<u64> = 0x200..1 << NUMBER_BITS;
/// An ordinary pointer is this near to the middle of its object.
const NEAR: i64 = 1024;

type Key = (Name, Option<[Bits; 2]>);

/// What the instruction that is running would like of an unknown.
#[derive(Default)]
pub struct Wanted {
    /// Memory has no types, so a cell becomes what it is first read as.
    pub scalars: Vec<Type>,
    pub stops: bool,
    pub unwinds: bool,
}

pub struct Supply {
    pub model: Model,
    pub wanted: Wanted,
    terms: Rc<Simplifier>,
    inventor: Inventor,
    parameters: Vec<Parameter>,
    is_big_endian: bool,
    /// The scalars that cells and lanes are parts of, and whether each is a pointer.
    scalars: FxHashMap<(Subject, u32, [u64; 2]), (Term, bool)>,
    given: FxHashMap<Key, Term>,
    /// By address: a callee leaves the pointer there as it was, unless the path needs another.
    pointees: FxHashMap<[u64; 2], u64>,
}

impl Supply {
    pub fn new(terms: Rc<Simplifier>, inventor: Inventor, source: &pebble_ir::Function) -> Self {
        let (model, wanted, scalars, given, pointees) = Default::default();
        let (parameters, is_big_endian) =
            (source.parameters.clone(), source.module.0.is_big_endian);
        Self { model, wanted, terms, inventor, parameters, is_big_endian, scalars, given, pointees }
    }

    pub fn give(&mut self, name: &Name, at: Option<[Term; 2]>) -> Term {
        let d = &*self.terms.clone();
        if let (Subject::Start | Subject::End, Some([object, _])) = (&name.subject, at)
            && d.known(&object).is_none()
        {
            let offset = i64::from(name.subject == Subject::End) << (STRETCH_BITS - 1);
            let address =
                d.concat(&d.extract(&object, 0, NUMBER_BITS), &d.number(STRETCH_BITS, offset));
            return d.choose(
                &d.is_zero(&object),
                &d.number(name.width, 0),
                &d.resize(&address, name.width, false),
            );
        }
        let is_data = matches!(
            name.subject,
            Subject::Argument(_) | Subject::Cell | Subject::Result | Subject::Computed
        ) && matches!(name.part, Part::Bits | Part::Object);
        if !is_data
            && !matches!(name.subject, Subject::Stops | Subject::Unwinds | Subject::Fails(_))
        {
            let at = at.map(|at| at.map(|word| self.model.value(&d.graph, word)));
            return d.constant(self.inventor.invent(name, at.as_ref()));
        }
        let key = (name.clone(), at.map(|at| at.map(|word| self.model.pin(&d.graph, word))));
        let term = self.given.get(&key).copied().unwrap_or_else(|| self.invent(&key));
        *self.given.entry(key).or_insert(term)
    }

    fn invent(&mut self, (name, at): &Key) -> Term {
        let d = &*self.terms.clone();
        let [about, address] = at.as_ref().map_or([0, 0], |at| at.each_ref().map(Bits::low_word));
        let ty = match name.subject {
            Subject::Stops => return d.bool(self.wanted.stops),
            Subject::Unwinds => return d.bool(self.wanted.unwinds),
            Subject::Fails(_) => return self.number(Bits::zero(1)),
            Subject::Argument(index) if self.parameters[index].constraints.noalias => None,
            Subject::Argument(index) => {
                self.parameters[index].ty.scalars().get(name.lane as usize).copied().cloned()
            }
            _ => self.wanted.scalars.get(name.lane as usize).cloned(),
        };
        let Some(ty) = ty else { return d.constant(self.inventor.invent(name, at.as_ref())) };
        let is_cell = name.subject == Subject::Cell;
        let bytes = if is_cell { ty.bytes().next_power_of_two() } else { 1 };
        let (offset, place) = (address % bytes, [about, address - address % bytes]);
        let (width, key) = (
            if is_cell { 8 * bytes as u32 } else { ty.lane_bits() },
            (name.subject.clone(), name.lane, place),
        );
        let known = self.scalars.get(&key).copied().filter(|(scalar, _)| d.width(scalar) == width);
        let (scalar, is_pointer) = known.unwrap_or_else(|| match (ty.space(), &name.subject) {
            (Some(_), Subject::Argument(_)) => {
                let address = self.inventor.invent(&name.subject.clone().bits(64), None);
                (self.pointer(address.low_word(), width), true)
            }
            (Some(_), _) => {
                let next = HEAP.start + self.pointees.len() as u64 % (HEAP.end - HEAP.start);
                let holder = if is_cell { [0, place[1]] } else { [about, 0] };
                let object = *self.pointees.entry(holder).or_insert(next);
                (self.pointer(middle(object), width), true)
            }
            // It may well count the turns of a loop.
            (None, Subject::Argument(_))
                if ty.layout().is_none() && self.inventor.seed % 6 != 5 =>
            {
                (self.number(Bits::new(width, self.inventor.rng(&key).u64(..8))), false)
            }
            (None, _) => (self.number(self.inventor.number(self.inventor.rng(&key), width)), false),
        });
        self.scalars.insert(key, (scalar, is_pointer));
        match name.part {
            Part::Object if is_pointer => {
                let stretch =
                    d.extract(&d.resize(&scalar, POINTER_BITS, false), STRETCH_BITS, NUMBER_BITS);
                d.extend(&stretch, name.width, false)
            }
            Part::Object => d.number(name.width, 0),
            _ if 8 * offset as u32 + name.width > width => d.number(name.width, 0),
            _ if self.is_big_endian => {
                d.extract(&scalar, width - 8 * offset as u32 - name.width, name.width)
            }
            _ => d.extract(&scalar, 8 * offset as u32, name.width),
        }
    }

    fn number(&mut self, value: Bits) -> Term {
        let variable = self.terms.graph.variable(value.width());
        self.model.add(variable, value, None);
        variable
    }

    fn pointer(&mut self, address: u64, width: u32) -> Term {
        let (d, variable) = (&self.terms, self.terms.graph.variable(POINTER_BITS));
        let offset = d.sub(
            &d.extract(&variable, 0, STRETCH_BITS),
            &d.number(STRETCH_BITS, middle(0) as i64 - NEAR),
        );
        let is_ordinary = d.all([
            d.ule(&d.like(&variable, (FIRST_OBJECT << STRETCH_BITS) as i64), &variable),
            d.ult(&offset, &d.like(&offset, 2 * NEAR)),
            d.is_zero(&d.extract(&variable, 0, 4)),
        ]);
        let is_ordinary = d.or(&is_ordinary, &d.is_zero(&variable));
        self.model.add(variable, Bits::new(POINTER_BITS, address), Some(is_ordinary));
        d.resize(&variable, width, false)
    }

    /// For a run on the values that the walk has ended with.
    pub fn answers(&mut self) -> Answers {
        let (graph, inventor) = (&self.terms.graph, self.inventor.clone());
        let given =
            self.given.iter().map(|(key, term)| (key.clone(), self.model.value(graph, *term)));
        let given: FxHashMap<Key, Bits> = given.collect();
        let invent = move |name: &Name, at: Option<&[Bits; 2]>| {
            given
                .get(&(name.clone(), at.cloned()))
                .cloned()
                .unwrap_or_else(|| inventor.invent(name, at))
        };
        Answers { invent: Some(Rc::new(invent)), ..Answers::default() }
    }
}

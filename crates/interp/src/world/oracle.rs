//! All that a run depends on and does not compute. Each unknown has a name, so that what a solver finds for
//! one run can be given to another.

use std::sync::Arc;

use pebble_bits::{Bits, Domain};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::memory::NodeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    Source,
    Target,
}

/// One execution of an instruction or an exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub side: Side,
    /// As by [`pebble_ir::Function::exit_site`] and its like.
    pub index: usize,
    /// Tells the iterations of the loops around it apart.
    pub trip: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Argument(usize),
    /// What a `freeze` takes for poison.
    Freeze(Site),
    /// A value at the head of a loop, in any iteration.
    Carried(Site),
    /// A bit of how the processor treats subnormal numbers.
    Environment(usize),
    /// A constant without a model.
    Constant(Arc<str>),
    /// The bits that fill up the last byte of a store.
    Padding,
    /// A cell of memory, by the call after which it is read, its object and its address.
    Cell,
    /// A read that was not followed to its end.
    Forgotten(u32),
    // These are of an object.
    Placement(u32),
    Size(u32),
    Fails(u32),
    Start,
    End,
    IsReadOnly,
    IsOnHeap,
    /// The function has made it.
    IsOwn,
    /// The same, by an instruction without a model; or it is immutable.
    IsUnseen,
    /// At a place, after some step of memory's history: the function has not written it yet.
    IsUnwritten(NodeId),
    /// By when it was made and when it is accessed.
    IsPopped(u32),
    IsInvariant,
    /// Something else may lie where a dead object has lain.
    IsReused,
    /// The object at an address, for `inttoptr`.
    Owner,
    // These are of a call, by its number.
    Frees,
    Result,
    /// The result of one that writes nothing, and so may have the number of another.
    Computed,
    /// The exception with which it unwinds.
    Thrown,
    /// That exception goes past a pad with these clauses.
    Passes(Arc<str>),
    Stops,
    Unwinds,
    Traps,
    /// For a volatile load.
    IsChanged,
    /// Something that an attribute of the caller forbids.
    Does(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Bits,
    Object,
    IsPoison,
    IsUndef,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub subject: Subject,
    pub lane: u32,
    pub part: Part,
    pub width: u32,
}

impl Subject {
    pub fn bits(self, width: u32) -> Name {
        Name { subject: self, lane: 0, part: Part::Bits, width }
    }
}

/// Values for unknowns. Zero is always the most ordinary answer, and stands for any that is missing.
#[derive(Clone, Default)]
pub struct Answers {
    pub variables: FxHashMap<Name, Bits>,
    pub tables: FxHashMap<Name, FxHashMap<[Bits; 2], Bits>>,
    /// Invents the missing ones, which then stand.
    pub invent: Option<Inventor>,
    /// The tables that have been read at open arguments. That took all missing rows for zero, so none is invented.
    pub closed: FxHashSet<Name>,
}

pub type Inventor = std::rc::Rc<dyn Fn(&Name, Option<&[Bits; 2]>) -> Bits>;

/// Gives each unknown, with the arguments if it is a function.
pub type Supplier<W> = std::rc::Rc<dyn Fn(&Name, Option<[W; 2]>) -> W>;

/// What gets a number that is the same in every run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Numbered {
    Global(Arc<str>),
    Local(Site),
    Parameter(usize),
    Call(Site),
    /// The trip around a loop, and the iteration of that loop.
    Trip(u32, usize),
    /// Any iteration of the loop with this number.
    Induction(usize),
}

#[derive(Clone)]
pub struct Oracle<W> {
    pub variables: FxHashMap<Name, W>,
    pub functions: FxHashMap<Name, u32>,
    pub numbers: FxHashMap<Numbered, u32>,
    /// Variables that no answer settles, by their number and width.
    pub probes: FxHashMap<(usize, u32), W>,
    /// With them, only the choices of `freeze` that they leave open are unknown.
    pub answers: Option<Answers>,
    /// For a search, which proves nothing: it answers in place of all the rest.
    pub supplier: Option<Supplier<W>>,
}

impl<W> Default for Oracle<W> {
    fn default() -> Self {
        let (variables, functions, numbers, probes) = Default::default();
        Self { variables, functions, numbers, probes, answers: None, supplier: None }
    }
}

impl<W: Clone> Oracle<W> {
    /// Whether this is a run on made-up inputs.
    pub fn is_inventing(&self) -> bool {
        self.answers.as_ref().is_some_and(|answers| answers.invent.is_some())
    }

    /// Counted from one.
    pub fn number(&mut self, what: Numbered) -> u32 {
        let next = self.numbers.len() as u32 + 1;
        *self.numbers.entry(what).or_insert(next)
    }

    /// That of a parameter that is `noalias` or `byval`.
    pub fn object_of_parameter(&mut self, index: usize) -> u32 {
        super::Object::<W>::FIRST_LOCAL + self.number(Numbered::Parameter(index))
    }

    pub fn variable<D: Domain<Word = W>>(&mut self, d: &D, name: Name) -> W {
        if let Some(supply) = &self.supplier {
            return supply(&name, None);
        }
        let width = name.width;
        if let Some(Answers { variables, invent, .. }) = &mut self.answers {
            let is_open = matches!(name.subject, Subject::Freeze(_));
            if !is_open || variables.contains_key(&name) {
                let missing = |name: &Name| {
                    invent.as_ref().map_or(Bits::zero(width), |invent| invent(name, None))
                };
                return d.constant(variables.entry(name).or_insert_with_key(missing).clone());
            }
        }
        self.variables
            .entry(name)
            .or_insert_with(|| d.unknown(width).unwrap_or_else(|| d.number(width, 0)))
            .clone()
    }

    /// The arguments have at most 64 bits.
    pub fn function<D: Domain<Word = W>>(&mut self, d: &D, name: Name, arguments: [&W; 2]) -> W {
        let (width, [a, b]) = (name.width, arguments.map(|word| d.extend(word, 64, false)));
        if let Some(supply) = &self.supplier {
            return supply(&name, Some([a, b]));
        }
        let Some(Answers { tables, invent, closed, .. }) = &mut self.answers else {
            let next = self.functions.len() as u32;
            return d
                .apply(*self.functions.entry(name).or_insert(next), &a, &b, width)
                .unwrap_or_else(|| d.number(width, 0));
        };
        let rows = tables.entry(name.clone()).or_default();
        if let (Some(a), Some(b)) = (d.known(&a), d.known(&b)) {
            let missing = |at: &[Bits; 2]| {
                invent
                    .as_ref()
                    .filter(|_| !closed.contains(&name))
                    .map_or(Bits::zero(width), |invent| invent(&name, Some(at)))
            };
            return d.constant(rows.entry([a, b]).or_insert_with_key(missing).clone());
        }
        closed.insert(name);
        rows.iter().fold(d.number(width, 0), |other, ([x, y], value)| {
            let is_row =
                d.and(&d.eq(&a, &d.constant(x.clone())), &d.eq(&b, &d.constant(y.clone())));
            d.choose(&is_row, &d.constant(value.clone()), &other)
        })
    }
}

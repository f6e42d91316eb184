//! Scalar expressions with concrete constants, outside any function: what rules are tried on, and made from.

mod lower;
mod text;

use std::collections::BTreeSet;

use pebble_analysis::{Class, Seen, Source, special};
use pebble_bits::Bits;
use pebble_ir::{Flags, Op, Sort};
use pebble_rules::matching::Step;
use pebble_rules::rule::is_idle_cast;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use text::{head_text, number_text};

/// An expression is always greater than its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expression {
    Input {
        name: String,
        sort: Sort,
    },
    /// Without bits, it is poison.
    Constant(Sort, Option<Bits>),
    Instruction {
        op: Op,
        flags: Flags,
        sort: Sort,
        operands: SmallVec<[Id; 3]>,
    },
}

#[derive(Clone, Default)]
pub struct Dag {
    expressions: Vec<Expression>,
    shared: FxHashMap<Expression, Id>,
    keeps_apart: bool,
}

impl Dag {
    /// One in which equal instructions stay two, as two freezes of one value have to. A phi is its input.
    pub fn unshared() -> Self {
        Self { keeps_apart: true, ..Self::default() }
    }

    pub fn get(&self, id: Id) -> &Expression {
        &self.expressions[id.0 as usize]
    }

    pub fn sort(&self, id: Id) -> Sort {
        match self.get(id) {
            Expression::Input { sort, .. }
            | Expression::Instruction { sort, .. }
            | Expression::Constant(sort, _) => *sort,
        }
    }

    pub fn width(&self, id: Id) -> u32 {
        self.sort(id).width()
    }

    pub fn operands(&self, id: Id) -> &[Id] {
        if let Expression::Instruction { operands, .. } = self.get(id) { operands } else { &[] }
    }

    pub fn integer(&self, id: Id) -> Option<&Bits> {
        if let Expression::Constant(_, value) = self.get(id) { value.as_ref() } else { None }
    }

    /// The expression as the matcher sees it.
    pub fn seen(&self, id: Id) -> Seen<Id> {
        let (class, special, low_word) = match self.get(id) {
            Expression::Input { .. } => (Class::OTHER, 0, 0),
            Expression::Constant(_, None) => (Class::POISON, 0, 0),
            Expression::Constant(_, Some(value)) => {
                let is = |bit: u8, holds: bool| bit * u8::from(holds);
                let bits = is(special::ONE, value.is_one())
                    | is(special::ALL_ONES, value.is_all_ones())
                    | is(special::ZERO, value.is_zero());
                (Class::NUMBER, bits, value.low_word())
            }
            Expression::Instruction { op, flags, .. } => (Class::of(*op), 0, flags.as_u64()),
        };
        Seen {
            value: id,
            low_word,
            sort: self.sort(id),
            class,
            special,
            source: Source::Itself,
            is_vector: false,
        }
    }

    fn add(&mut self, expression: Expression) -> Id {
        let fresh = Id(self.expressions.len() as u32);
        let stays_apart = self.keeps_apart && matches!(expression, Expression::Instruction { .. });
        let id = if stays_apart {
            fresh
        } else {
            *self.shared.entry(expression.clone()).or_insert(fresh)
        };
        self.expressions.extend((id == fresh).then_some(expression));
        id
    }

    pub fn input(&mut self, name: &str, sort: impl Into<Sort>) -> Id {
        self.add(Expression::Input { name: name.to_owned(), sort: sort.into() })
    }

    pub fn constant(&mut self, sort: impl Into<Sort>, value: Option<Bits>) -> Id {
        self.add(Expression::Constant(sort.into(), value))
    }

    pub fn instruction(
        &mut self,
        op: Op,
        flags: Flags,
        sort: impl Into<Sort>,
        operands: impl IntoIterator<Item = Id>,
    ) -> Id {
        let operands: SmallVec<[Id; 3]> = operands.into_iter().collect();
        let sort = sort.into();
        if is_idle_cast(op, self.sort(operands[0]), sort) || (op == Op::Phi && self.keeps_apart) {
            operands[0]
        } else {
            self.add(Expression::Instruction { op, flags, sort, operands })
        }
    }

    /// `root` and all that it depends on, operands first.
    pub fn cone(&self, root: Id) -> Vec<Id> {
        let (mut pending, mut cone) = (BTreeSet::from([root]), Vec::new());
        while let Some(id) = pending.pop_last() {
            pending.extend(self.operands(id));
            cone.push(id);
        }
        cone.reverse();
        cone
    }

    /// `root` with `old` replaced by what a rule's `steps` make.
    pub fn rewritten(&mut self, root: Id, old: Id, steps: &[Step<Id>]) -> Id {
        let mut made: Vec<Id> = Vec::new();
        for step in steps {
            made.push(match step {
                Step::Existing { value, .. } => *value,
                Step::Constant(sort, value) => self.constant(*sort, value.clone()),
                Step::Instruction { op, flags, sort, operands, .. } => self.instruction(
                    // In the IR that is a branch again, with its ways swapped.
                    if *op == Op::BrNot { Op::Br } else { *op },
                    *flags,
                    *sort,
                    operands[..op.arity()].iter().map(|step| made[usize::from(*step)]),
                ),
            });
        }
        self.replaced(root, old, made[made.len() - 1])
    }

    pub fn replaced(&mut self, root: Id, old: Id, new: Id) -> Id {
        let mut replaced = FxHashMap::from_iter([(old, new)]);
        for id in self.cone(root).into_iter().filter(|id| *id > old) {
            if let Expression::Instruction { op, flags, sort, operands } = self.get(id).clone() {
                let rebuilt = self.instruction(
                    op,
                    flags,
                    sort,
                    operands.iter().map(|operand| *replaced.get(operand).unwrap_or(operand)),
                );
                replaced.insert(id, rebuilt);
            }
        }
        replaced.get(&root).copied().unwrap_or(root)
    }
}

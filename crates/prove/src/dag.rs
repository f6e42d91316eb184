//! Scalar expressions with concrete constants, outside any function: what rules are tried on, and made from.

use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_analysis::{Class, Seen, Source, special};
use pebble_bits::Bits;
use pebble_ir::{
    Constant, Content, Flags, Float, Form, Function, Instruction, Kind, Op, Operand, Parameter,
    Sort, Type,
};
use pebble_rules::matching::Step;
use pebble_rules::rule::is_idle_cast;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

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
                    *op,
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

    /// `root` as a function of all the inputs that there are, and the operand for each of its expressions.
    pub fn function(&self, name: &str, root: Id) -> (Function, FxHashMap<Id, Operand>) {
        let (mut parameters, mut instructions, mut operands) =
            (Vec::new(), Vec::new(), FxHashMap::default());
        for (id, expression) in (0..).map(Id).zip(&self.expressions) {
            if let Expression::Input { name, sort } = expression {
                operands.insert(id, Operand::Parameter(parameters.len()));
                // A rule's names hold no quote or backslash.
                parameters.push(Parameter::new(
                    if name.is_ascii() { format!("%{name}") } else { format!("%\"{name}\"") },
                    sort.ty(),
                ));
            }
        }
        for id in self.cone(root) {
            let mut emit = |ty: Type, kind: Kind, operands: Vec<Operand>| {
                instructions.push(Instruction::new(
                    format!("%.{}", instructions.len()),
                    ty,
                    kind,
                    operands,
                ));
                Operand::Instruction(instructions.len() - 1)
            };
            let operand = match self.get(id) {
                Expression::Input { .. } => continue,
                Expression::Constant(sort, value) => {
                    let content = value.clone().map_or(Content::Poison, Content::Bits);
                    Operand::Constant(Constant { ty: sort.ty(), content }.into())
                }
                Expression::Instruction { op, flags, sort, operands: ids } => {
                    let taken = ids.iter().map(|id| operands[id].clone()).collect();
                    match (op.form(), op.overflow_pair()) {
                        (Form::OverflowField(field), Some(ops)) => {
                            let pair = emit(
                                Type::with_overflow(self.width(ids[0])),
                                Kind::WithOverflow(ops),
                                taken,
                            );
                            emit(sort.ty(), Kind::Extract(field as usize), vec![pair])
                        }
                        _ => emit(sort.ty(), kind_of(*op, *flags), taken),
                    }
                }
            };
            operands.insert(id, operand);
        }
        let mut function =
            Function::straight_line(name, parameters, instructions, operands[&root].clone());
        for (id, operand) in &operands {
            let Expression::Instruction { op, flags, .. } = self.get(*id) else { continue };
            if let Some(index) = operand.as_instruction().filter(|_| !op.is_on_integers()) {
                function.instructions[index].text.0 =
                    function.operation_text(&function.instructions[index], *op, *flags);
            }
        }
        (function, operands)
    }

    /// In the syntax of rules, down to `depth` instructions.
    pub fn text(&self, id: Id, depth: usize) -> String {
        match self.get(id) {
            Expression::Input { name, .. } => name.clone(),
            Expression::Constant(_, None) => "poison".to_owned(),
            Expression::Constant(sort, Some(value)) => number_text(*sort, value),
            Expression::Instruction { .. } if depth == 0 => "…".to_owned(),
            Expression::Instruction { op, flags, operands, .. } => {
                format!(
                    "({} {})",
                    head_text(*op, *flags, ""),
                    operands.iter().map(|operand| self.text(*operand, depth - 1)).format(" ")
                )
            }
        }
    }
}

fn kind_of(op: Op, flags: Flags) -> Kind {
    match op.float() {
        Some(op) => Kind::Float(Float { op, flags, denormals: Default::default() }),
        None if op.is_on_integers() => Kind::Op(op, flags),
        None => Kind::Bitcast,
    }
}

pub fn number_text(sort: Sort, value: &Bits) -> String {
    sort.format().map_or_else(
        || value.to_string(),
        |format| pebble_interp::float::text::written(format, value),
    )
}

/// What stands between an instruction's parenthesis and its operands. `width` is empty, or like `:W`.
pub fn head_text(op: Op, flags: Flags, width: &str) -> String {
    let flags: String = flags.iter().map(|flag| format!(" {flag}")).collect();
    match op.form() {
        Form::Comparison if op.relations().is_some() => format!("fcmp{flags} {}", op.spelling()),
        Form::Comparison => format!("icmp{flags} {}", op.spelling()),
        Form::Instruction => format!("{}{width}{flags}", op.spelling()),
        _ => format!("{op}{width}{flags}"),
    }
}

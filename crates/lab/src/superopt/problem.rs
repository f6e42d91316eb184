//! What the search has to reach, and what it may use.

use itertools::Itertools;
use pebble_bits::lanes::{Odometer, Program};
use pebble_bits::{Bits, Domain, Graph, Term};
use pebble_interp::machine::evaluate;
use pebble_interp::{PoisonDividend, Scalar, semantics};
use pebble_ir::{Flags, Function, Instruction, Kind, Op, Operand, Parameter, Type};

use crate::check as lab;
use crate::check::{Refusal, Verdict};
use crate::search_space::{answer_parameters, with_neighbors, written_constants};

pub const OPERATIONS: [Op; 9] =
    [Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Shl, Op::LShr, Op::AShr];
const MAX_WIDTH: u32 = 8;

/// A value of at most eight bits, or [`POISON`].
pub type Byte = u16;
pub const POISON: Byte = 256;

/// An instruction: an index into [`OPERATIONS`], and two into the leaves and then the results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    pub op: u8,
    pub operands: [u16; 2],
}

/// An input on which the source has a value.
#[derive(Clone, Copy)]
pub struct Example {
    pub arguments: [u8; 2],
    pub result: u8,
}

pub struct Problem<'f> {
    source: &'f Function,
    pub width: u32,
    /// The arguments that a program may use, then the constants.
    pub leaves: Vec<Operand>,
    /// All of them, in a shuffled order. Any other input allows every result.
    pub examples: Vec<Example>,
    /// The interpreter's result for each operation, left operand and right operand.
    pub tables: Vec<[[Byte; 256]; 256]>,
}

/// The constants of the search space, without repeats.
pub fn constants(source: &Function, width: u32) -> Vec<Bits> {
    let usual = [1, -1, i64::from(width) - 1].map(|value| Bits::signed(width, value));
    let all = usual.into_iter().chain(written_constants(source, width).flat_map(with_neighbors));
    all.filter(|constant| !constant.is_zero()).unique().collect()
}

impl<'f> Problem<'f> {
    pub fn new(source: &'f Function) -> Result<Self, Refusal> {
        lab::require_subset(source)?;
        let unsupported = |what: &str| Refusal::Unsupported {
            function: source.name.clone(),
            what: what.to_owned(),
        };
        let is_uniform = source.parameters.iter().all(|parameter| parameter.ty == source.result);
        let width = source.result.width().filter(|width| {
            *width <= MAX_WIDTH && is_uniform && (1..=2).contains(&source.parameters.len())
        });
        let width = width.ok_or_else(|| {
            unsupported("a signature other than iN (iN) or iN (iN, iN) with N <= 8")
        })?;
        if source.instructions.iter().any(|instruction| instruction.is_freeze()) {
            return Err(unsupported("`freeze`"));
        }
        // Every operation passes poison on, so an argument is of no use if the source can hide its poison.
        let is_usable = |index: &usize| {
            source.parameters[*index].constraints.noundef
                || examples(source, width, Some(*index)).is_empty()
        };
        let arguments = (0..source.parameters.len()).filter(is_usable).map(Operand::Parameter);
        let leaves =
            arguments.chain(constants(source, width).into_iter().map(Operand::integer)).collect();
        let mut examples = examples(source, width, None);
        fastrand::Rng::with_seed(13).shuffle(&mut examples);
        Ok(Self {
            source,
            width,
            leaves,
            examples,
            tables: OPERATIONS.iter().map(|op| table(*op, width)).collect(),
        })
    }

    #[inline]
    pub fn apply(&self, op: u8, left: Byte, right: Byte) -> Byte {
        self.tables[usize::from(op)][usize::from(left as u8)][usize::from(right as u8)]
            | (left | right) & POISON
    }

    pub fn leaf_value(&self, leaf: usize, example: &Example) -> Byte {
        match &self.leaves[leaf] {
            Operand::Parameter(index) => example.arguments[*index].into(),
            constant => constant.as_integer().map_or(POISON, |value| value.low_word() as Byte),
        }
    }

    /// The result of the last step, or of the first that is poison.
    pub fn evaluate(&self, steps: &[Step], example: &Example) -> Byte {
        let mut results = [0; super::MAX_LENGTH];
        for (index, step) in steps.iter().enumerate() {
            let [left, right] = step.operands.map(usize::from).map(|operand| {
                match operand.checked_sub(self.leaves.len()) {
                    Some(result) => results[result],
                    None => self.leaf_value(operand, example),
                }
            });
            results[index] = self.apply(step.op, left, right);
        }
        results[steps.len() - 1]
    }

    /// An argument or any constant that refines the source.
    pub fn without_instructions(&self) -> Option<Function> {
        let constant =
            Bits::new(self.width, self.examples.first().map_or(0, |example| example.result.into()));
        let results = (0..self.source.parameters.len())
            .map(Operand::Parameter)
            .chain([Operand::integer(constant)]);
        results.into_iter().find_map(|result| self.verified(Vec::new(), result))
    }

    /// The program as a function, if it refines the source.
    pub fn answer(&self, steps: &[Step]) -> Option<Function> {
        let operand = |index: u16| {
            let index = usize::from(index);
            self.leaves
                .get(index)
                .cloned()
                .unwrap_or_else(|| Operand::Instruction(index - self.leaves.len()))
        };
        let instruction = |(index, step): (usize, &Step)| {
            let kind = Kind::Op(OPERATIONS[usize::from(step.op)], Flags::new());
            Instruction::new(
                format!("%t{index}"),
                Type::Int(self.width),
                kind,
                step.operands.map(operand).to_vec(),
            )
        };
        self.verified(
            steps.iter().enumerate().map(instruction).collect(),
            Operand::Instruction(steps.len() - 1),
        )
    }

    fn verified(&self, instructions: Vec<Instruction>, result: Operand) -> Option<Function> {
        let parameters = answer_parameters(self.source)
            .map(|Parameter { name, ty, .. }| Parameter::new(name, ty))
            .collect();
        let mut candidate = Function::straight_line("@opt", parameters, instructions, result);
        candidate.adopt_abi(self.source);
        matches!(lab::check(self.source, &candidate, &()), Ok(Verdict::Valid { .. }))
            .then_some(candidate)
    }
}

/// Calls `record` with the two inputs and the result of `compute`, wherever that has a value.
fn tabulate(
    width: u32,
    arity: usize,
    compute: impl Fn(&Graph, Vec<Scalar<Term>>) -> Scalar<Term>,
    mut record: impl FnMut(Example),
) {
    let graph = Graph::default();
    let inputs = (0..arity).map(|_| graph.variable(width)).collect_vec();
    let result =
        compute(&graph, inputs.iter().map(|bits| Scalar::defined(&graph, *bits)).collect());
    let program = Program::compile(&graph, &inputs, &[graph.not(&result.poison), result.bits])
        .expect("at most 64 bits wide");
    let mut odometer = Odometer::new(&program, 0);
    for base in (0..odometer.size).step_by(odometer.lanes) {
        odometer.run_at(base);
        for lane in odometer.batch.nonzero_lanes(0, odometer.lanes) {
            let arguments = [0, arity - 1].map(|input| odometer.batch.input(input, lane) as u8);
            record(Example { arguments, result: odometer.batch.output(1, lane) as u8 });
        }
    }
}

fn examples(source: &Function, width: u32, poisoned: Option<usize>) -> Vec<Example> {
    let run = |graph: &Graph, arguments: Vec<Scalar<_>>| {
        let argument = |(index, scalar): (usize, &Scalar<_>)| {
            scalar.poisoned_if(graph, &graph.bool(poisoned == Some(index)))
        };
        let arguments = arguments.iter().enumerate().map(argument);
        let run = evaluate(graph, source, arguments, PoisonDividend::Propagates, |width| {
            graph.variable(width)
        });
        run.result.poisoned_if(graph, &run.undefined)
    };
    let mut examples = Vec::new();
    tabulate(width, source.parameters.len(), run, |example| examples.push(example));
    examples
}

fn table(op: Op, width: u32) -> [[Byte; 256]; 256] {
    let mut table = [[POISON; 256]; 256];
    let apply = |graph: &Graph, operands: Vec<Scalar<_>>| {
        semantics::apply(graph, op, [], &[&operands[0], &operands[1]], width)
    };
    tabulate(width, 2, apply, |Example { arguments: [a, b], result }| {
        table[usize::from(a)][usize::from(b)] = result.into()
    });
    table
}

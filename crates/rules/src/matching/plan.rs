//! Turns a matched rule's result into the steps that build it.

use pebble_analysis::{Class, Source};
use pebble_bits::{Bits, Domain};
use pebble_ir::{Family, Flags, Op, Shape, Sort};

use smallvec::SmallVec;

use super::Subject;
use super::matched::Matched;
use crate::evaluate::{Bindings, Evaluation, holds};
use crate::rule::{Instruction, Kind, MAX_RESULT_NODES, NodeId, is_idle_cast};

#[derive(Clone, Debug, PartialEq)]
pub enum Step<V> {
    Existing {
        value: V,
        is_vector: bool,
    },
    /// A splat, where a vector is needed. Without bits, it is poison.
    Constant(Sort, Option<Bits>),
    /// The first `op.arity()` operands are indices of earlier steps.
    Instruction {
        op: Op,
        flags: Flags,
        sort: Sort,
        is_vector: bool,
        operands: [u8; 3],
    },
}

pub(super) struct Plan<V> {
    steps: SmallVec<[Step<V>; 4]>,
    pub spread: Option<V>,
}

/// The step of each node that the result makes.
type Made = [u8; MAX_RESULT_NODES];

impl<V: Copy + Eq> Plan<V> {
    pub fn new() -> Self {
        Self { steps: SmallVec::new(), spread: None }
    }

    pub fn steps(&self) -> &[Step<V>] {
        &self.steps
    }

    /// The plan that makes nothing. It cannot fail.
    #[inline]
    pub fn take_scalar(&mut self, value: V) -> bool {
        self.steps.clear();
        self.spread = None;
        self.push(Step::Existing { value, is_vector: false });
        true
    }

    /// Fails if the result has an undefined constant, or would not be well typed.
    #[inline]
    pub fn draw_up<D: Domain<Word: PartialEq>, S: Subject<Value = V>>(
        &mut self,
        matched: &Matched<'_, D, S>,
    ) -> bool {
        let rule = matched.rule;
        let in_vector = matched.found(rule.root).is_vector && !rule.family(rule.root).is_opaque();
        self.spread = rule.spread.as_ref().map(|node| matched.found(*node).value);
        let mut made: Made = [0; MAX_RESULT_NODES];
        self.steps.clear();
        for (index, (id, node)) in rule.made().enumerate() {
            let step = match &node.kind {
                Kind::Instruction(instruction) => {
                    self.instruction(matched, id, instruction, &made, in_vector)
                }
                Kind::Computed(expr) => {
                    let mut evaluation = Evaluation::new(matched);
                    let value = evaluation.value(expr);
                    let is_defined = matched.d.is(&evaluation.is_defined(), true);
                    is_defined.then(|| {
                        self.push(Step::Constant(
                            matched.sort(node.width),
                            Some(matched.bits(&value)),
                        ))
                    })
                }
                Kind::Poison => Some(self.push(Step::Constant(matched.sort(node.width), None))),
                Kind::Variable | Kind::Constant => None,
            };
            let Some(step) = step else { return false };
            made[index] = step;
        }
        let result = self.step_of(matched, rule.result, &made, in_vector);
        self.steps.truncate(usize::from(result) + 1);
        !in_vector || self.is_vector(result) != Some(false)
    }

    #[inline(always)]
    fn push(&mut self, step: Step<V>) -> u8 {
        self.steps.push(step);
        (self.steps.len() - 1) as u8
    }

    #[inline(always)]
    fn step_of<D: Domain<Word: PartialEq>, S: Subject<Value = V>>(
        &mut self,
        matched: &Matched<'_, D, S>,
        node: NodeId,
        made: &Made,
        in_vector: bool,
    ) -> u8 {
        if node > matched.rule.root {
            return made[node.index() - matched.rule.root.index() - 1];
        }
        let found = matched.found(node);
        // Rules see no vectors of pointers.
        let is_spread = in_vector && found.sort.family() != Family::Pointer;
        self.push(
            match found.class == Class::NUMBER && (is_spread || found.source == Source::Part) {
                true => Step::Constant(found.sort, Some(matched.bits(&matched.constant(node)))),
                false => Step::Existing { value: found.value, is_vector: found.is_vector },
            },
        )
    }

    #[inline]
    fn instruction<D: Domain<Word: PartialEq>, S: Subject<Value = V>>(
        &mut self,
        matched: &Matched<'_, D, S>,
        id: NodeId,
        instruction: &Instruction,
        made: &Made,
        in_vector: bool,
    ) -> Option<u8> {
        let (rule, op) = (matched.rule, instruction.op);
        let mut operands = [0; 3];
        for (step, operand) in operands.iter_mut().zip(instruction.operands.iter()) {
            *step = self.step_of(matched, *operand, made, in_vector);
        }
        let sort = matched.sort(rule.node(id).width);
        let operand = matched.sort(rule.node(instruction.operands[op.typical_operand()]).width);
        if !op.accepts(operand, sort) {
            return is_idle_cast(op, operand, sort).then_some(operands[0]);
        }
        let is_vector = in_vector
            && !op.families().contains(&Family::Pointer)
            && self.lanes_of(op, &operands[..op.arity()])?;
        let computed = instruction
            .computed_flags
            .iter()
            .filter(|computed| matched.d.is(&holds(matched, &computed.when), true));
        let flags = computed.fold(instruction.flags.get(), |flags, computed| flags | computed.flag);
        Some(self.push(Step::Instruction { op, flags, sort, is_vector, operands }))
    }

    /// `None` for a constant, which can be either.
    fn is_vector(&self, step: u8) -> Option<bool> {
        match &self.steps[usize::from(step)] {
            Step::Constant(sort, _) => (sort.family() == Family::Pointer).then_some(false),
            Step::Existing { is_vector, .. } | Step::Instruction { is_vector, .. } => {
                Some(*is_vector)
            }
        }
    }

    /// Whether an instruction on `operands` is a vector; `None` if they disagree. Scalars get into a
    /// vector's pattern through the condition of a `select`, and only there may they mix with vectors.
    fn lanes_of(&self, op: Op, operands: &[u8]) -> Option<bool> {
        let has_scalar_condition =
            op.shape() == Shape::Select && self.is_vector(operands[0]) == Some(false);
        let mut kinds = operands[usize::from(has_scalar_condition)..]
            .iter()
            .filter_map(|step| self.is_vector(*step));
        let first = kinds.next().unwrap_or(true);
        kinds.all(|kind| kind == first).then_some(first)
    }
}

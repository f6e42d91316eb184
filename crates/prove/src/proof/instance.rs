//! A rule at the constants and flags of a model, as expressions and as two functions.

use pebble_bits::{Assignment, Binary, Bits};
use pebble_interp::Scalar;
use pebble_ir::{Family, Function, Op};
use pebble_rules::evaluate::Bindings;
use pebble_rules::rule::{Kind, NodeId, Rule};

use super::encoding::Encoding;
use crate::dag::{Dag, Id};

/// Whether an instance of the rule is two functions that the interpreter can run on numbers alone.
pub(super) fn is_on_numbers(rule: &Rule) -> bool {
    rule.ops().all(|op| op.is_on_numbers() || op == Op::Phi)
        && matches!(rule.family(rule.root), Family::Integer | Family::Float)
}

/// The expression of each node of the pattern, and of the result too if `with_result`.
pub(crate) fn instantiate(
    encoding: &Encoding<'_>,
    values: &Assignment,
    dag: &mut Dag,
    with_result: bool,
) -> Vec<Id> {
    let mut ids: Vec<Id> = Vec::new();
    for (id, node) in encoding.rule.pattern().chain(encoding.rule.made().filter(|_| with_result)) {
        let (bits, sort) = (&values[&encoding.values[id.index()].bits], encoding.sort(node.width));
        ids.push(match &node.kind {
            Kind::Variable => dag.input(encoding.rule.text_of(id), sort),
            Kind::Constant | Kind::Computed(_) => dag.constant(sort, Some(bits.clone())),
            Kind::Poison => dag.constant(sort, None),
            Kind::Instruction(instruction) => dag.instruction(
                instruction.op,
                encoding.flags_set(id, values),
                sort,
                instruction.operands.iter().map(|operand| ids[operand.index()]),
            ),
        });
    }
    ids
}

/// A rule's two sides, and their inputs for the interpreter.
pub(super) struct Instance {
    pub pair: [Function; 2],
    pub arguments: Vec<Scalar<Bits>>,
    pub choices: [Vec<(usize, Bits)>; 2],
}

/// For the constants and flags of `model`.
pub(super) fn functions(encoding: &Encoding<'_>, model: &Assignment) -> Instance {
    let (rule, values, mut dag) = (encoding.rule, encoding.evaluate(model), Dag::unshared());
    let ids = instantiate(encoding, &values, &mut dag, true);
    let side = |name: &str, root: NodeId| {
        let (mut function, operands) = dag.function(name, ids[root.index()]);
        let index_of = |node: &NodeId| operands.get(&ids[node.index()])?.as_instruction();
        for (call, _) in encoding.annotations.iter().filter(|(_, when)| values[when].is_one()) {
            let excluded = values[&encoding.values[call.index()].bits].clone();
            let others = [excluded.binary(Binary::Add, &Bits::new(excluded.width(), 1)), excluded];
            let Some(index) = index_of(call) else { continue };
            let instruction = &mut function.instructions[index];
            match instruction.ty.layout() {
                Some(layout) => {
                    instruction.constraints.exclude(layout, pebble_analysis::Classes::ALL.mask())
                }
                None => instruction.constraints.ranges.push(vec![others]),
            }
        }
        let theirs = encoding.choices.open.iter().filter(|open| values[&open.is_ours].is_zero());
        let choices =
            theirs.filter_map(|open| Some((index_of(&open.node)?, values[&open.word].clone())));
        (function, choices.collect())
    };
    let ((source, source_choices), (target, target_choices)) =
        (side("@src", rule.root), side("@tgt", rule.result));
    let inputs = rule.variables().map(|id| encoding.values[id.index()]);
    let arguments = inputs.map(|input| input.map(|term| values[term].clone())).collect();
    Instance { pair: [source, target], arguments, choices: [source_choices, target_choices] }
}

//! A counterexample to a rule: replayed on the interpreter, and put in words.

use itertools::Itertools;
use pebble_bits::{Assignment, Binary, Bits};
use pebble_interp::Scalar;
use pebble_ir::{Family, Function, Op};
use pebble_refine::{Counterexample, Reason, replay};
use pebble_rules::Diagnostic;
use pebble_rules::evaluate::Bindings;
use pebble_rules::rule::{Instruction, Kind, NodeId, Rule};

use super::encoding::Encoding;
use crate::dag::{Dag, Id, number_text};

#[derive(Debug)]
pub struct Refutation {
    pub message: Diagnostic,
    pub constants: Vec<(String, String)>,
    /// Otherwise it is wrong.
    pub leaves_constant_undefined: bool,
    /// The instance as `@src` and `@tgt`, and their runs, if the rule is on numbers.
    pub witness: Option<([Function; 2], Counterexample)>,
}

impl Refutation {
    /// `None` if the interpreter does not confirm the model.
    pub(super) fn new(encoding: &Encoding<'_>, model: &Assignment) -> Option<Self> {
        let (rule, values) = (encoding.rule, encoding.evaluate(model));
        let constants = rule
            .constants()
            .map(|id| {
                let value = &values[&encoding.values[id.index()].bits];
                (
                    rule.text_of(id).to_owned(),
                    number_text(encoding.sort(rule.node(id).width), value),
                )
            })
            .collect_vec();
        let mut settings =
            constants.iter().map(|(name, value)| format!("{name} = {value}")).collect_vec();
        for (number, id) in rule.numbered.iter().copied().enumerate() {
            let open = rule.node(id).instruction().map(Instruction::open_flags).unwrap_or_default();
            let set = encoding.flags_set(id, &values) & open;
            settings.extend(set.iter().map(|flag| format!("{flag}@{number}")));
            let is_annotated = encoding
                .annotations
                .iter()
                .any(|(call, when)| *call == id && values[when].is_one());
            settings.extend(is_annotated.then(|| {
                let attribute =
                    if rule.family(id) == Family::Float { "nofpclass" } else { "range" };
                format!("a `{attribute}` attribute that makes {} poison", rule.text_of(id))
            }));
            let is_shared = encoding.choices.open.iter().any(|open| {
                open.node == id && values[&open.is_ours].is_zero() && !values[&open.word].is_zero()
            });
            settings.extend((is_shared && !rule.node(id).is_freeze()).then(|| {
                format!("another use of {}, which sees its NaN or its zero", rule.text_of(id))
            }));
        }
        let at = encoding.widths.describe(rule);
        let with_settings = |message: Diagnostic| {
            if settings.is_empty() {
                message
            } else {
                message.note(format!("with {}", settings.join(", ")))
            }
        };

        if let Some((id, _)) =
            encoding.undefined_constants.iter().find(|(_, when)| values[when].is_one())
        {
            let place = rule.place_of(*id);
            let message =
                Diagnostic::new(format!("rule {rule} leaves a constant undefined at {at}"))
                    .at(place, "this has no value");
            let advice =
                format!("rule that out in its condition, as `if defined({})` does", place.text());
            return Some(Self {
                message: with_settings(message).note(advice),
                constants,
                leaves_constant_undefined: true,
                witness: None,
            });
        }
        if !is_on_numbers(rule) {
            let [_, faults @ ..] = encoding.faults();
            let reason = [Reason::Undefined, Reason::Poison, Reason::Value]
                [faults.iter().position(|fault| values[fault].is_one())?];
            let message = Diagnostic::new(format!("rule {rule} is wrong at {at}: {reason}"))
                .at(rule.origin.place(), "");
            let message = with_settings(message).note(values_text(encoding, &values));
            return Some(Self {
                message,
                constants,
                leaves_constant_undefined: false,
                witness: None,
            });
        }
        let Instance { pair, arguments, choices } = functions(encoding, model);
        let found = replay(pair.each_ref(), &arguments, choices)?;
        let mut message = with_settings(
            Diagnostic::new(format!("rule {rule} is wrong at {at}: {}", found.reason))
                .at(rule.origin.place(), ""),
        );
        let input = rule.variables().zip(&found.input);
        let input =
            input.map(|(id, (_, value))| format!("{} = {value}", rule.text_of(id))).join(", ");
        let on = if input.is_empty() { input } else { format!("on {input}, ") };
        message = message.note(format!(
            "{on}the pattern gives {} and the result {}",
            found.source.outcome, found.target.outcome
        ));
        Some(Self {
            message,
            constants,
            leaves_constant_undefined: false,
            witness: Some((pair, found)),
        })
    }
}

/// Whether an instance of the rule is two functions that the interpreter can run on numbers alone.
pub(super) fn is_on_numbers(rule: &Rule) -> bool {
    rule.ops().all(|op| op.is_on_numbers() || op == Op::Phi)
        && matches!(rule.family(rule.root), Family::Integer | Family::Float)
}

fn values_text(encoding: &Encoding<'_>, values: &Assignment) -> String {
    let rule = encoding.rule;
    let text = |id: NodeId| {
        let value = encoding.values[id.index()].map(|term| values[term].clone());
        let Some(bits) = value.value() else { return "poison".to_owned() };
        match encoding.objects[id.index()]
            .map(|object| object.0.map(|part| values[&part].low_word()))
        {
            Some([0, 0, 0]) => format!("{:#x}, in no object", bits.low_word()),
            Some([number, start, end]) => {
                format!("{:#x} in object {number} at {start:#x}..{end:#x}", bits.low_word())
            }
            None => number_text(encoding.sort(rule.node(id).width), bits),
        }
    };
    let inputs = rule.variables().filter(|id| rule.family(*id) != Family::Container);
    let on: String = inputs.map(|id| format!("{} = {}; ", rule.text_of(id), text(id))).collect();
    let place = if rule.family(rule.root) == Family::Container { "in some field, " } else { "" };
    format!("{on}{place}the pattern gives {} and the result {}", text(rule.root), text(rule.result))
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
    arguments: Vec<Scalar<Bits>>,
    choices: [Vec<(usize, Bits)>; 2],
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

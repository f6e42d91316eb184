//! A counterexample to a rule: replayed on the interpreter, and put in words.

use itertools::Itertools;
use pebble_bits::Assignment;
use pebble_ir::{Family, Function};
use pebble_refine::{Counterexample, Reason, replay};
use pebble_rules::Diagnostic;
use pebble_rules::evaluate::Bindings;
use pebble_rules::rule::{Instruction, NodeId};

use super::encoding::Encoding;
use super::instance::{Instance, functions, is_on_numbers};
use crate::dag::number_text;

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

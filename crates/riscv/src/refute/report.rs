//! Words a trial that has ended in a fault.

use std::collections::BTreeMap;

use itertools::Itertools;
use pebble_bits::Bits;
use pebble_interp::Value;
use pebble_ir::{Kind, Type};
use pebble_refine::specimen::{Ending, Invocation};
use pebble_refine::{Counterexample, Reason, Trace};

use super::comparison::object_of;
use super::trial::{Step, Trial};

/// Of a longer path, the first and the last half of this many are shown.
const STEPS_SHOWN: usize = 60;
const BYTES_PER_LINE: usize = 32;

impl Trial<'_, '_> {
    /// An object that the code has not shown has no address.
    pub fn pointer_text(&self, object: u32, address: u64) -> String {
        let found = self.memory.run.objects.iter().find(|own| own.number == object);
        match found.and_then(|own| Some((own, &own.known.as_ref()?.0))) {
            Some((own, name)) => {
                let place = format!("{name}{:+}", address.wrapping_sub(own.extent.start) as i64);
                if own.is_placed { format!("{address:#x} ({place})") } else { place }
            }
            None => format!("{address:#x}"),
        }
    }

    pub fn address_text(&self, address: u64) -> String {
        self.pointer_text(self.memory.run.object_at(address).map_or(0, |own| own.number), address)
    }

    fn text(&self, value: &Value<Bits>, ty: &Type) -> String {
        value.text(ty, &|own| self.pointer_text(object_of(own), own.bits.low_word()))
    }

    fn call_text(&self, call: &Invocation) -> String {
        let function = self.subject.function;
        let instruction = &function.instructions[call.index];
        let operands = instruction.operands.iter().zip(&call.operands);
        let mut texts =
            operands.map(|(own, value)| self.text(value, function.type_of(own))).collect_vec();
        let callee = match &instruction.kind {
            Kind::Call(own) if own.callee.is_operand() => {
                let named = instruction.operands.last().and_then(|own| own.as_global());
                named.map(|own| own.to_string()).or(texts.pop()).unwrap_or_default()
            }
            _ => return format!("`{}`", function.instruction_text(instruction)),
        };
        format!("{callee}({})", texts.join(", "))
    }

    fn answer_text(&self, call: &Invocation) -> String {
        match &self.subject.function.instructions[call.index].ty {
            Type::Void => format!("{} returns", self.call_text(call)),
            ty => format!("{} returns {}", self.call_text(call), self.text(&call.result, ty)),
        }
    }

    fn memory_lines(&self, bytes: &BTreeMap<u64, u8>) -> Vec<String> {
        let bytes = bytes.iter().collect_vec();
        let line = |run: &[(&u64, &u8)]| {
            let words =
                run.chunks(4).map(|word| word.iter().map(|(_, own)| format!("{own:02x}")).join(""));
            format!("memory at {} holds {}", self.address_text(*run[0].0), words.format(" "))
        };
        bytes
            .chunk_by(|a, b| a.0 + 1 == *b.0)
            .flat_map(|own| own.chunks(BYTES_PER_LINE))
            .map(line)
            .collect()
    }

    /// What memory holds and what the callees answer, in the order of the source.
    fn surroundings(&self) -> Vec<String> {
        let (instructions, mut lines) = (&self.subject.function.instructions, Vec::new());
        for (number, (stage, bytes)) in
            self.memory.stages.iter().zip(&self.memory.found).enumerate()
        {
            lines.extend(self.memory_lines(bytes));
            let has_answer = |own: &&Invocation| match &instructions[own.index].kind {
                Kind::Allocate(own) => own.is_on_heap,
                _ => !own.result.is_empty(),
            };
            lines.extend(stage.others.iter().filter(has_answer).map(|own| self.answer_text(own)));
            if let (Ending::Call(call), true) = (&stage.ending, number < self.memory.past) {
                lines.push(self.answer_text(call));
            }
        }
        lines
    }

    pub fn report(&self, reason: Reason, outcome: String) -> Counterexample {
        let function = self.subject.function;
        let line = |Step { instruction, offset, values }: &Step| {
            let values = values.iter().map(|(own, value)| format!("{own} = {value:#x}"));
            (
                format!("{}+{offset:#x}: {instruction}", &function.name[1..]),
                values.format(", ").to_string(),
            )
        };
        let mut steps = self.steps.iter().map(line).collect_vec();
        if steps.len() > STEPS_SHOWN {
            let omitted = ("…".to_owned(), format!("{} more", steps.len() - STEPS_SHOWN));
            steps.splice(STEPS_SHOWN / 2..steps.len() - STEPS_SHOWN / 2, [omitted]);
        }
        let due = match &self.memory.stages[self.memory.past].ending {
            Ending::Call(call) => format!("it calls {}", self.call_text(call)),
            Ending::Return(result) => self.text(result, &function.result),
        };
        let trace = |outcome, steps| Trace {
            function: function.name.clone(),
            steps,
            outcome,
            has_chosen: false,
            has_drawn: false,
        };
        let input = function.parameters.iter().zip(&self.memory.run.arguments);
        Counterexample {
            reason,
            input: input
                .map(|(own, value)| (own.name.clone(), self.text(value, &own.ty)))
                .collect(),
            memory: self.surroundings(),
            undef: Vec::new(),
            source: trace(due, Vec::new()),
            target: trace(outcome, steps),
        }
    }
}

//! Puts a run on which the target goes wrong into words.

use std::collections::BTreeMap;

use itertools::Itertools;
use pebble_bits::{Assignment, Bits, Domain, Term};
use pebble_interp::machine::{Action, Event, site_text};
use pebble_interp::world::{Making, Name, Part, Reach, Site, Subject};
use pebble_interp::{Lane, Value};
use pebble_ir::{Exit, Function, Type};

use super::query::{Located, Query};
use crate::claims::Kind;
use crate::pair::Pair;
use crate::{Counterexample, Reason, Trace};

const MAX_CELLS_SHOWN: usize = 32;
const MAX_CALLS_SHOWN: usize = 16;
/// The last ones.
const MAX_STEPS_SHOWN: usize = 80;

struct Reporter<'a, 'd> {
    functions: [&'a Function; 2],
    query: &'a mut Query<'d>,
    model: &'a Assignment,
    /// By its bounds, the first object that was described with them.
    described: BTreeMap<[u64; 2], u64>,
}

pub fn counterexample(
    pair: &Pair<'_>,
    query: &mut Query<'_>,
    model: &Assignment,
) -> Option<Counterexample> {
    let (faults, functions) = (std::mem::take(&mut query.faults), pair.functions());
    let mut reporter = Reporter { functions, query, model, described: BTreeMap::new() };
    let is_shown = |located: &&Located| {
        located.fault.kind.is_certain() && reporter.holds(located.fault.happens)
    };
    // After undefined behavior nothing else counts, unless it is seen before that.
    let position = |site: Site| {
        reporter.query.steps[1].iter().position(|step| step.at.site == site).unwrap_or(usize::MAX)
    };
    let is_at_entry = |site: Site| site.index >= functions[1].parameter_site(0);
    let Located { site, fault } = faults
        .iter()
        .filter(is_shown)
        .min_by_key(|located| (!is_at_entry(located.site), position(located.site)))?;

    let (input, mut memory, mut undef) = reporter.arguments();
    memory.extend(reporter.surroundings(&mut undef));
    let (mut source, mut target) = (
        reporter.trace(0, None),
        reporter.trace(1, matches!(fault.kind, Kind::Undefined).then_some(*site)),
    );
    let (place, is_return) =
        (site_text(functions[1], site.index), site.index >= functions[1].instructions.len());
    let when = if is_return { "at the end".to_owned() } else { format!("at `{place}`") };
    let reason = match &fault.kind {
        Kind::Input(index, lanes) => {
            let ty = match functions[1].instructions.get(site.index) {
                Some(call) => call.operands.get(*index),
                None => functions[1].exit_at(site.index).and_then(Exit::operand),
            };
            let ty = functions[1].type_of(ty?);
            let [old, new] = lanes.each_ref().map(|lanes| reporter.lanes_text(ty, lanes));
            if is_return {
                let results = ["the source's result", "the target's result"]
                    .into_iter()
                    .zip(lanes)
                    .filter(|_| lanes[0].len() == 1);
                memory
                    .extend(results.filter_map(|(name, lanes)| {
                        reporter.describe_pointer(name, ty, &lanes[0])
                    }));
                (source.outcome, target.outcome) = (old, new);
            } else {
                memory.push(format!(
                    "{when}, operand {} is {old} in the source, {new} in the target",
                    index + 1
                ));
            }
            let is_poison = |(old, new): (&Lane<Term>, &Lane<Term>)| {
                reporter.holds(new.poison) && !reporter.holds(old.poison)
            };
            match (is_return, lanes[0].iter().zip(&lanes[1]).any(is_poison)) {
                (false, _) => Reason::Call,
                (true, true) => Reason::Poison,
                (true, false) => Reason::Value,
            }
        }
        Kind::Content(place, [old, new]) => {
            let (d, grain) = (reporter.query.world.d, reporter.query.world.settings.grain);
            for (index, (old, new)) in (0..)
                .zip(old.iter().zip(new))
                .filter(|(_, (old, new))| !reporter.holds(old.allows(d, new)))
                .take(MAX_CELLS_SHOWN)
            {
                let [old, new] = [old, new]
                    .map(|cell| reporter.cell_text(&cell.map(|term| reporter.value(*term))));
                memory.push(format!(
                    "memory {when}: [{:#x}] = {old} in the source, {new} in the target",
                    reporter.value(place.address).low_word() + index * grain
                ));
            }
            Reason::Memory
        }
        Kind::NewStore(place) => {
            memory.push(format!(
                "only the target stores to [{:#x}], where another thread may store too",
                reporter.value(place.address).low_word()
            ));
            Reason::Memory
        }
        Kind::Lifetime(object) => {
            memory.push(format!(
                "{when}, {} is alive in only one of the two",
                reporter.object_name(&reporter.value(*object))
            ));
            Reason::Memory
        }
        Kind::Unmatched => {
            let number = reporter
                .events(1)
                .find(|event| event.at.site == *site)
                .map(|event| reporter.value(event.number));
            let instead =
                reporter.events(0).find(|event| Some(reporter.value(event.number)) == number);
            let instead = instead.map_or("nothing".to_owned(), |event| {
                format!("`{}`", site_text(functions[0], event.at.site.index))
            });
            let promise = if instead == format!("`{place}`") {
                ", but promises less of the callee"
            } else {
                ""
            };
            memory.push(format!(
                "where the target comes to `{place}`, the source comes to {instead}{promise}"
            ));
            Reason::Call
        }
        _ => Reason::Undefined,
    };
    Some(Counterexample { reason, input, memory, undef, source, target })
}

impl Reporter<'_, '_> {
    fn value(&self, term: Term) -> Bits {
        let d = self.query.world.d;
        d.known(&term).unwrap_or_else(|| d.graph.value(term, self.model))
    }

    fn holds(&self, term: Term) -> bool {
        self.value(term).is_one()
    }

    fn events(&self, side: usize) -> impl Iterator<Item = &Event<Term>> {
        self.query.behaviors[side].events.iter().filter(|event| self.holds(event.at.reached))
    }

    fn object_name(&self, object: &Bits) -> String {
        let id = object.low_word() as u32;
        self.query
            .world
            .object(id)
            .map_or_else(|| format!("object {id}"), |object| object.name.to_string())
    }

    fn lanes_text(&self, ty: &Type, lanes: &[Lane<Term>]) -> String {
        let value = Value::from(
            lanes
                .iter()
                .map(|lane| lane.map(|term| self.value(*term)))
                .collect::<pebble_interp::Lanes<_>>(),
        );
        if lanes.len() as u64 != ty.scalar_count() {
            return value.iter().map(|cell| self.cell_text(cell)).join(" ");
        }
        value.text(ty, &|pointer| match self
            .query
            .world
            .object(pointer.based().object.low_word() as u32)
        {
            Some(object) if object.extent.is_some() => {
                format!("{:#x} in {}", pointer.bits.low_word(), object.name)
            }
            _ => format!("{:#x}", pointer.bits.low_word()),
        })
    }

    fn cell_text(&self, cell: &Lane<Bits>) -> String {
        let object = cell
            .provenance
            .as_ref()
            .map(|own| &own.object)
            .filter(|object| !object.is_zero() && cell.value().is_some());
        let width = if cell.bits.width() > 8 && cell.value().is_some() {
            format!("i{} ", cell.bits.width())
        } else {
            String::new()
        };
        format!(
            "{width}{}{}",
            cell.scalar,
            object
                .map(|object| format!(" (of a pointer into {})", self.object_name(object)))
                .unwrap_or_default()
        )
    }

    fn varies(&mut self, value: &Value<Term>) -> bool {
        let varies = self.query.world.may_vary(value);
        value.origin.is_some()
            && self.holds(varies)
            && !value.iter().all(|lane| self.holds(lane.poison))
    }

    fn text(&mut self, ty: &Type, value: &Value<Term>) -> String {
        match value.origin.filter(|_| self.varies(value)) {
            Some(id) if matches!(self.query.world.origin(id).making, Making::Derived(..)) => {
                "depends on undef".to_owned()
            }
            Some(_) => "undef".to_owned(),
            None => self.lanes_text(ty, value),
        }
    }

    fn describe_pointer(&mut self, name: &str, ty: &Type, pointer: &Lane<Term>) -> Option<String> {
        let (space, object) = (ty.space()?, pointer.provenance.as_ref()?.object);
        let world = &mut self.query.world;
        let (extent, is_read_only, initial) =
            (world.extent(&object, space), world.is_read_only(&object), world.initial_memory());
        let is_freed = world.is_freed(&initial, &object);
        let [start, end] = extent.map(|end| self.value(end).low_word());
        let kind = if self.holds(is_freed) {
            "freed "
        } else if self.holds(is_read_only) {
            "read-only "
        } else {
            ""
        };
        let id = self.value(object).low_word();
        let article =
            if *self.described.entry([start, end]).or_insert(id) == id { "the" } else { "another" };
        (!self.holds(pointer.poison)).then(|| match end {
            0 => format!("{name} belongs to no object that has bytes"),
            _ => format!("{name} belongs to {article} {kind}object at {start:#x}..{end:#x}"),
        })
    }

    /// Each with its value, a line for each pointer, and the names of those that are `undef`.
    fn arguments(&mut self) -> (Vec<(String, String)>, Vec<String>, Vec<String>) {
        let (mut input, mut pointers, mut undef) = (Vec::new(), Vec::new(), Vec::new());
        for (index, parameter) in self.functions[0].parameters.iter().enumerate() {
            let (ty, is_plain) = (
                &parameter.ty,
                parameter.constraints.byval.is_none() && !parameter.constraints.noalias,
            );
            let value = self.query.world.unknown(Subject::Argument(index), None, ty, &Reach::None);
            let lanes = match value
                .origin
                .map(|id| self.query.world.origin(id))
                .as_ref()
                .map(|origin| &origin.making)
            {
                Some(Making::Derived(_, lanes)) => lanes.to_vec(),
                _ => vec![value.clone()],
            };
            let text = match lanes.len() {
                1 => self.text(ty, &value),
                _ => format!(
                    "<{}>",
                    lanes.iter().zip(ty.scalars()).map(|(lane, ty)| self.text(ty, lane)).join(", ")
                ),
            };
            undef.extend(lanes.iter().any(|own| self.varies(own)).then(|| parameter.name.clone()));
            pointers.extend(
                value
                    .first()
                    .filter(|_| is_plain && value.len() == 1)
                    .and_then(|pointer| self.describe_pointer(&parameter.name, ty, pointer)),
            );
            input.push((parameter.name.clone(), text));
        }
        (input, pointers, undef)
    }

    /// What memory holds at first, and what each callee does.
    fn surroundings(&mut self, undef: &mut Vec<String>) -> Vec<String> {
        let mut cells: BTreeMap<[u64; 2], (Lane<Bits>, bool)> = BTreeMap::new();
        let width = 8 * self.query.world.settings.grain as u32;
        let tables = self.query.world.oracle.answers.iter().flat_map(|answers| &answers.tables);
        for (Name { part, .. }, rows) in tables.filter(|(name, _)| name.subject == Subject::Cell) {
            // Two memories are also compared at null, where there is no cell.
            for ([first, address], value) in
                rows.iter().filter(|([_, address], _)| !address.is_zero())
            {
                let blank =
                    || (Lane::blank(&pebble_bits::Concrete, &Type::Int(width), false), false);
                let (cell, is_undef) =
                    cells.entry([first.low_word() >> 32, address.low_word()]).or_insert_with(blank);
                match part {
                    Part::Bits => cell.scalar.bits = value.clone(),
                    Part::IsPoison => cell.scalar.poison = value.clone(),
                    Part::IsUndef => *is_undef = value.is_one(),
                    Part::Object => {}
                }
            }
        }
        let held = |number: u64| {
            let is_worth = |(cell, is_undef): &(Lane<Bits>, bool)| {
                number > 0 || *is_undef || !cell.value().is_some_and(Bits::is_zero)
            };
            let shown = cells
                .range([number, 0]..=[number, u64::MAX])
                .filter(|(_, cell)| is_worth(cell))
                .take(MAX_CELLS_SHOWN);
            shown
                .map(|([_, address], (cell, is_undef))| {
                    format!(
                        "[{address:#x}] = {}",
                        if *is_undef { "undef".to_owned() } else { self.cell_text(cell) }
                    )
                })
                .join(", ")
        };
        let mut lines = Vec::from_iter(
            Some(held(0))
                .filter(|held| !held.is_empty())
                .map(|held| format!("memory at first: {held}")),
        );
        let calls = self
            .events(1)
            .filter(|event| matches!(event.action, Action::Call(_) | Action::Volatile(..)))
            .take(MAX_CALLS_SHOWN);
        for (site, number, writes) in calls
            .map(|event| (event.at.site, event.number, held(self.value(event.number).low_word())))
            .collect_vec()
        {
            let call = &self.functions[1].instructions[site.index];
            let [stops, unwinds] = [Subject::Stops, Subject::Unwinds]
                .map(|subject| self.query.world.ask(subject, &number));
            let result = self.query.steps[1]
                .iter()
                .find(|step| step.at.site == site)
                .map(|step| step.value.clone());
            let ending = match (
                self.holds(stops),
                self.holds(unwinds),
                result.filter(|result| !result.is_empty()),
            ) {
                (true, ..) => "does not return".to_owned(),
                (_, true, _) => "unwinds".to_owned(),
                (.., Some(result)) => format!("returns {}", self.text(&call.ty, &result)),
                _ => "returns".to_owned(),
            };
            let writes = if writes.is_empty() { writes } else { format!("leaves {writes}, and ") };
            lines.push(format!(
                "call {}, `{}`, {writes}{ending}",
                self.value(number),
                site_text(self.functions[1], site.index)
            ));
        }
        let is_input = |index: usize| {
            matches!(
                self.functions[1].instructions[index].kind,
                pebble_ir::Kind::Load(_) | pebble_ir::Kind::Call(_)
            )
        };
        // A load may merely hand on an argument.
        let has_undef = self.query.world.settings.has_undef_inputs && undef.is_empty();
        let inputs =
            self.query.steps[1].iter().filter(|step| is_input(step.at.site.index) && has_undef);
        for (index, value) in
            inputs.map(|step| (step.at.site.index, step.value.clone())).collect_vec()
        {
            let (varies, name) =
                (self.query.world.may_vary(&value), &self.functions[1].instructions[index].name);
            undef.extend((self.holds(varies) && !undef.contains(name)).then(|| name.clone()));
        }
        lines
    }

    /// `undefined` is where it has undefined behavior.
    fn trace(&mut self, side: usize, undefined: Option<Site>) -> Trace {
        let function = self.functions[side];
        let is_at_entry = undefined.is_some_and(|site| {
            site.index >= function.instructions.len() + 2 * function.blocks.len()
        });
        let steps = self.query.steps[side]
            .iter()
            .filter(|step| self.holds(step.at.reached))
            .take_while(|step| !is_at_entry && Some(step.at.site) != undefined);
        let last: BTreeMap<usize, Value<Term>> = steps
            .map(|step| (step.at.site.index, step.value.clone()))
            .filter(|(_, value)| !value.is_empty())
            .collect();
        let shown = last.iter().skip(last.len().saturating_sub(MAX_STEPS_SHOWN));
        let steps = shown
            .map(|(index, value)| {
                (site_text(function, *index), self.text(&function.instructions[*index].ty, value))
            })
            .collect();
        let outcome = match (undefined, self.events(side).last().cloned()) {
            (Some(site), _) => format!("undefined behavior at {}", site_text(function, site.index)),
            (_, Some(Event { action: Action::Return, inputs, .. })) => {
                self.text(&function.result, &inputs[0])
            }
            (_, Some(Event { action: Action::Unwind, .. })) => "it unwinds".to_owned(),
            _ => "it does not return".to_owned(),
        };
        let has_chosen = side == 0 && {
            let terms =
                last.values().flat_map(|value| value.iter()).map(|lane| lane.bits).collect_vec();
            self.query
                .world
                .d
                .graph
                .variables(&terms)
                .iter()
                .any(|variable| self.query.choices.contains(variable))
        };
        let has_drawn = side == 0
            && last.values().any(|value| {
                let varies = self.query.world.may_vary(value);
                self.holds(varies)
            });
        Trace { function: function.name.clone(), steps, outcome, has_chosen, has_drawn }
    }
}

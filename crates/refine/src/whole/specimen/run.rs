//! What a function does on one specimen, in numbers. Whatever it may choose counts as poison.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use pebble_bits::{Bits, Concrete, Domain, Term};
use pebble_interp::machine::{Action, Sight};
use pebble_interp::memory::{Memory, Place, Shape};
use pebble_interp::world::{self, Class, Name, Subject};
use pebble_interp::{Lane, Lanes, Scalar, Value};
use pebble_ir::{Bearing, Function, Kind};
use pebble_solver::Simplifier;

use crate::claims::World;
use crate::whole::query::Query;

/// A run with a longer access is of no use.
const MAX_ACCESS_BYTES: u64 = 1 << 12;

#[derive(Clone)]
pub struct Object {
    pub number: u32,
    /// Unless it comes from outside, and has no name.
    pub known: Option<(Arc<str>, Class)>,
    pub extent: Range<u64>,
    /// It lies where it was [put](super::Specimen::place).
    pub is_placed: bool,
}

/// A call or an allocation.
pub struct Invocation {
    /// Of its instruction.
    pub index: usize,
    pub operands: Vec<Value<Bits>>,
    pub result: Value<Bits>,
}

pub enum Ending {
    /// With a call that may write. If no stage follows, it does not return.
    Call(Invocation),
    Return(Value<Bits>),
}

/// From the entry or a call, up to the next call that may write.
pub struct Stage {
    /// Each with whether it writes.
    pub accesses: Vec<(Range<u64>, bool)>,
    /// Those that a target may move, repeat or leave out.
    pub others: Vec<Invocation>,
    pub ending: Ending,
    start: Memory<Term>,
    sight: Option<Sight<Term>>,
    /// What it shows may be overwritten unread.
    is_blind: bool,
}

pub struct Run<'d> {
    pub arguments: Vec<Value<Bits>>,
    pub stages: std::rc::Rc<[Stage]>,
    pub objects: Vec<Object>,
    pub(super) world: World<'d>,
    /// Where each object that was moved has to be.
    places: Vec<(u32, u64)>,
}

fn in_numbers(d: &Simplifier, value: &Value<Term>) -> Value<Bits> {
    let lane = |lane: &Lane<Term>| {
        let mut known = lane.map(|word| d.known(word).unwrap_or(Bits::zero(d.width(word))));
        let is_open = value.origin.is_some() || lane.words().any(|word| d.known(word).is_none());
        known.scalar.poison = Bits::bool(is_open || known.poison.is_one());
        known
    };
    value.iter().map(lane).collect::<Lanes<_>>().into()
}

fn stages(function: &Function, query: &Query<'_>) -> Option<Vec<Stage>> {
    let (d, behavior) = (query.world.d, &query.behaviors[0]);
    let number = |word: &Term| Some(d.known(word)?.low_word());
    let has_dead_memory = function.unmodelled.iter().any(|own| own.bearing == Bearing::OnContents);
    let (mut stages, mut accesses, mut others) = (Vec::new(), Vec::new(), Vec::new());
    let (mut start, mut before) = (query.memory.clone(), &query.memory);
    for step in &query.steps[0] {
        let (index, is_running) = (step.at.site.index, number(&step.at.reached)? == 1);
        let kind = &function.instructions[index].kind;
        for touch in
            behavior.touches[step.touches.clone()].iter().filter(|_| kind.access().is_some())
        {
            let (address, bytes) = (number(&touch.place.address)?, number(&touch.bytes)?);
            (bytes <= MAX_ACCESS_BYTES).then_some(())?;
            accesses.push((address..address.checked_add(bytes)?, touch.is_write));
        }
        // Code generators take a pointer from an earlier lifetime to be of no use.
        let is_revived = *kind == Kind::LifetimeStart
            && step.operands[0][0].provenance.iter().filter_map(|own| number(&own.object)).any(
                |id| before.locals.get(&(id as u32)).is_some_and(|own| own.contents.is_none()),
            );
        (!is_revived || query.world.settings.has_idle_callees).then_some(())?;
        before = &step.memory;
        let invocation = || Invocation {
            index,
            operands: step.operands.iter().map(|own| in_numbers(d, own)).collect(),
            result: in_numbers(d, &step.value),
        };
        let is_declaration = function.instructions[index].scopes.declared.is_some();
        let mut events = behavior.events[step.events.clone()].iter().filter(|_| !is_declaration);
        if let Some(event) = events.find(|own| matches!(own.action, Action::Call(_))) {
            stages.push(Stage {
                accesses: std::mem::take(&mut accesses),
                others: std::mem::take(&mut others),
                ending: Ending::Call(invocation()),
                start: std::mem::replace(&mut start, step.memory.clone()),
                sight: event.sight.clone(),
                is_blind: has_dead_memory || behavior.blind.contains(&step.at.site),
            });
            if !is_running {
                return Some(stages);
            }
        } else if matches!(kind, Kind::Call(_) | Kind::Allocate(_)) {
            others.push(invocation());
        }
    }
    let event = behavior.events.last().filter(|own| own.action == Action::Return)?;
    d.is(&event.at.reached, true).then_some(())?;
    let (ending, sight) = (Ending::Return(in_numbers(d, &event.inputs[0])), event.sight.clone());
    stages.push(Stage { accesses, others, ending, start, sight, is_blind: has_dead_memory });
    Some(stages)
}

impl<'d> Run<'d> {
    pub(super) fn new(
        function: &Function,
        query: Query<'d>,
        places: Vec<(u32, u64)>,
    ) -> Option<Self> {
        let (d, stages, extents) =
            (query.world.d, stages(function, &query)?.into(), query.extents());
        let mut world = query.world;
        let mut argument = |index: usize, lane: u32, width: u32| {
            let bits =
                world.oracle.variable(d, Name { lane, ..Subject::Argument(index).bits(width) });
            Lane::from(Scalar::defined(&Concrete, d.known(&bits).expect("it is invented")))
        };
        let arguments = function.parameters.iter().enumerate().map(|(index, own)| {
            let lanes =
                (0..).zip(own.ty.scalars()).map(|(lane, ty)| argument(index, lane, ty.lane_bits()));
            lanes.collect::<Lanes<_>>().into()
        });
        let mut run =
            Self { arguments: arguments.collect_vec(), stages, objects: Vec::new(), world, places };
        for (object, ends) in extents {
            run.add_object(d.known(&object)?.low_word() as u32, ends)?;
        }
        Some(run)
    }

    fn add_object(&mut self, number: u32, ends: [Term; 2]) -> Option<()> {
        let [start, end] = ends.map(|own| Some(self.world.d.known(&own)?.low_word()));
        let place = self.places.iter().find(|own| own.0 == number).map(|own| own.1);
        // The place may be less aligned than the object.
        (place.is_none() || place == start).then_some(())?;
        let known = self.world.object(number).map(|own| (own.name.clone(), own.class.clone()));
        self.objects.push(Object {
            number,
            known,
            extent: start?..end?,
            is_placed: place.is_some(),
        });
        Some(())
    }

    pub fn object_at(&self, address: u64) -> Option<&Object> {
        self.objects.iter().find(|own| own.extent.contains(&address))
    }

    /// With the object of the pointer that it is part of. `None` if it may be anything.
    fn byte_in(&mut self, memory: &Memory<Term>, address: u64) -> Option<(u8, u32)> {
        let (d, grain, number) =
            (self.world.d, self.world.settings.grain, self.object_at(address)?.number);
        let is_made =
            number < world::Object::<()>::FIRST_LOCAL || memory.locals.contains_key(&number);
        let object = self.world.object_word(number);
        (is_made && d.is(&self.world.is_dead(memory, &object), false)).then_some(())?;
        let route = self.world.route(memory, &object);
        let place = Place { object, address: d.constant(Bits::new(64, address - address % grain)) };
        let cells =
            in_numbers(d, &self.world.read_along(&route, &place, &Shape::Cells(grain), None));
        let byte = cells[0].value()?.extract(8 * (address % grain) as u32, 8);
        let pointee = cells[0].provenance.as_ref().map_or(0, |own| own.object.low_word() as u32);
        // A global that only a constant names comes to be when that is read.
        let is_new = self.objects.iter().all(|own| own.number != pointee);
        if let Some([start, size]) =
            self.world.object(pointee).and_then(|own| own.extent).filter(|_| is_new)
        {
            self.add_object(pointee, [start, d.add(&start, &size)])?;
        }
        Some((byte.low_word() as u8, pointee))
    }

    /// What memory holds when `stage` begins.
    pub fn byte(&mut self, stage: &Stage, address: u64) -> Option<u8> {
        Some(self.byte_in(&stage.start, address)?.0)
    }

    /// Whether the callee or the caller can get at it when `stage` ends.
    pub fn is_shown(&self, stage: &Stage, address: u64) -> bool {
        let (Some(sight), Some(object)) = (&stage.sight, self.object_at(address)) else {
            return false;
        };
        let word = self.world.object_word(object.number);
        let is_gone =
            matches!((&stage.ending, &object.known), (Ending::Return(_), Some((_, Class::Stack))));
        sight.only.as_ref().is_none_or(|only| only.contains(&word))
            && sight.memory.private(object.number).is_none()
            && !is_gone
    }

    /// What a target has to show there, and the object of the pointer that this is part of.
    pub fn due_byte(&mut self, stage: &Stage, address: u64) -> Option<(u8, u32)> {
        let sight =
            stage.sight.as_ref().filter(|_| !stage.is_blind && self.is_shown(stage, address))?;
        self.byte_in(&sight.memory, address)
    }
}

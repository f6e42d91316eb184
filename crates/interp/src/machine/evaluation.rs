//! A function of integers without loops, as words over given arguments.

use pebble_bits::Domain;
use pebble_ir::Function;

use super::{Action, Guide, Halt, Machine};
use crate::world::{Settings, Side};
use crate::{Lanes, PoisonDividend, Scalar, Value, World};

pub struct Evaluation<W> {
    /// It means nothing where `undefined` holds.
    pub result: Scalar<W>,
    pub undefined: W,
    /// By instruction.
    pub values: Vec<Value<W>>,
    /// For each lane of each `freeze`: its choice, and whether it meets poison.
    pub freezes: Vec<[W; 2]>,
}

struct Chooser<W, F> {
    choose: F,
    freezes: Vec<[W; 2]>,
}

impl<D: Domain, F: FnMut(u32) -> D::Word> Guide<D> for Chooser<D::Word, F> {
    fn frozen(
        &mut self,
        machine: &mut Machine<'_, '_, D>,
        value: &Value<D::Word>,
    ) -> Result<Lanes<D::Word>, Halt> {
        let frozen = value.iter().map(|lane| {
            let choice = (self.choose)(machine.d.width(&lane.bits));
            self.freezes.push([choice.clone(), lane.poison.clone()]);
            lane.frozen(machine.d, &choice).into()
        });
        Ok(frozen.collect())
    }
}

/// `choose` gives a word of some width for a `freeze`. An `undef` is taken for zero.
pub fn evaluate<D: Domain>(
    d: &D,
    function: &Function,
    arguments: impl IntoIterator<Item = Scalar<D::Word>>,
    poison_dividend: PoisonDividend,
    choose: impl FnMut(u32) -> D::Word,
) -> Evaluation<D::Word> {
    let mut world =
        World::new(d, [function; 2], Settings { poison_dividend, ..Settings::default() });
    let (mut machine, mut chooser) =
        (Machine::new(&mut world, function, Side::Source), Chooser { choose, freezes: Vec::new() });
    arguments
        .into_iter()
        .take(function.parameters.len())
        .for_each(|argument| machine.pass_given(argument.into()));
    let behavior =
        machine.execute(&function.nest(), &mut chooser).expect("the callers' functions are small");
    let mut returns = behavior.events.iter().filter(|event| event.action == Action::Return);
    let first = returns.next().map_or_else(
        || Scalar::poison(d, function.result.lane_bits()),
        |event| event.inputs[0][0].scalar.clone(),
    );
    let happens = |hazard: &super::Hazard<D::Word>| {
        d.and(&hazard.at.reached, &hazard.danger.in_lanes(d, hazard.danger.value()))
    };
    Evaluation {
        result: returns.fold(first, |other, event| {
            Scalar::choose(d, &event.at.reached, &event.inputs[0][0], &other)
        }),
        undefined: d.any(behavior.hazards.iter().map(happens)),
        values: machine.frame.values,
        freezes: chooser.freezes,
    }
}

//! Numbers the calls that only read: each takes the number of an earlier one that has seen the same.

use std::sync::Arc;

use itertools::Itertools;
use pebble_bits::Domain;
use pebble_ir::Call;
use rustc_hash::FxHashMap;

use super::{Cause, Contract, Machine};
use crate::memory::NodeId;
use crate::world::{Guard, Numbered, Side};
use crate::{Lane, Value};

/// The numbers of events are below this.
const FIRST_COMPUTATION: i64 = 0xfff0_0000;
/// A call that only reads is compared with this many earlier ones.
const MAX_COMPARED: usize = 64;

/// All that the result of a call that only reads depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Computation<W> {
    pub contract: Arc<Contract>,
    pub inputs: Vec<Value<W>>,
    /// What is shared, and what is freed.
    pub memory: Option<[NodeId; 2]>,
}

/// With the function that has made it, and its number.
type Earlier<W> = (Computation<W>, Side, W);

pub struct Computations<W> {
    numbers: FxHashMap<Computation<W>, W>,
    /// For each number: how often the source makes the call, and where the target has.
    uses: FxHashMap<W, (usize, Vec<Guard>)>,
    by_signature: FxHashMap<Arc<[String]>, Vec<Earlier<W>>>,
}

impl<W> Default for Computations<W> {
    fn default() -> Self {
        Self {
            numbers: FxHashMap::default(),
            uses: FxHashMap::default(),
            by_signature: FxHashMap::default(),
        }
    }
}

impl<D: Domain> Machine<'_, '_, D> {
    pub(super) fn own_number(&mut self) -> D::Word {
        self.d.number(
            32,
            FIRST_COMPUTATION + i64::from(self.world.oracle.number(Numbered::Call(self.site()))),
        )
    }

    /// A callee may freeze an argument that is `undef`, so the target must not repeat the call on any path.
    pub(super) fn is_one_too_many(&mut self, number: &D::Word) -> bool {
        let (d, guard) = (self.d, self.state.guard);
        let (mut in_source, mut in_target) =
            self.world.computations.uses.remove(number).unwrap_or_default();
        let is_on_this_path = |earlier: &&Guard| {
            let [own, other] = [guard, **earlier]
                .map(|guard| self.world.conditions(guard).take(MAX_COMPARED).collect_vec());
            !own.iter().cartesian_product(&other).any(|(a, b)| d.is(&d.and(a, b), false))
        };
        let is_too_many =
            in_target.iter().filter(is_on_this_path).nth(in_source.max(1) - 1).is_some();
        match self.side {
            Side::Source => in_source += 1,
            Side::Target => in_target.push(guard),
        }
        self.world.computations.uses.insert(number.clone(), (in_source, in_target));
        is_too_many
    }

    pub(super) fn computation_number(&mut self, new: Computation<D::Word>, call: &Call) -> D::Word {
        let d = self.d;
        if let Some(number) = self.world.computations.numbers.get(&new) {
            return number.clone();
        }
        let mut number = self.own_number();
        let earlier = self
            .world
            .computations
            .by_signature
            .get(&call.signature)
            .filter(|_| self.world.settings.is_exact);
        for (old, side, old_number) in earlier
            .into_iter()
            .flatten()
            .take(MAX_COMPARED)
            .cloned()
            .collect_vec()
            .into_iter()
            .rev()
        {
            // The target may be more defined than the source, and then so is its result.
            let is_refined = side != self.side;
            let is_same_call = if is_refined {
                new.contract.follows_from(&old.contract)
            } else {
                new.contract.callee == old.contract.callee
                    && (self.side == Side::Source || new.contract == old.contract)
            };
            if !is_same_call || old.inputs.len() != new.inputs.len() {
                continue;
            }
            let (mut agrees, mut is_certain) = (d.bool(true), d.bool(old.memory == new.memory));
            for (old, new) in old.inputs.iter().zip(&new.inputs).filter(|(old, new)| old != new) {
                let allows = |old: &[Lane<D::Word>], new: &[Lane<D::Word>]| {
                    d.all(old.iter().zip(new).map(|(old, new)| old.allows(d, new)))
                };
                let old_varies = self.world.may_vary(old);
                agrees = d.all([
                    agrees,
                    d.or(&allows(old, new), &old_varies),
                    d.or(&d.bool(is_refined), &allows(new, old)),
                ]);
                is_certain = d.all([
                    is_certain,
                    allows(old, new),
                    d.not(&self.world.may_vary(new)),
                    d.or(&d.bool(is_refined), &d.not(&old_varies)),
                ]);
            }
            number = d.choose(&d.and(&agrees, &is_certain), &old_number, &number);
            self.doubt_if(&d.and_not(&agrees, &is_certain), || {
                Cause::DependsOn(format!("whether {} gives the same result twice", call.name))
            });
        }
        self.world.computations.numbers.insert(new.clone(), number.clone());
        self.world.computations.by_signature.entry(call.signature.clone()).or_default().push((
            new,
            self.side,
            number.clone(),
        ));
        number
    }
}

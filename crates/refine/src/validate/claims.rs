//! Proves one claim about a region from what is known there, or says what may go wrong.

use itertools::Itertools;
use pebble_bits::{Assignment, Domain, Node, Term};
use pebble_interp::machine::{Value, value_text};
use pebble_ir::{Lane, Operand};

use super::Failure;
use super::lockstep::{Lockstep, SOURCE, Seen, TARGET, refines};
use super::prover::{Context, Doubt};

const MAX_DOMINATORS: usize = 32;
const MAX_VALUES_SHOWN: usize = 8;

impl Lockstep<'_> {
    /// Proves `claim` where `given` holds, from what is known in `region`.
    pub fn prove_in(&mut self, region: usize, claim: Term, given: Term) -> Result<(), Doubt> {
        let facts = self.dominators.upwards(region).take(MAX_DOMINATORS).flat_map(|dominator| {
            &self.facts[dominator][..if dominator == region { 1 } else { 2 }]
        });
        let context = Context {
            facts: [given].into_iter().chain(facts.copied()).collect(),
            has_passed: &|upper| self.dominators.dominates(upper, region),
        };
        self.prover.prove(claim, &context)
    }

    /// Proves `claim` where `given` holds, or fails with `what` went wrong.
    pub fn require(
        &mut self,
        claim: Term,
        given: Term,
        what: impl FnOnce(&Self) -> String,
    ) -> Result<(), Failure> {
        if self.terms.is(&claim, true) || self.terms.is(&self.terms.implies(&given, &claim), true) {
            return Ok(());
        }
        self.prove_in(self.region, claim, given).map_err(|Doubt(doubt)| match doubt {
            Ok(model) => self.failure(format!("{}{}", what(self), self.values_in(&model))),
            Err(_) => self.failure(format!("the solver could not rule out that {}", what(self))),
        })
    }

    pub fn require_refines(
        &mut self,
        old: &Seen,
        new: &Seen,
        given: Term,
        what: impl FnOnce(&Self) -> String,
    ) -> Result<(), Failure> {
        let d = self.terms;
        let is_undef = |seen: &Seen| match &seen.operands[..] {
            [only] => only.lanes().iter().all_equal_value() == Ok(&Lane::Undef),
            _ => false,
        };
        let claim = match (is_undef(old), is_undef(new)) {
            // An attribute may have made poison of it, and then it is no plain variable.
            (true, true)
                if new.value.iter().all(|scalar| d.graph.node(scalar.poison) == Node::Variable) =>
            {
                d.bool(true)
            }
            (true, false) => d.not(&d.any(new.value.iter().map(|scalar| scalar.poison))),
            _ => refines(d, &old.value, &new.value),
        };
        self.require(claim, given, |proof| format!("{} may differ", what(proof)))?;
        for (position, after) in new.operands.iter().enumerate() {
            self.require_no_worse_with_undef(
                &old.operands[position.min(old.operands.len() - 1)],
                after,
            )?;
        }
        if let ([before], [Operand::Instruction(index)], true) =
            (&old.operands[..], &new.operands[..], self.prover.is_proved(claim))
            && !matches!(before, Operand::Constant(_))
            && self.sides[SOURCE].frame.read(before) == old.value
            && self.sides[TARGET].frame.values[*index] == new.value
        {
            self.sides[TARGET].frame.values[*index] = old.value.clone();
            let [source, target] = &mut self.uses;
            target.adopt(*index, source, before);
        }
        Ok(())
    }

    pub fn require_no_worse_with_undef(
        &mut self,
        old: &Operand,
        new: &Operand,
    ) -> Result<(), Failure> {
        let compared = self.uses[TARGET].compare(new, &self.uses[SOURCE], old, &mut self.assumed);
        compared.map_err(|complaint| Failure { is_about_undef: true, ..self.failure(complaint) })
    }

    /// The target has undefined behavior if `operand` is `undef`.
    pub fn require_one_value(&mut self, operand: &Operand) -> Result<(), Failure> {
        let met = self.uses[TARGET].meet_demand(operand, &self.uses[SOURCE], &mut self.assumed);
        met.map_err(|complaint| self.failure(complaint))
    }

    /// The source's values that `model` sets.
    fn values_in(&self, model: &Assignment) -> String {
        let frame = &self.sides[SOURCE].frame;
        let parameters = frame
            .function
            .parameters
            .iter()
            .map(|parameter| (&parameter.name, &parameter.ty))
            .zip(&frame.arguments);
        let all = parameters.chain(
            frame
                .function
                .instructions
                .iter()
                .map(|instruction| (&instruction.name, &instruction.ty))
                .zip(&frame.values),
        );
        let set = all
            .filter(|(_, value)| value.first().is_some_and(|first| model.contains_key(&first.bits)))
            .unique_by(|(_, value)| value[0].bits);
        let show = |((name, ty), value): ((&String, _), &Value<Term>)| {
            let concrete =
                value.iter().map(|scalar| scalar.map(|term| self.terms.graph.value(*term, model)));
            format!("{name} = {}", value_text(ty, &concrete.collect_vec()))
        };
        let shown = set.take(MAX_VALUES_SHOWN).map(show).join(", ");
        if shown.is_empty() { shown } else { format!(" when {shown}, if that can happen") }
    }
}

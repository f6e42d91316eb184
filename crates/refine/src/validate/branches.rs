//! What a region's branches must not gain, besides taking the same edges: promises, and a risk of `undef`.

use itertools::Itertools;
use pebble_bits::{Bits, Term};
use pebble_ir::{Operand, Type, metadata_name};

use super::Failure;
use super::lockstep::{Departure, Lockstep, SOURCE, TARGET, refines};

impl Lockstep<'_> {
    /// On the edge that closes a loop, a promise is about that loop.
    pub fn require_no_new_promise(&self) -> Result<(), Failure> {
        let exits = |side: usize| {
            let (blocks, regions) = (&self.function(side).blocks, &self.regions[side]);
            regions.blocks[self.region].iter().map(move |&id| {
                let heads = blocks[id].exit.successors().into_iter().filter(|next| *next <= id);
                (&blocks[id].promises, heads.map(|head| regions.of_block[head]).collect_vec())
            })
        };
        for (promises, loops) in exits(TARGET) {
            let is_made = |promise: &&String| {
                let closes = |head: &usize| {
                    exits(SOURCE)
                        .filter(|old| old.1.contains(head))
                        .map(|old| old.0.contains(promise))
                        .all_equal_value()
                        == Ok(true)
                };
                exits(SOURCE).any(|old| old.0.contains(promise)) && loops.iter().all(closes)
            };
            if let Some(added) = promises.iter().find(|promise| !is_made(promise)) {
                return Err(self.failure(format!(
                    "the metadata `{}` is new or has changed",
                    metadata_name(added)
                )));
            }
        }
        Ok(())
    }

    /// A branch on `undef` is undefined behavior, which the target must not add.
    pub fn require_one_way(
        &mut self,
        old: &Departure,
        new: &Departure,
        is_defined: Term,
    ) -> Result<(), Failure> {
        if self.tests_the_same(old, new, is_defined)? {
            return self.require_no_worse_with_undef(&old.conditions[0], &new.conditions[0]);
        }

        let constant = Operand::integer(Bits::bool(true));
        for (position, condition) in new.conditions.iter().enumerate() {
            if self.uses[TARGET].is_demanded_by(condition, &self.uses[SOURCE]) {
                continue;
            }
            let partner = old
                .conditions
                .get(position)
                .filter(|_| old.conditions.len() == new.conditions.len());
            self.require_no_worse_with_undef(partner.unwrap_or(&constant), condition)?;
            self.require_one_value(condition)?;
        }
        Ok(())
    }

    /// Whether the region is one block on both sides, and its two exits are shown to test one value.
    fn tests_the_same(
        &mut self,
        old: &Departure,
        new: &Departure,
        is_defined: Term,
    ) -> Result<bool, Failure> {
        let ([before], [after]) = (&old.conditions[..], &new.conditions[..]) else {
            return Ok(false);
        };
        let ty = self.function(SOURCE).type_of(before);
        if self.regions.iter().any(|side| side.blocks[self.region].len() > 1)
            || ty != self.function(TARGET).type_of(after)
        {
            return Ok(false);
        }
        // Two ways are taken alike only if the conditions are equal or opposite.
        if *ty == Type::Int(1) && old.edges.len() == 2 && new.edges.len() == 2 {
            return Ok(true);
        }
        let claim = refines(
            self.terms,
            &self.read(SOURCE, before, None)?,
            &self.read(TARGET, after, None)?,
        );
        Ok(self.require(claim, is_defined, |_| String::new()).is_ok())
    }
}

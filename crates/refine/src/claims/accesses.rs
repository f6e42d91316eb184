//! What an access says besides its effect, on which other threads and later passes rely.

use itertools::Itertools;
use pebble_bits::{Domain, Term};
use pebble_interp::machine::{Behavior, Touch};
use pebble_interp::memory::Place;
use rustc_hash::FxHashMap;

use super::{Claim, Fault, Judge, Kind};

fn is_atomic(touch: &Touch<Term>) -> bool {
    touch.access.is_unordered && touch.is_shared
}

/// Whether the target's access says nothing of its place that the source's does not.
fn says_no_more(new: &Touch<Term>, old: &Touch<Term>) -> bool {
    let (own, other) = (&new.access, &old.access);
    let is_typed = own
        .tag
        .as_ref()
        .is_none_or(|own| other.tag.as_ref().is_some_and(|other| other.implies(own)));
    // A scope lasts from one event to another. Other metadata may speak of the value too.
    let count = |touch: &Touch<Term>| touch.circumstances.as_ref().map(|own| own.count);
    let is_scoped = !new.scopes.says_something()
        || (count(new) == count(old) && old.scopes.implies(&new.scopes));

    is_typed
        && is_scoped
        && own
            .claims
            .iter()
            .all(|claim| other.claims.contains(claim) && new.circumstances == old.circumstances)
        && (old.is_write || !new.is_write)
}

pub fn covers(old: &Touch<Term>, new: &Touch<Term>) -> bool {
    says_no_more(new, old) && (new.access.is_unordered || !old.access.is_unordered)
}

/// What the target's access says, in words. To be plain says that there is no race.
fn said(touch: &Touch<Term>, has_atomics: bool) -> Option<String> {
    let claim = touch
        .access
        .claims
        .first()
        .and_then(|claim| claim.split(' ').next())
        .or(touch.access.tag.as_ref().map(|_| "!tbaa"))
        .or(touch.scopes.says_something().then_some("!noalias"));
    let is_plain = has_atomics && touch.is_shared && !touch.access.is_unordered;
    claim
        .map(|claim| format!("the metadata `{claim}` on an access"))
        .or_else(|| is_plain.then(|| "an access that is not atomic".to_owned()))
}

pub fn claims<'b>(source: &'b Behavior<Term>, target: &'b Behavior<Term>) -> Vec<Claim<'b>> {
    let by_place = |behavior: &'b Behavior<Term>| {
        let mut found: FxHashMap<_, Vec<_>> = FxHashMap::default();
        behavior.touches.iter().for_each(|touch| {
            found.entry((touch.at.reached, &touch.place, touch.bytes)).or_default().push(touch)
        });
        move |touch: &Touch<Term>, fits: &dyn Fn(&Touch<Term>) -> bool| {
            found
                .get(&(touch.at.reached, &touch.place, touch.bytes))
                .is_some_and(|twins| twins.iter().any(|twin| fits(twin)))
        }
    };
    let (has_atomics, source_has) = (source.touches.iter().any(is_atomic), by_place(source));
    let is_open = |new: &&Touch<Term>| {
        ((new.is_write && new.is_shared) || said(new, has_atomics).is_some())
            && !source_has(new, &|old| covers(old, new))
    };
    let mut claims = target.touches.iter().filter(is_open).map(Claim::Founded).collect_vec();
    if has_atomics || target.touches.iter().any(is_atomic) {
        // It must not be torn, repeated, or store anything else.
        let key = |touch: &'b Touch<Term>| {
            (
                touch.at.reached,
                &touch.place,
                touch.bytes,
                touch.is_write,
                touch.circumstances.as_ref().and_then(|known| known.stored.as_ref()),
            )
        };
        let mut left =
            source.touches.iter().filter(|old| old.access.is_unordered).map(key).counts();
        let is_new = |new: &&'b Touch<Term>| {
            left.get_mut(&key(new)).filter(|count| **count > 0).map(|count| *count -= 1).is_none()
        };
        claims.extend(
            target.touches.iter().filter(|new| is_atomic(new)).filter(is_new).map(Claim::Single),
        );
        let target_has = by_place(target);
        claims.extend(
            source
                .touches
                .iter()
                .filter(|old| {
                    is_atomic(old)
                        && !target_has(old, &|new| {
                            new.access.is_unordered && new.is_write >= old.is_write
                        })
                })
                .map(Claim::Kept),
        );
    }
    claims
}

impl Judge<'_, '_> {
    /// Whether some byte of `touch`, which it gives, is in none of `others`.
    fn is_uncovered<'b>(
        &mut self,
        touch: &Touch<Term>,
        others: impl Iterator<Item = &'b Touch<Term>>,
    ) -> (Term, Place<Term>) {
        let d = self.world.d;
        let offset = match d.known(&touch.bytes).and_then(|bytes| bytes.to_u64()) {
            Some(bytes) if bytes <= self.world.settings.grain => d.number(64, 0),
            Some(bytes @ ..0x1_0000) => {
                d.extend(&self.probe(bytes.next_power_of_two().ilog2()), 64, false)
            }
            _ => self.probe(64),
        };
        let place = Place {
            address: d.add(
                &touch.place.address,
                &d.resize(&offset, d.width(&touch.place.address), false),
            ),
            ..touch.place
        };
        let mut is_covered = d.bool(false);
        for other in others {
            let size = d.known(&touch.bytes).and_then(|bytes| bytes.to_u64()).unwrap_or(u64::MAX);
            let is_inside = match self.world.overlap(
                &touch.place,
                size,
                &other.place,
                d.known(&other.bytes).map(|bytes| bytes.low_word()),
            ) {
                pebble_interp::memory::Overlap::Apart => continue,
                _ if (&touch.place, touch.bytes) == (&other.place, other.bytes) => d.bool(true),
                _ => self.world.is_among(&place, &other.place, &other.bytes),
            };
            is_covered = d.or(&is_covered, &d.and(&other.at.reached, &is_inside));
        }
        (d.and_not(&d.ult(&offset, &touch.bytes), &is_covered), place)
    }

    fn with_any_byte(&self, happens: Term, kind: Kind) -> Fault {
        Fault { happens, kind, is_one_of_many: self.world.d.bool(self.counts_places) }
    }

    pub(super) fn access_faults(
        &mut self,
        touch: &Touch<Term>,
        source: &Behavior<Term>,
    ) -> Vec<Fault> {
        let mut faults = Vec::new();
        // What is freed is compared with the memory.
        if touch.is_write
            && touch.is_shared
            && !self.world.d.known(&touch.bytes).is_some_and(|bytes| bytes.is_all_ones())
        {
            // Even a store of what was there may undo that of another thread.
            let (is_new, place) =
                self.is_uncovered(touch, source.touches.iter().filter(|old| old.is_write));
            faults.push(self.with_any_byte(is_new, Kind::NewStore(place)));
        }
        if let Some(what) = said(touch, source.touches.iter().any(is_atomic)) {
            let fitting = source.touches.iter().filter(|old| covers(old, touch));
            let (is_new, _) = self.is_uncovered(touch, fitting);
            faults.push(self.with_any_byte(is_new, Kind::Unfounded(what)));
        }
        faults
    }

    pub(super) fn loss_of_atomicity(
        &mut self,
        touch: &Touch<Term>,
        target: &Behavior<Term>,
    ) -> Fault {
        let (is_lost, _) =
            self.is_uncovered(touch, target.touches.iter().filter(|new| new.access.is_unordered));
        self.with_any_byte(is_lost, Kind::Unfounded("the removal of an atomic access".to_owned()))
    }

    /// Whether two accesses overlap, one of them a write, that are `said_apart`.
    pub fn clash(
        &mut self,
        behavior: &Behavior<Term>,
        speaks: impl Fn(&Touch<Term>) -> bool,
        said_apart: impl Fn(&Touch<Term>, &Touch<Term>) -> bool,
    ) -> Result<Term, pebble_solver::Exhausted> {
        let d = self.world.d;
        let number = |word: &Term| d.known(word).map(|word| word.low_word());
        let span = |touch: &Touch<Term>| {
            let (object, start) = (number(&touch.place.object)?, number(&touch.place.address)?);
            Some([(object, start), (object, start.checked_add(number(&touch.bytes)?)?)])
        };
        // A long run has many accesses, and there each is only compared with its neighbors.
        let all =
            behavior.touches.iter().filter(|touch| speaks(touch)).map(|touch| (span(touch), touch));
        let (all, mut clashes) = (all.sorted_by_key(|(span, _)| *span).collect_vec(), Vec::new());
        for (index, (own, a)) in all.iter().enumerate() {
            let is_near = |(other, _): &&(Option<[_; 2]>, _)| {
                own.zip(*other).is_none_or(|([_, end], [start, _])| start < end)
            };
            for (_, b) in all[index + 1..].iter().take_while(is_near) {
                self.draws.step(1)?;
                if (a.is_write || b.is_write) && said_apart(a, b) {
                    let overlap = d.or(
                        &self.world.is_among(&a.place, &b.place, &b.bytes),
                        &self.world.is_among(&b.place, &a.place, &a.bytes),
                    );
                    clashes.push(d.all([a.at.reached, b.at.reached, overlap]));
                }
            }
        }
        Ok(d.any(clashes))
    }
}

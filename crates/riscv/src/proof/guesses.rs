//! Guesses what places hold, and what is true of phis. Nothing here is trusted.

use itertools::Itertools;
use pebble_bits::{Domain, Node, Term, deeply};
use pebble_interp::{Lane, misses};
use pebble_ir::{Guess, Op, Operand};
use rustc_hash::FxHashMap;

use super::Context;
use super::frame::Location;
use super::invariant::{Arrival, Content};
use super::path::Path;
use super::prover::Name;
use crate::abi::Extension;

/// Of the source's values that only look like what a place holds.
const MAX_LOOKALIKES: usize = 4;
const MAX_BOUNDS: usize = 4;

/// The ways in which a place of `whole` bits may hold an integer of `width`.
fn integer_extensions(width: u32, whole: u32) -> &'static [Extension] {
    if width == whole {
        &[Extension::Any]
    } else {
        &[Extension::Sign, Extension::Zero, Extension::Any]
    }
}

/// Writes the terms of a path over the source's state at its end.
pub struct Restating<'a, 'c> {
    c: &'a Context<'c>,
    path: &'a Path,
    /// The values that the path has given, the source's state first: each term on the path, in terms of the state, and when that is poison.
    values: Vec<[Term; 3]>,
    known: FxHashMap<Term, Option<Term>>,
}

impl<'a, 'c> Restating<'a, 'c> {
    /// Without `has_phis`, it leaves out what depends on the phis that have changed.
    pub fn new(c: &'a Context<'c>, path: &'a Path, has_phis: bool) -> Self {
        let (d, instructions) = (c.d, &c.subject.function.instructions);
        let is_new_phi = |own: &Term| {
            matches!(c.prover.name(*own), Some(Name::Latest(index, _)) if instructions[index].is_phi())
                && !path.keeps(c, *own)
        };
        let lanes = path.values.iter().flat_map(|(index, value)| {
            value.iter().zip(&c.source.values[*index]).map(move |(now, own)| (*index, now, own))
        });
        let values = lanes
            .filter(|(.., own)| has_phis || !c.prover.support(own.bits).iter().any(is_new_phi));
        let values = values
            .sorted_by_key(|(index, _, own)| (!c.prover.is_variable(own.bits), *index, own.bits));
        let values = values.map(|(_, now, own)| [now.bits, own.bits, own.poison]).collect_vec();
        let mut known = FxHashMap::default();
        for [now, own, _] in values
            .iter()
            .filter(|[now, own, _]| c.prover.is_variable(*own) && d.known(now).is_none())
        {
            known.entry(*now).or_insert(Some(*own));
        }
        // What a counter was is what it is, less its step.
        for [now, own, _] in values.iter().filter(|[_, own, _]| is_new_phi(own)) {
            for earlier in c
                .prover
                .support(*now)
                .iter()
                .filter(|earlier| !path.keeps(c, **earlier) && d.width(earlier) == d.width(now))
            {
                let step = d.sub(now, earlier);
                if path.keeps_all(c, step) {
                    known.entry(*earlier).or_insert(Some(d.sub(own, &step)));
                }
            }
        }
        for [now, own, _] in values.iter().filter(|[now, ..]| !path.keeps_all(c, *now)) {
            known.entry(*now).or_insert(Some(*own));
        }
        Self { c, path, values, known }
    }

    pub fn restated(&mut self, term: Term) -> Option<Term> {
        if let Some(known) = self.known.get(&term) {
            return *known;
        }
        let (d, node) = (self.c.d, self.c.d.graph().node(term));
        let found = if node == Node::Variable {
            self.path.keeps(self.c, term).then_some(term)
        } else {
            let operands: Option<FxHashMap<_, _>> = node
                .operands()
                .iter()
                .map(|own| Some((*own, deeply(|| self.restated(*own))?)))
                .collect();
            operands.map(|new| match new.iter().all(|(old, new)| old == new) {
                true => term,
                false => node.compute(d, d.width(&term), |own| &new[&own]).unwrap_or(term),
            })
        };
        self.known.insert(term, found);
        found
    }

    /// The ways in which `found` has `value`, which is `now` on the path. They are the same terms, unless `is_loose`.
    fn forms(&self, found: Term, [now, value, poison]: [Term; 3], is_loose: bool) -> Vec<Content> {
        let (d, width) = (self.c.d, self.c.d.width(&now));
        let is_alike = |a: Term, b: Term| a == b || (is_loose && self.c.prover.look_alike(a, b));
        if width > d.width(&found) || !is_alike(d.extract(&found, 0, width), now) {
            return Vec::new();
        }
        let extensions: &[_] = if width == d.width(&found) {
            &[Extension::Any]
        } else {
            &[Extension::Sign, Extension::Zero, Extension::Ones, Extension::Any]
        };
        let fitting = extensions.iter().filter(|own| {
            **own == Extension::Any || self.c.prover.look_alike(own.of(d, &now, &found), found)
        });
        let causes = [d.bool(false)]
            .into_iter()
            .chain((is_loose && !d.is(&poison, false)).then_some(poison));
        causes
            .cartesian_product(fitting.collect_vec())
            .map(|(unless, extension)| Content { value, extension: *extension, unless })
            .collect()
    }

    /// What is plain to see of a place that holds `found`.
    pub fn plain(&mut self, found: Term) -> Vec<Content> {
        let (d, c) = (self.c.d, self.c);
        let is_state = |[now, own, _]: &&[Term; 3]| c.prover.is_variable(*own) && d.width(now) > 1;
        let mut contents = self
            .values
            .iter()
            .filter(is_state)
            .flat_map(|own| self.forms(found, *own, false))
            .collect_vec();
        let widths = [32, 16, 8, 1].into_iter().filter(|own| *own < d.width(&found));
        let whole = self.restated(found);
        // The upper half may have wrapped where the source's value has.
        let is_extended = matches!(d.graph().node(found), Node::Extend { .. } | Node::Variable);
        let low = widths
            .filter(|width| whole.is_none() || (*width == 32 && !is_extended))
            .find_map(|width| self.restated(d.extract(&found, 0, width)));
        let is_kept = self.path.keeps_all(c, found);
        let low = low.filter(|own| *own != d.extract(&found, 0, d.width(own)) || !is_kept);
        contents.extend(
            whole
                .into_iter()
                .chain(low)
                .chain(is_kept.then_some(found))
                .map(|own| Content::exactly(c, own)),
        );
        contents
    }

    /// The values of the path that it seems to hold, or that it has in `model`.
    pub fn alike(&self, found: Term) -> Vec<Content> {
        let (d, c) = (self.c.d, self.c);
        let mut contents = self
            .values
            .iter()
            .map(|own| self.forms(found, *own, true))
            .filter(|own| !own.is_empty())
            .take(2 * MAX_LOOKALIKES)
            .concat();
        let about = self.values.iter().map(|[now, ..]| *now).chain([found]).collect_vec();
        let Some(model) = c.prover.model(&self.path.facts, d.bool(true), &about) else {
            return contents;
        };
        let (values, width) = (d.graph().evaluate(&about, &model), d.width(&found));
        let equal = self.values.iter().rev().filter(|[now, ..]| {
            d.width(now) <= width && values[&found].extract(0, d.width(now)) == values[now]
        });
        for [_, value, poison] in equal
            .sorted_by_key(|[now, own, _]| (d.width(now) == 1, !c.prover.is_variable(*own)))
            .take(2 * MAX_LOOKALIKES)
        {
            let extensions = integer_extensions(d.width(value), width);
            let causes = [d.bool(false), *poison].into_iter().dedup();
            contents.extend(causes.cartesian_product(extensions).map(|(unless, extension)| {
                Content { value: *value, extension: *extension, unless }
            }));
        }
        contents
    }
}

/// The phis that a path has changed, by their index and their variable, with their new value.
pub fn new_phis(c: &Context<'_>, path: &Path) -> Vec<(usize, Term, Term)> {
    let phi = |(variable, (value, _)): (&Term, &(Term, usize))| match c.prover.name(*variable)? {
        Name::Latest(index, _) if c.subject.function.instructions[index].is_phi() => {
            Some((index, *variable, *value))
        }
        _ => None,
    };
    path.changed.iter().filter_map(phi).sorted().collect()
}

/// That a place goes in step with a phi, from what both are on the way to a cut that is being restated and on a `second`.
pub fn counters(
    c: &Context<'_>,
    location: Location,
    restating: &mut Restating<'_, '_>,
    second: &Arrival,
) -> Vec<Content> {
    let (d, first, mut contents) = (c.d, restating.path, Vec::new());
    let (Some(before), Some(after)) =
        (first.frame.get(d, location), second.path.frame.get(d, location))
    else {
        return contents;
    };
    for (width, (_, phi, start)) in
        [location.width(), 32].into_iter().dedup().cartesian_product(new_phis(c, first))
    {
        let mut guess = || {
            let (next, _) = *second
                .path
                .changed
                .get(&phi)
                .filter(|_| d.width(&phi) > 1 && width <= location.width())?;
            let (origin, start) =
                (restating.restated(d.extract(&before, 0, width))?, restating.restated(start)?);
            let (moved, stepped) =
                (d.sub(&d.extract(&after, 0, width), &origin), d.sub(&next, &start));
            let model = c.prover.model(&second.path.facts, d.is_nonzero(&stepped), &[moved])?;
            let (distance, steps) = (
                c.prover.value(moved, &model).to_i64()?,
                c.prover.value(stepped, &model).to_i64()?,
            );
            let is_lasting = second.path.keeps_all(c, moved) && d.known(&moved).is_none();
            let constant = (distance.checked_rem(steps)? == 0 && distance != 0)
                .then(|| d.number(width, distance / steps));
            let variable =
                (is_lasting && steps.abs() == 1).then(|| d.mul(&moved, &d.number(width, steps)));
            for (scale, is_signed) in
                constant.into_iter().chain(variable).cartesian_product([true, false])
            {
                let [now, start] = [phi, start].map(|own| d.resize(&own, width, is_signed));
                let value = d.add(&origin, &d.mul(&d.sub(&now, &start), &scale));
                let extensions = integer_extensions(width, location.width());
                contents.extend(extensions.iter().map(|extension| Content {
                    value,
                    extension: *extension,
                    unless: d.bool(false),
                }));
            }
            Some(())
        };
        guess();
    }
    contents
}

/// That two phis with constant steps go in step with each other.
fn in_step(c: &Context<'_>, path: &Path, restating: &mut Restating<'_, '_>) -> Vec<Term> {
    let d = c.d;
    let counters = new_phis(c, path).into_iter().filter_map(|(index, phi, start)| {
        let step = c.subject.function.instructions[index].operands.iter().find_map(|own| {
            let next = c.source.operand(own).ok()?.first()?.bits;
            d.known(&d.sub(&next, &phi))?.to_i64().filter(|step| *step != 0)
        });
        Some((phi, restating.restated(start)?, step?)).filter(|_| d.width(&phi) > 1)
    });
    let counters = counters.collect_vec();
    let pairs = counters
        .iter()
        .cartesian_product(&counters)
        .filter(|(a, b)| a.0 != b.0 && b.2.abs() == 1 && d.width(&a.0) >= d.width(&b.0));
    let relation = |(&(phi, start, step), &(count, first, direction)): (
        &(Term, Term, i64),
        &(Term, Term, i64),
    )| {
        let rounds = d.mul(&d.sub(&count, &first), &d.like(&count, direction));
        let moved = d.mul(&d.resize(&rounds, d.width(&phi), false), &d.like(&phi, step));
        // In this form the solver puts the one in the place of the other.
        d.graph().eq(&phi, &d.add(&start, &moved))
    };
    pairs.map(relation).collect()
}

/// What may be true of the phis that a path has changed.
pub fn facts(c: &Context<'_>, path: &Path) -> Vec<Term> {
    let (d, instructions) = (c.d, &c.subject.function.instructions);
    let mut restating = Restating::new(c, path, false);
    let mut facts = in_step(c, path, &mut restating);
    facts.extend(path.own_conditions.iter().filter_map(|own| restating.restated(*own)));
    for (index, phi, value) in
        new_phis(c, path).into_iter().filter(|(_, phi, _)| !path.anything.contains(phi))
    {
        let (own, start) = (&c.source.values[index], restating.restated(value));
        facts.extend(
            own.iter().map(|lane| d.not(&lane.poison)).chain(start.map(|own| d.eq(&phi, &own))),
        );
        let [lane] = own[..] else { continue };
        // It is cheaper to use if it holds of poison too.
        let lanes = [pebble_interp::Scalar::defined(d, phi), lane].map(Lane::from);
        let bounds = instructions[index]
            .guesses
            .0
            .iter()
            .filter(|own| matches!(own, Guess::Bits { .. } | Guess::Range { .. }));
        facts.extend(
            bounds.cartesian_product(&lanes).map(|(guess, lane)| d.not(&misses(d, lane, guess))),
        );
        let is_carried = instructions[index]
            .operands
            .iter()
            .any(|own| own.as_instruction().is_some_and(|input| input >= index));
        if !is_carried || d.width(&phi) == 1 {
            continue;
        }
        let is_counter = |own: &Operand| {
            c.source.operand(own).is_ok_and(|value| {
                d.width(&value[0].bits) == d.width(&phi)
                    && d.known(&d.sub(&value[0].bits, &phi)).is_some()
            })
        };
        let tests = instructions[index..].iter().filter(|own| {
            own.op().is_some_and(|(op, _)| op.is_comparison()) && own.ty.lanes().is_none()
        });
        let limits = tests
            .flat_map(|own| [[0, 1], [1, 0]].map(|sides| sides.map(|side| &own.operands[side])));
        let limits = limits.filter(|[counter, limit]| {
            limit.as_instruction().is_none_or(|own| own < index) && is_counter(counter)
        });
        let limits = limits
            .filter_map(|[_, limit]| Some(c.source.operand(limit).ok()?[0].bits))
            .unique()
            .take(MAX_BOUNDS)
            .collect_vec();
        for (limit, ops) in limits
            .into_iter()
            .map(|own| (own, &[Op::Ult, Op::Slt, Op::Ugt, Op::Sgt, Op::Ule, Op::Uge][..]))
            .chain(start.map(|own| (own, &[Op::Ule, Op::Uge, Op::Sle, Op::Sge][..])))
        {
            facts.extend(
                ops.iter().map(|op| pebble_interp::semantics::wrapped(d, *op, &[&phi, &limit], 1)),
            );
        }
    }
    facts
}

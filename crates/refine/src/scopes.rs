//! Gives the target's scopes of `!noalias` the numbers of the source's.
//!
//! Which is which is a guess. What is trusted is that no two scopes or domains get one number, and that only
//! what says nothing is left out of the target.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_ir::{Function, Kind, Scope, Scopes};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::align::Alignment;

/// `None` if neither has scopes.
pub fn matched(pair: [&Function; 2]) -> Option<[Function; 2]> {
    pair.iter().flat_map(|own| &own.instructions).find(|own| own.scopes.all().next().is_some())?;
    let [mut source, mut target] = pair.map(Function::clone);
    while drop_idle(&mut target) {}
    let twins = twins([&source, &target], &Alignment::new(pair));
    let mut fresh = source
        .instructions
        .iter()
        .flat_map(|own| own.scopes.all())
        .map(|own| own.number.max(own.domain) + 1)
        .max()
        .unwrap_or(0)..;
    let mut domains: FxHashMap<u32, u32> =
        twins.iter().map(|(new, old)| (new.domain, old.domain)).collect();
    let mut names = twins;
    for own in &mut target.instructions {
        let mut next = || fresh.next().expect("there are fewer scopes than numbers");
        let mut rename = |scope: Scope| {
            let domain = *domains.entry(scope.domain).or_insert_with(&mut next);
            *names.entry(scope).or_insert_with(|| Scope { domain, number: next() })
        };
        own.scopes = own.scopes.map(&mut rename).into();
    }
    let used = target.instructions.iter().flat_map(|own| own.scopes.all()).collect();
    undeclare(&mut source, &used);
    Some([source, target])
}

/// Leaves out what excludes no access, and tells whether there was any.
fn drop_idle(function: &mut Function) -> bool {
    let all = |role: fn(&Scopes) -> &BTreeSet<Scope>| -> FxHashSet<Scope> {
        function.instructions.iter().flat_map(|own| role(&own.scopes)).copied().collect()
    };
    let (useful, mut has_dropped) = (&all(|own| &own.inside) & &all(|own| &own.outside), false);
    for own in &mut function.instructions {
        // To be inside fewer scopes of a domain would say more.
        let idle = own
            .scopes
            .inside
            .iter()
            .filter(|scope| !useful.contains(scope))
            .map(|scope| scope.domain)
            .collect_vec();
        let mut kept = (*own.scopes).clone();
        kept.inside.retain(|scope| !idle.contains(&scope.domain));
        kept.outside.retain(|scope| useful.contains(scope));
        has_dropped |= kept != *own.scopes;
        own.scopes = kept.into();
    }
    undeclare(function, &useful);
    has_dropped
}

fn undeclare(function: &mut Function, kept: &FxHashSet<Scope>) {
    for own in function
        .instructions
        .iter_mut()
        .filter(|own| own.scopes.declared.is_some_and(|scope| !kept.contains(&scope)))
    {
        (own.kind, own.scopes) = (Kind::Assume, Scopes::none());
    }
}

/// By the target's scope, the source's that most of the same instructions mention in the same way.
fn twins([source, target]: [&Function; 2], alignment: &Alignment) -> FxHashMap<Scope, Scope> {
    let mut votes = FxHashMap::<[Scope; 2], usize>::default();
    for (index, new) in target.instructions.iter().enumerate() {
        let Some(old) = alignment.source_of(index).and_then(|twin| source.instructions.get(twin))
        else {
            continue;
        };
        let (old, new) = (&old.scopes, &new.scopes);
        let inside = new.inside.iter().cartesian_product(&old.inside).map(|pair| (pair, 8));
        let outside = new.outside.iter().cartesian_product(&old.outside).map(|pair| (pair, 1));
        let declared = new.declared.iter().zip(&old.declared).map(|pair| (pair, 4));
        inside
            .chain(outside)
            .chain(declared)
            .for_each(|((new, old), weight)| *votes.entry([*new, *old]).or_default() += weight);
    }
    let sizes = source.instructions.iter().flat_map(|own| &own.scopes.inside).counts();
    let ranked = votes
        .into_iter()
        .sorted_by_key(|(pair, votes)| (Reverse(*votes), sizes.get(&pair[1]), *pair));
    let (mut twins, mut taken, mut domains) =
        (FxHashMap::default(), FxHashSet::default(), FxHashSet::<[u32; 2]>::default());
    let mut is_paired = [FxHashSet::default(), FxHashSet::default()];
    for ([new, old], _) in ranked {
        let pair = [new.domain, old.domain];
        let fits = domains.contains(&pair)
            || !(is_paired[0].contains(&pair[0]) || is_paired[1].contains(&pair[1]));
        if fits && !twins.contains_key(&new) && taken.insert(old) {
            twins.insert(new, old);
            domains.insert(pair);
            is_paired.iter_mut().zip(pair).for_each(|(paired, domain)| _ = paired.insert(domain));
        }
    }
    twins
}

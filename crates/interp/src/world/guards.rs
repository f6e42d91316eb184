//! The conditions under which control gets somewhere, as a tree. Where paths meet, only what they do not
//! have in common tells them apart.

use std::collections::BTreeMap;

use pebble_bits::Domain;
use rustc_hash::FxHashMap;

use super::World;

/// The default always holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Guard(u32);

struct Link<W> {
    parent: Guard,
    condition: W,
    whole: W,
}

pub struct Guards<W> {
    links: Vec<Link<W>>,
    known: FxHashMap<(Guard, W), Guard>,
}

impl<W> Default for Guards<W> {
    fn default() -> Self {
        Self { links: Vec::new(), known: FxHashMap::default() }
    }
}

/// In a merge, what came by the path `into` is replaced by what came by `from`, where `condition` holds.
pub struct Meeting<W> {
    pub into: usize,
    pub from: usize,
    pub condition: W,
}

impl<D: Domain> World<'_, D> {
    fn link(&self, guard: Guard) -> Option<&Link<D::Word>> {
        self.guards.links.get((guard.0 as usize).checked_sub(1)?)
    }

    pub fn holds(&self, guard: Guard) -> D::Word {
        self.link(guard).map_or_else(|| self.d.bool(true), |link| link.whole.clone())
    }

    /// The innermost first.
    pub fn conditions(&self, guard: Guard) -> impl Iterator<Item = &D::Word> {
        std::iter::successors(self.link(guard), |link| self.link(link.parent))
            .map(|link| &link.condition)
    }

    pub fn guarded(&mut self, parent: Guard, condition: D::Word) -> Guard {
        if self.d.is(&condition, true) {
            return parent;
        }
        let (whole, Guards { links, known }) =
            (self.d.and(&self.holds(parent), &condition), &mut self.guards);
        *known.entry((parent, condition.clone())).or_insert_with(|| {
            links.push(Link { parent, condition, whole });
            Guard(links.len() as u32)
        })
    }

    /// The last guard that both are within, and what each adds to it.
    pub fn fork(&self, mut guards: [Guard; 2]) -> (Guard, [D::Word; 2]) {
        let mut added = [0, 1].map(|_| self.d.bool(true));
        while guards[0] != guards[1] {
            let later = usize::from(guards[0] < guards[1]);
            let link = self.link(guards[later]).expect("only the first guard has no link");
            (guards[later], added[later]) =
                (link.parent, self.d.and(&link.condition, &added[later]));
        }
        (guards[0], added)
    }

    pub fn choose_guard(&mut self, condition: &D::Word, then: Guard, other: Guard) -> Guard {
        let (common, [then, other]) = self.fork([then, other]);
        self.guarded(common, self.d.choose(condition, &then, &other))
    }

    /// For paths that exclude each other: the guard of them all, the steps that merge them, and the one into
    /// which all end up merged.
    pub fn meet(
        &mut self,
        paths: impl IntoIterator<Item = Guard>,
    ) -> (Guard, Vec<Meeting<D::Word>>, usize) {
        let (d, mut meetings) = (self.d, Vec::new());
        // At each guard: a path, the last condition that it has been lifted over, and all of them.
        let mut waiting: BTreeMap<Guard, (usize, D::Word, D::Word)> = BTreeMap::new();
        let mut arrive = |waiting: &mut BTreeMap<Guard, (usize, D::Word, D::Word)>,
                          at: Guard,
                          new: (usize, D::Word, D::Word)| {
            let Some(old) = waiting.remove(&at) else {
                waiting.insert(at, new);
                return;
            };
            let (either, are_opposite) =
                (d.or(&old.2, &new.2), d.is(&d.and(&old.1, &new.1), false));
            let [first, second] =
                [old, new].map(|(path, last, all)| (if are_opposite { last } else { all }, path));
            let ((condition, from), (_, into)) =
                if first < second { (first, second) } else { (second, first) };
            meetings.push(Meeting { into, from, condition });
            waiting.insert(at, (into, either.clone(), either));
        };
        paths.into_iter().enumerate().for_each(|(path, guard)| {
            arrive(&mut waiting, guard, (path, d.bool(true), d.bool(true)))
        });
        loop {
            let (guard, (path, _, all)) = waiting.pop_last().expect("there is a path");
            match self.link(guard).filter(|_| !waiting.is_empty()) {
                Some(link) => arrive(
                    &mut waiting,
                    link.parent,
                    (path, link.condition.clone(), d.and(&link.condition, &all)),
                ),
                None => return (self.guarded(guard, all), meetings, path),
            }
        }
    }
}

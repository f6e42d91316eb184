//! Objects: their numbers, their extents, and which of them a pointer may point into.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use pebble_bits::{Bits, Domain, deeply};
use pebble_ir::{Constant, Space};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::unknown::OLD_BITS;
use super::{Numbered, Subject, World};
use crate::{Lane, Provenance};

#[derive(Clone, Debug, PartialEq)]
pub enum Class {
    Global {
        is_constant: bool,
        has_own_address: bool,
        initializer: Option<Arc<Constant>>,
    },
    Stack,
    Heap,
    /// What a `noalias` parameter points into, of which nothing else is known.
    Argument,
}

/// An object that the function names or makes.
#[derive(Clone, Debug)]
pub struct Object<W> {
    pub name: Arc<str>,
    pub class: Class,
    /// Its start and its size.
    pub extent: Option<[W; 2]>,
}

/// What the object of a pointer may be, by the look of its term.
#[derive(Debug, Default)]
pub struct Candidates {
    /// In ascending order.
    pub known: SmallVec<[u32; 2]>,
    /// Any that was there before the call.
    pub has_old: bool,
    /// Any that is not private.
    pub has_any: bool,
}

pub struct Objects<W> {
    known: FxHashMap<u32, Object<W>>,
    pub old: FxHashSet<W>,
    tables: Vec<u32>,
    candidates: FxHashMap<W, Rc<Candidates>>,
    extents: FxHashMap<(W, Space), [W; 2]>,
}

impl<W> Default for Objects<W> {
    fn default() -> Self {
        let (known, old, tables, candidates, extents) = Default::default();
        Self { known, old, tables, candidates, extents }
    }
}

impl<W> Object<W> {
    /// The numbers of the function's own objects start here.
    pub const FIRST_LOCAL: u32 = 1 << OLD_BITS;
}

impl Candidates {
    pub fn has_unknown(&self) -> bool {
        self.has_old || self.has_any
    }

    pub fn locals(&self) -> impl Iterator<Item = u32> {
        self.known.iter().copied().filter(|id| *id >= Object::<()>::FIRST_LOCAL)
    }

    pub fn may_meet(&self, other: &Self) -> bool {
        let covers = |a: &Self, b: &Self| {
            a.has_any
                || (a.has_old
                    && (b.has_old
                        || b.known.iter().any(|id| (1..Object::<()>::FIRST_LOCAL).contains(id))))
        };
        covers(self, other)
            || covers(other, self)
            || self.known.iter().any(|id| *id != 0 && other.known.contains(id))
    }
}

impl<D: Domain> World<'_, D> {
    pub fn object(&self, id: u32) -> Option<&Object<D::Word>> {
        self.objects.known.get(&id)
    }

    pub fn is_stack(&self, id: u32) -> bool {
        self.object(id).is_some_and(|object| object.class == Class::Stack)
    }

    pub fn objects(&self) -> impl Iterator<Item = (u32, &Object<D::Word>)> {
        self.objects.known.iter().map(|(id, object)| (*id, object))
    }

    /// Each other object whose extent was asked for, with its start and its end.
    pub fn unknown_objects(&self) -> impl Iterator<Item = (&D::Word, &[D::Word; 2])> {
        self.objects.extents.iter().map(|((object, _), extent)| (object, extent))
    }

    /// Whether an unknown pointer is to a variable whose address the module may never let out.
    pub fn reaches_hidden_global(&self, declared_too: bool) -> D::Word {
        let is_hidden = |(_, object): &(u32, &Object<D::Word>)| {
            let global = self.modules[0].globals.get(&object.name);
            matches!(object.class, Class::Global { is_constant: false, .. })
                && global.is_some_and(|own| {
                    !own.is_exported && (declared_too || own.initializer.is_some())
                })
        };
        let hidden = self.objects().filter(is_hidden).map(|(id, _)| id).sorted();
        let pairs = hidden.cartesian_product(self.objects.old.iter().sorted());
        self.d.any(pairs.map(|(id, unknown)| self.d.eq(unknown, &self.object_word(id))))
    }

    /// Ends an object in a run on numbers.
    pub(crate) fn release(&mut self, id: u32) {
        self.flat.iter_mut().for_each(|flat| flat.release(id));
        self.objects.known.remove(&id);
    }

    pub fn object_word(&self, id: u32) -> D::Word {
        Provenance::of(self.d, id).object
    }

    pub fn is_null_valid_in(&self, space: Space) -> bool {
        self.is_null_valid || space.number != 0
    }

    /// Gives the object an address, which is the same in each run that has this number for it.
    pub(crate) fn place(
        &mut self,
        id: u32,
        name: Arc<str>,
        class: Class,
        size: Option<D::Word>,
        align: u64,
        space: Space,
    ) {
        let (d, bits) = (self.d, u32::from(space.bits));
        // With more, there might be no such address.
        let align = align.min(1 << (bits - 2));
        let extent = size.map(|size| {
            let start = match &mut self.flat {
                Some(flat) => d.constant(Bits::new(
                    bits,
                    flat.add(id, d.known(&size).map_or(0, |size| size.low_word()), align),
                )),
                None => d.and(
                    &self.oracle.variable(d, Subject::Placement(id).bits(bits)),
                    &d.constant(Bits::new(bits, align.wrapping_neg())),
                ),
            };
            // An object of any size leaves room for others, in any run that there really is.
            let fits = d.and(
                &d.ule(&start, &d.add(&start, &size)),
                &d.or(&d.is_nonzero(&start), &d.bool(self.is_null_valid_in(space))),
            );
            self.state(d.or(&d.is_negative(&size), &fits));
            [start, size]
        });
        self.objects.known.insert(id, Object { name, class, extent });
    }

    /// Makes what is known of an object hold for the unknown pointers into it.
    pub(crate) fn publish(&mut self, id: u32) {
        let (d, object) = (self.d, self.object_word(id));
        let Some(Object { class, extent: Some([start, size]), .. }) =
            self.object(id).cloned().filter(|_| self.flat.is_none())
        else {
            return;
        };
        for (subject, value) in
            [(Subject::Start, start.clone()), (Subject::End, d.add(&start, &size))]
        {
            self.state_of(subject, &object, &value);
        }
        let is_constant = matches!(class, Class::Global { is_constant: true, .. });
        for (subject, truth) in
            [(Subject::IsReadOnly, is_constant), (Subject::IsOnHeap, class == Class::Heap)]
        {
            self.state_of(subject, &object, &d.bool(truth));
        }
    }

    fn state_of(&mut self, subject: Subject, object: &D::Word, value: &D::Word) {
        let (d, name) = (self.d, subject.bits(self.d.width(value)));
        // A run on invented answers would otherwise contradict it.
        if let (Some(answers), Some(object), Some(value)) =
            (&mut self.oracle.answers, d.known(object), d.known(value))
            && answers.invent.is_some()
        {
            answers
                .tables
                .entry(name.clone())
                .or_default()
                .insert([object.extend(64, false), Bits::zero(64)], value);
        }
        let seen = self.oracle.function(d, name, [object, &d.bool(false)]);
        self.state(d.eq(&seen, value));
    }

    pub(super) fn global(&mut self, name: &Arc<str>, space: Space) -> Lane<D::Word> {
        let (d, id, bits) =
            (self.d, self.oracle.number(Numbered::Global(name.clone())), u32::from(space.bits));
        if self.object(id).is_none() {
            let modules = self.modules.clone();
            let both = || modules.iter().filter_map(|module| module.globals.get(name));
            let global = both().next().expect("a module has the globals that it names");
            let mut size = d.constant(Bits::new(bits, global.bytes));
            if global.may_be_larger {
                let more = self.oracle.variable(d, Subject::Size(id).bits(bits));
                size = d.choose(&d.slt(&size, &more), &more, &size);
            }
            let initializer = global.initializer.clone();
            self.objects.tables.extend((global.is_constant && initializer.is_some()).then_some(id));
            let class = Class::Global {
                is_constant: global.is_constant,
                has_own_address: global.has_own_address,
                initializer,
            };
            // A pass may raise the alignment, and the source may have had as much by chance.
            self.place(
                id,
                name.clone(),
                class,
                Some(size),
                both().map(|global| global.align).max().unwrap_or(1).max(1),
                space,
            );
            self.publish(id);
        }
        self.pointer_to(id, bits)
    }

    /// At the width of `like`; zero if it is not known.
    pub(crate) fn start_of(&self, id: u32, like: &D::Word) -> D::Word {
        let start = self
            .object(id)
            .and_then(|object| object.extent.as_ref())
            .map(|[start, _]| self.d.resize(start, self.d.width(like), false));
        start.unwrap_or_else(|| self.d.like(like, 0))
    }

    /// The constant globals whose content is known.
    pub(crate) fn tables(&self) -> &[u32] {
        &self.objects.tables
    }

    /// To the start of an object whose extent is known.
    pub fn pointer_to(&self, id: u32, bits: u32) -> Lane<D::Word> {
        let [start, _] = self.objects.known[&id].extent.as_ref().expect("it has been placed");
        Lane::pointer(self.d, self.d.resize(start, bits, false), Provenance::of(self.d, id))
    }

    pub fn candidates(&mut self, object: &D::Word) -> Rc<Candidates> {
        if let Some(id) = self.d.known(object) {
            return Rc::new(Candidates {
                known: smallvec![id.low_word() as u32],
                ..Candidates::default()
            });
        }
        if let Some(known) = self.objects.candidates.get(object) {
            return known.clone();
        }
        let mut found = Candidates::default();
        match self.d.as_choice(object) {
            _ if self.objects.old.contains(object) => found.has_old = true,
            Some([_, then, other]) => {
                let [a, b] = [then, other].map(|arm| deeply(|| self.candidates(&arm)));
                found.known = itertools::merge(&a.known, &b.known).dedup().copied().collect();
                (found.has_old, found.has_any) = (a.has_old || b.has_old, a.has_any || b.has_any);
            }
            None => found.has_any = true,
        }
        self.objects.candidates.entry(object.clone()).or_insert(Rc::new(found)).clone()
    }

    /// What `of_known` says of the object, or where that is `None` or the object is not known, `otherwise`.
    pub(crate) fn about<const N: usize>(
        &mut self,
        object: &D::Word,
        of_known: impl Fn(&Self, u32) -> Option<[D::Word; N]>,
        otherwise: impl FnOnce(&mut Self) -> [D::Word; N],
    ) -> [D::Word; N] {
        if let Some(found) =
            self.d.known(object).and_then(|id| of_known(self, id.low_word() as u32))
        {
            return found;
        }
        let (d, candidates) = (self.d, self.candidates(object));
        let mut cases: Vec<_> =
            candidates.known.iter().filter_map(|id| Some((*id, of_known(self, *id)?))).collect();
        let is_covered = !candidates.has_unknown() && cases.len() == candidates.known.len();
        let last = cases.pop_if(|_| is_covered).map_or_else(|| otherwise(self), |(_, words)| words);
        cases.into_iter().fold(last, |other, (id, then)| {
            let is_it = d.eq(object, &self.object_word(id));
            std::array::from_fn(|index| d.choose(&is_it, &then[index], &other[index]))
        })
    }

    /// The first address of the object, and the one after its last.
    pub fn extent(&mut self, object: &D::Word, space: Space) -> [D::Word; 2] {
        let (d, bits) = (self.d, u32::from(space.bits));
        let of_known = |world: &Self, id: u32| match world.object(id) {
            Some(object) => object.extent.as_ref().map(|[start, size]| {
                [start, &d.add(start, size)].map(|end| d.resize(end, bits, false))
            }),
            None => {
                (id == 0 || world.flat.is_some()).then(|| [d.number(bits, 0), d.number(bits, 0)])
            }
        };
        self.about(object, of_known, |world| {
            let key = (object.clone(), space);
            if let Some(known) = world.objects.extents.get(&key) {
                return known.clone();
            }
            let [start, end] = [Subject::Start, Subject::End].map(|subject| {
                world.oracle.function(d, subject.bits(bits), [object, &d.bool(false)])
            });
            let is_empty = d.or(
                &d.is_zero(object),
                &d.and_not(&d.is_zero(&start), &d.bool(world.is_null_valid_in(space))),
            );
            world.state(d.and_not(&d.ule(&start, &end), &d.is_negative(&d.sub(&end, &start))));
            world.state(d.implies(&is_empty, &d.is_zero(&end)));
            if world.is_null_valid_in(space) {
                let null = world
                    .pointer_at(&crate::Scalar::defined(d, d.number(bits, 0)), &super::Reach::None);
                world.state(d.any([
                    d.is_nonzero(&start),
                    d.is_zero(&end),
                    d.eq(object, &null.based().object),
                ]));
            }
            world.objects.extents.entry(key).or_insert([start, end]).clone()
        })
    }

    /// The offset of `address` and the size of `object`, if both are constants.
    pub(crate) fn constant_offset(&self, object: &D::Word, address: &D::Word) -> Option<[u64; 2]> {
        let d = self.d;
        let [start, size] = self.object(d.known(object)?.low_word() as u32)?.extent.as_ref()?;
        let size =
            d.known(size).filter(|size| size.width() == d.width(address) && !size.is_negative())?;
        Some([d.known(&d.sub(address, start))?.low_word(), size.low_word()])
    }

    pub fn is_read_only(&mut self, object: &D::Word) -> D::Word {
        self.has_property(object, Subject::IsReadOnly, |class| {
            matches!(class, Class::Global { is_constant: true, .. })
        })
    }

    pub fn is_on_heap(&mut self, object: &D::Word) -> D::Word {
        self.has_property(object, Subject::IsOnHeap, |class| *class == Class::Heap)
    }

    /// Whether it may overlap another object that is alive.
    pub fn may_share_address(&mut self, object: &D::Word) -> D::Word {
        let (d, candidates) = (self.d, self.candidates(object));
        let is_merged = |id: &&u32| {
            self.object(**id).is_some_and(|object| {
                matches!(object.class, Class::Global { has_own_address: false, .. })
            })
        };
        let is_merged = d.any(
            candidates
                .known
                .iter()
                .filter(is_merged)
                .map(|id| d.eq(object, &self.object_word(*id))),
        );
        d.or(&is_merged, &self.is_local(object, |class| *class == Class::Argument))
    }

    fn has_property(
        &mut self,
        object: &D::Word,
        subject: Subject,
        holds: impl Fn(&Class) -> bool,
    ) -> D::Word {
        let of_known = |world: &Self, id: u32| match world.object(id) {
            Some(object) => {
                (object.class != Class::Argument).then(|| [world.d.bool(holds(&object.class))])
            }
            None => (id == 0).then(|| [world.d.bool(false)]),
        };
        let [truth] = self.about(object, of_known, |world| [world.ask(subject, object)]);
        truth
    }

    /// Whether it is one of the function's own objects, of a class for which `holds`.
    pub fn is_local(&mut self, object: &D::Word, holds: impl Fn(&Class) -> bool) -> D::Word {
        let (d, candidates) = (self.d, self.candidates(object));
        let mut ids: Vec<u32> = match candidates.has_any {
            true => self
                .objects
                .known
                .keys()
                .copied()
                .filter(|id| *id >= Object::<()>::FIRST_LOCAL)
                .collect(),
            false => candidates.locals().collect(),
        };
        ids.retain(|id| self.object(*id).is_some_and(|object| holds(&object.class)));
        ids.sort_unstable();
        let is_known = d.any(ids.into_iter().map(|id| d.eq(object, &self.object_word(id))));
        if !(self.settings.forgets_objects && candidates.has_unknown()) {
            return is_known;
        }
        let is_of_class = d.choose(
            &self.is_on_heap(object),
            &d.bool(holds(&Class::Heap)),
            &d.bool(holds(&Class::Stack)),
        );
        d.or(&is_known, &d.and(&is_of_class, &self.ask(Subject::IsOwn, object)))
    }
}

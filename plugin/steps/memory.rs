//! Follows the loads and stores of one block.

use arrayvec::ArrayVec;
use pebble_llvm::glance::{Glance, Origin, Role};
use pebble_llvm::{Instruction, Value};
use pebble_rules::DriverStep::{self, DeadStore, ForwardLoad};
use pebble_rules::DriverSteps;

use crate::driver::Edit;

const MAX_PLACES: usize = 12;

/// Bytes whose content is known.
struct Place<'m> {
    access: Glance<'m>,
    content: Value<'m>,
    /// The store that has written them, if nothing can have seen it yet.
    unseen: Option<Instruction<'m>>,
}

/// The oldest first.
#[derive(Default)]
pub struct Memory<'m>(ArrayVec<Place<'m>, MAX_PLACES>);

fn are_same(a: &Glance<'_>, b: &Glance<'_>) -> bool {
    (a.number, a.bytes) == (b.number, b.bytes) && a.base == b.base
}

fn may_overlap(a: &Glance<'_>, b: &Glance<'_>) -> bool {
    use Origin::*;
    if a.base == b.base {
        return a.number < b.number + i64::from(b.bytes)
            && b.number < a.number + i64::from(a.bytes);
    }
    // A parameter was there before any of the function's own objects.
    !matches!(
        (a.origin, b.origin),
        (Stack, Stack | Global | Parameter) | (Global | Parameter, Stack) | (Global, Global)
    )
}

impl<'m> Memory<'m> {
    #[inline]
    pub fn forget(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn follow(
        &mut self,
        instruction: Instruction<'m>,
        access: &Glance<'m>,
        chosen: DriverSteps,
    ) -> Option<(DriverStep, Edit<'m>)> {
        let known = || {
            self.0
                .iter()
                .find(|place| are_same(&place.access, access) && place.content.is_faithful())
        };
        let mut dead = None;
        match access.role {
            Role::Load => {
                if let Some(place) = known().filter(|place| {
                    place.content.ty() == instruction.ty() && chosen.contains(ForwardLoad)
                }) {
                    return Some((ForwardLoad, Edit::Replace(instruction, place.content)));
                }
                self.0
                    .iter_mut()
                    .filter(|place| may_overlap(&place.access, access))
                    .for_each(|place| place.unseen = None);
            }
            Role::Store => {
                let known = known().filter(|_| chosen.contains(DeadStore));
                if known.is_some_and(|place| Some(place.content) == access.content) {
                    return Some((DeadStore, Edit::Remove(instruction)));
                }
                dead = known.and_then(|place| place.unseen);
                self.0.retain(|place| !may_overlap(&place.access, access));
            }
            // Some other pointer may point into the object too.
            Role::Marks => self.0.retain(|place| {
                place.access.base != access.base && !may_overlap(&place.access, access)
            }),
            Role::Reads | Role::Unused => self.0.iter_mut().for_each(|place| place.unseen = None),
            Role::Writes => self.forget(),
            _ => {}
        }
        if let Some(content) = access.content {
            if self.0.is_full() {
                self.0.remove(0);
            }
            self.0.push(Place {
                access: *access,
                content,
                unseen: (access.role == Role::Store).then_some(instruction),
            });
        }
        dead.map(|store| (DeadStore, Edit::Remove(store)))
    }
}

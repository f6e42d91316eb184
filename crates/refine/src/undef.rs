//! Notices where a proof does not carry over to `undef`. A proof takes each value as fixed, but each use
//! of `undef` may see another. That matters where the target uses a value repeatedly, does without a
//! `freeze` of it, or demands that it be one value, as a branch and `noundef` do.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use itertools::Itertools;
use pebble_ir::{Function, Kind, Op, Operand};
use rustc_hash::FxHashSet;

/// A longer expression is compared as far as this, and what lies beneath counts as one value each.
const MAX_INSTRUCTIONS: usize = 4096;

/// The values that a verdict of valid takes not to be `undef`.
#[derive(Clone, Debug, Default)]
pub struct Assumptions {
    pub reused: BTreeSet<String>,
    /// Those that matter for one of the other reasons.
    pub needed: BTreeSet<String>,
}

impl Assumptions {
    pub fn names(&self) -> Vec<String> {
        self.reused.union(&self.needed).cloned().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.reused.is_empty() && self.needed.is_empty()
    }
}

impl fmt::Display for Assumptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (reused, needed) =
            (self.reused.iter().join(", "), self.needed.difference(&self.reused).join(", "));
        let reasons = [
            (!reused.is_empty()).then(|| format!("uses {reused} more than once")),
            (!needed.is_empty()).then(|| format!("needs {needed} to be one value")),
        ];
        write!(
            f,
            "assuming no undef input: the target {}",
            reasons.iter().flatten().format(", and ")
        )
    }
}

pub(crate) fn reuse_complaint(value: &str) -> String {
    format!("the target uses {value} more often than the source, and it may be undef")
}

/// How the values of one function are computed.
pub(crate) struct Uses<'a> {
    function: &'a Function,
    origins: Vec<Origin>,
    region: usize,
    /// How many there have been in this region.
    freezes: usize,
    has_freeze: bool,
    /// The values that it is undefined behavior not to be one value, by [`Self::demand_shape`].
    demanded: FxHashSet<u64>,
}

/// A region, and the number of the `freeze` in it.
type Freeze = (usize, usize);

#[derive(Clone, Copy, Default)]
struct Origin {
    /// A digest, equal for values that are computed alike from the same unknowns, commuted or not.
    shape: u64,
    is_computed: bool,
    may_be_undef: bool,
    /// It takes an `undef` that stands in the text, so no assumption about inputs helps.
    is_written: bool,
    /// It is a value that was stored before, and what that depends on is hidden.
    is_reloaded: bool,
    freeze: Option<Freeze>,
}

/// How some values depend on one that may be `undef`.
pub(crate) struct Leaf {
    pub name: String,
    is_written: bool,
    is_reloaded: bool,
    times: u64,
    /// Whether one of those times is through no `freeze`.
    pub is_exposed: bool,
    /// The nearest one above each of the others.
    pub freezes: BTreeSet<Freeze>,
    frozen_times: u64,
}

fn digest(parts: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(parts)
}

impl<'a> Uses<'a> {
    pub fn new(function: &'a Function) -> Self {
        let origins = vec![Origin::default(); function.instructions.len()];
        Self {
            function,
            origins,
            region: 0,
            freezes: 0,
            has_freeze: false,
            demanded: FxHashSet::default(),
        }
    }

    fn origin(&self, operand: &Operand) -> Origin {
        let may_be_undef = match operand {
            Operand::Instruction(index) => return self.origins[*index],
            Operand::Parameter(index) => {
                !self.function.parameters[*index].constraints.demands_one_value()
            }
            // Each `undef` in the text is a value of its own, so it counts as its user.
            Operand::Constant(_) => false,
        };
        Origin { shape: digest(operand), may_be_undef, ..Origin::default() }
    }

    pub fn shape(&self, operand: &Operand) -> u64 {
        self.origin(operand).shape
    }

    /// The instruction's result is an unknown, the same in both functions where `identity` is.
    pub fn set_unknown(&mut self, index: usize, identity: impl Hash) {
        let instruction = &self.function.instructions[index];
        let may_be_undef =
            !instruction.constraints.noundef && !matches!(instruction.kind, Kind::Alloca { .. });
        self.origins[index] = Origin { shape: digest(identity), may_be_undef, ..Origin::default() };
    }

    pub fn set_reloaded(&mut self, index: usize) {
        self.origins[index].is_reloaded = true;
    }

    pub fn set_computed(&mut self, index: usize) {
        let instruction = &self.function.instructions[index];
        let freeze = instruction.is_freeze().then_some((self.region, self.freezes));
        self.freezes += usize::from(freeze.is_some());
        self.has_freeze |= freeze.is_some();
        let is_written = freeze.is_none() && instruction.operands.iter().any(Operand::has_undef);
        self.origins[index] = Origin {
            shape: digest((self.shape_as(index, instruction.kind.clone()), freeze)),
            is_computed: true,
            may_be_undef: is_written,
            is_written,
            is_reloaded: false,
            freeze,
        };
    }

    /// The shape of `kind` on the operands of the instruction at `index`.
    fn shape_as(&self, index: usize, mut kind: Kind) -> u64 {
        let operands = &self.function.instructions[index].operands;
        let mut shapes = operands.iter().map(|operand| self.shape(operand)).collect_vec();
        if let Kind::Op(op, _) = &mut kind
            && let Some(swapped) = op.swapped()
            && shapes[0] > shapes[1]
        {
            *op = swapped;
            shapes.reverse();
        }
        digest((kind, &self.function.instructions[index].ty, shapes))
    }

    /// From now on the value at `index` counts as computed like `model` in `other`.
    pub fn adopt(&mut self, index: usize, other: &Self, model: &Operand) {
        self.origins[index].shape = other.shape(model);
    }

    /// What `roots` depend on that may be `undef`, by shape.
    pub fn leaves<'o>(&self, roots: impl IntoIterator<Item = &'o Operand>) -> BTreeMap<u64, Leaf> {
        // By instruction and nearest freeze above it: how often it is reached.
        type Pending = BTreeMap<(usize, Option<Freeze>), u64>;
        let (mut leaves, mut pending) = (BTreeMap::new(), Pending::new());
        let mut reach = |operand: &Operand, freeze, times: u64, pending: Option<&mut Pending>| {
            let origin = self.origin(operand);
            let is_too_far = origin.is_computed && pending.is_none();
            if let (Operand::Instruction(index), true, Some(pending)) =
                (operand, origin.is_computed, pending)
            {
                let total = pending.entry((*index, freeze)).or_default();
                *total = total.saturating_add(times);
            }
            if origin.may_be_undef || is_too_far {
                let leaf = leaves.entry(origin.shape).or_insert_with(|| Leaf {
                    name: self.function.operand_text(operand),
                    is_written: origin.is_written,
                    is_reloaded: origin.is_reloaded,
                    times: 0,
                    is_exposed: false,
                    freezes: BTreeSet::new(),
                    frozen_times: 0,
                });
                leaf.times = leaf.times.saturating_add(times);
                leaf.is_exposed |= freeze.is_none();
                leaf.freezes.extend(freeze);
                leaf.frozen_times = leaf.frozen_times.saturating_add(freeze.map_or(0, |_| times));
            }
        };
        roots.into_iter().for_each(|root| reach(root, None, 1, Some(&mut pending)));
        for opened in 0.. {
            let Some(((index, above), times)) = pending.pop_last() else { break };
            let (freeze, times) =
                self.origins[index].freeze.map_or((above, times), |own| (Some(own), 1));
            for operand in &self.function.instructions[index].operands {
                reach(operand, freeze, times, (opened <= MAX_INSTRUCTIONS).then_some(&mut pending));
            }
        }
        leaves
    }

    /// Adds what it takes for `new` to refine `old` in `source`, given that it does on fixed values.
    /// Fails if `new` is worse off with `undef` than `old` is.
    pub fn compare(
        &self,
        new: &Operand,
        source: &Self,
        old: &Operand,
        assumed: &mut Assumptions,
    ) -> Result<(), String> {
        if self.shape(new) == source.shape(old) {
            return Ok(());
        }
        let (before, after) = (source.leaves([old]), self.leaves([new]));
        for (shape, leaf) in &after {
            let (name, was) = (&leaf.name, before.get(shape));
            if leaf.times > 1 {
                was.filter(|was| was.times >= leaf.times).ok_or_else(|| reuse_complaint(name))?;
                leaf.assume_in(&mut assumed.reused)?;
            } else if was.is_some_and(|was| {
                !was.freezes.is_empty()
                    && (leaf.is_exposed || !leaf.freezes.is_subset(&was.freezes))
            }) {
                return Err(format!(
                    "the target does without the source's `freeze` of {name}, which may be undef"
                ));
            } else if was.is_none() && leaf.is_written && leaf.is_exposed {
                return Err(format!("only the target has {name}, which takes `undef`"));
            } else if leaf.is_exposed
                && ((was.is_none() && source.has_freeze)
                    || ((was.is_none() || leaf.is_reloaded) && after.len() > 1))
            {
                // Through a phi or memory it may be what the source freezes, or one of the other leaves.
                leaf.assume_in(&mut assumed.needed)?;
            }
        }
        // What the source's freezes choose is seen by their other users too.
        before
            .values()
            .filter(|was| was.frozen_times > 1)
            .try_for_each(|was| was.assume_in(&mut assumed.needed))
    }

    /// The same for a condition and its opposite, and for a pointer at any constant offset.
    fn demand_shape(&self, operand: &Operand) -> u64 {
        let computed = |operand: &Operand| {
            operand.as_instruction().filter(|index| self.origins[*index].is_computed)
        };
        let instruction = |index: usize| &self.function.instructions[index];
        let undone = |operand: &&'_ Operand| {
            let step = instruction(computed(operand)?);
            let is_invertible = matches!(step.kind, Kind::Op(Op::Xor, _) | Kind::Address(..));
            let (first, rest) = step.operands.split_first()?;
            (is_invertible && rest.iter().all(|other| other.as_integer().is_some()))
                .then_some(first)
        };
        let plain = std::iter::successors(Some(operand), undone).last().unwrap_or(operand);
        let either_way = || {
            let index = computed(plain)?;
            let (op, flags) = instruction(index).op()?;
            [op, op.inverse()?]
                .map(|op| self.shape_as(index, Kind::Op(op, flags)))
                .into_iter()
                .min()
        };
        either_way().unwrap_or_else(|| self.shape(plain))
    }

    /// The function makes it whenever the other one makes those that are checked next.
    pub fn add_demand(&mut self, operand: &Operand) {
        self.demanded.insert(self.demand_shape(operand));
    }

    pub fn enter(&mut self, region: usize) {
        (self.region, self.freezes) = (region, 0);
        self.demanded.clear();
    }

    pub fn is_demanded_by(&self, operand: &Operand, source: &Self) -> bool {
        source.demanded.contains(&self.demand_shape(operand))
    }

    /// Adds what it takes for `operand` to be one value, unless `source` demands that too.
    pub fn meet_demand(
        &self,
        operand: &Operand,
        source: &Self,
        assumed: &mut Assumptions,
    ) -> Result<(), String> {
        if self.is_demanded_by(operand, source) {
            return Ok(());
        }
        if operand.has_undef() {
            return Err("only the target needs `undef` to be one value".to_owned());
        }
        let leaves = self.leaves([operand]);
        let mut open = leaves
            .iter()
            .filter(|(shape, leaf)| leaf.is_exposed && !source.demanded.contains(shape));
        open.try_for_each(|(_, leaf)| leaf.assume_in(&mut assumed.needed))
    }
}

impl Leaf {
    fn assume_in(&self, names: &mut BTreeSet<String>) -> Result<(), String> {
        if self.is_written {
            return Err(format!(
                "the proof needs {} to be one value, but it takes `undef`",
                self.name
            ));
        }
        names.insert(self.name.clone());
        Ok(())
    }
}

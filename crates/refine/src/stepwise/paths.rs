//! What follows from the control flow alone. The two functions may branch and merge in other ways, and still
//! get to the same places under the same conditions, with the same values.

use std::collections::BTreeMap;

use pebble_bits::{Domain, Term};
use pebble_interp::Value;
use pebble_interp::machine::Danger;
use pebble_interp::memory::{Node, NodeId};
use pebble_interp::world::{Guard, Making, Recipe};
use pebble_ir::{Kind, Op};
use pebble_solver::{Diagram, Diagrams};
use rustc_hash::FxHashMap;

use crate::claims::World;

/// Of the choices in two values that are compared.
const MAX_CHOICES: usize = 2000;
/// Of the pairs of different arms that are left.
const MAX_CASES: usize = 24;
/// A condition is taken apart into this many.
const MAX_PARTS: usize = 256;

/// Two different things, and when both are chosen.
pub type Case<T> = ([T; 2], Diagram);

#[derive(Default)]
pub struct Paths {
    pub diagrams: Diagrams,
    /// So many of the atoms are the source's.
    pub source_atoms: u32,
    /// The first guard of each meaning.
    guards: FxHashMap<Diagram, Guard>,
    /// When the source has undefined behavior if this happens.
    dangers: FxHashMap<Danger<Term>, Vec<Term>>,
}

impl Paths {
    pub fn of(&mut self, world: &World<'_>, guard: Guard) -> Diagram {
        self.diagrams.of(world.d, world.holds(guard))
    }

    /// Whether the source's branches decide the bit.
    pub fn is_familiar(&mut self, world: &World<'_>, bit: Term) -> bool {
        let meaning = self.diagrams.of(world.d, bit);
        self.diagrams.is_of_atoms(meaning, self.source_atoms)
    }

    /// One guard stands for all that mean the same.
    pub fn canonical(&mut self, world: &mut World<'_>, guard: Guard) -> Guard {
        match self.of(world, guard) {
            Diagram::FALSE => world.guarded(guard, world.d.bool(false)),
            meaning => *self.guards.entry(meaning).or_insert(guard),
        }
    }

    /// Where two trees of choices lead to different arms. `rank` is greater for a choice than for its arms.
    fn cases<T: Clone, R: Ord>(
        &mut self,
        world: &World<'_>,
        context: Diagram,
        pair: [T; 2],
        mut rank: impl FnMut(&T) -> R,
        split: impl Fn(&T) -> Option<(Term, [T; 2])>,
    ) -> Option<Vec<Case<T>>> {
        let (all, mut open) = (&mut self.diagrams, BTreeMap::<R, (T, [Diagram; 2])>::new());
        let mut reach =
            |all: &mut Diagrams, open: &mut BTreeMap<R, _>, arm: T, side: usize, when| {
                if !all.excludes(context, when) {
                    let (_, whens): &mut (T, [Diagram; 2]) =
                        open.entry(rank(&arm)).or_insert((arm, [Diagram::FALSE; 2]));
                    whens[side] = all.or(whens[side], when)?;
                }
                Some(())
            };
        for (side, root) in pair.into_iter().enumerate() {
            reach(all, &mut open, root, side, Diagram::TRUE)?;
        }
        let (mut arms, mut steps) = ([Vec::new(), Vec::new()], 0..MAX_CHOICES);
        while let Some((_, (node, whens))) = open.pop_last() {
            steps.next()?;
            for side in [0, 1] {
                let when = all.and_not(whens[side], whens[1 - side])?;
                match split(&node) {
                    _ if all.excludes(context, when) => {}
                    None => arms[side].push((node.clone(), when)),
                    Some((condition, [then, other])) => {
                        let condition = all.of(world.d, condition);
                        let ways = [
                            (then, all.and(when, condition)?),
                            (other, all.and_not(when, condition)?),
                        ];
                        for (arm, when) in ways {
                            reach(all, &mut open, arm, side, when)?;
                        }
                    }
                }
            }
        }
        let mut cases = Vec::new();
        for ((old, first), (new, second)) in itertools::iproduct!(&arms[0], &arms[1]) {
            steps.next()?;
            let both = all.and(*first, *second)?;
            cases
                .extend((!all.excludes(context, both)).then(|| ([old.clone(), new.clone()], both)));
        }
        (cases.len() <= MAX_CASES).then_some(cases)
    }

    pub fn words(
        &mut self,
        world: &World<'_>,
        context: Diagram,
        pair: [Term; 2],
    ) -> Option<Vec<Case<Term>>> {
        let d = world.d;
        if d.width(&pair[0]) == 1 {
            let differs = self.diagrams.of(d, d.xor(&pair[0], &pair[1]));
            let case = (!self.diagrams.excludes(context, differs)).then_some((pair, Diagram::TRUE));
            return Some(Vec::from_iter(case));
        }
        let split = |word: &Term| d.as_choice(word).map(|[condition, arms @ ..]| (condition, arms));
        self.cases(world, context, pair, |word| *word, split)
    }

    pub fn memories(
        &mut self,
        world: &World<'_>,
        context: Diagram,
        pair: [NodeId; 2],
    ) -> Option<Vec<Case<NodeId>>> {
        let split = |id: &NodeId| match *world.history.get(*id) {
            Node::Choose { condition, then, other } => Some((condition, [then, other])),
            _ => None,
        };
        self.cases(world, context, pair, |id| *id, split)
    }

    /// The cases in which the second may not refine the first.
    pub fn values(
        &mut self,
        world: &World<'_>,
        context: Diagram,
        pair: [&Value<Term>; 2],
    ) -> Option<Vec<Case<Value<Term>>>> {
        let rank = |value: &Value<Term>| {
            let words = value.iter().flat_map(|lane| lane.words()).copied();
            (value.origin, words.filter(|_| value.origin.is_none()).collect::<Vec<_>>())
        };
        let split = |value: &Value<Term>| match &world.origin(value.origin?).making {
            Making::Derived(Recipe::Choose(condition), arms) => {
                Some((*condition, [arms[0].clone(), arms[1].clone()]))
            }
            _ => None,
        };
        let mut cases = self.cases(world, context, pair.map(Value::clone), rank, split)?;
        cases.retain(|([old, new], when)| {
            let context = self.diagrams.and(context, *when);
            !context.is_some_and(|context| self.is_plainly_refined(world, context, [old, new]))
        });
        Some(cases)
    }

    fn is_plainly_refined(
        &mut self,
        world: &World<'_>,
        context: Diagram,
        [old, new]: [&Value<Term>; 2],
    ) -> bool {
        old.origin.or(new.origin).is_none()
            && old.iter().zip(new.iter()).all(|(old, new)| {
                let more_poison =
                    self.diagrams.of(world.d, world.d.and_not(&new.poison, &old.poison));
                let mut others =
                    old.words().zip(new.words()).enumerate().filter(|(place, _)| *place != 1);
                self.diagrams.excludes(context, more_poison)
                    && others.all(|(_, (old, new))| {
                        self.words(world, context, [*old, *new])
                            .is_some_and(|cases| cases.is_empty())
                    })
            })
    }

    pub fn note_danger(&mut self, danger: &Danger<Term>, reached: Term) {
        self.dangers.entry(danger.clone()).or_default().push(reached);
    }

    /// What is left of a danger of the target, each part with its condition, beyond those that the source runs too.
    pub fn new_dangers(
        &mut self,
        world: &mut World<'_>,
        danger: &Danger<Term>,
        reached: Term,
    ) -> Vec<(Danger<Term>, Term)> {
        let (d, mut pending, mut left) = (world.d, vec![(danger.clone(), reached)], Vec::new());
        for _ in 0..MAX_PARTS {
            let Some((danger, reached)) = pending.pop() else { break };
            let excuses =
                self.dangers.get(&danger).into_iter().flatten().copied().collect::<Vec<_>>();
            let mut open = Some(self.diagrams.of(d, reached));
            for excuse in excuses {
                let excuse = self.diagrams.of(d, excuse);
                open = open.and_then(|open| self.diagrams.and_not(open, excuse));
            }
            if open == Some(Diagram::FALSE) {
                continue;
            }
            match parts(world, &danger) {
                Some(parts) => pending
                    .extend(parts.into_iter().map(|(part, when)| (part, d.and(&reached, &when)))),
                None => left.push((danger, reached)),
            }
        }
        left.extend(pending);
        left
    }
}

/// Dangers of which one happens if this one does, each with a condition.
fn parts(world: &mut World<'_>, danger: &Danger<Term>) -> Option<Vec<(Danger<Term>, Term)>> {
    let (d, Danger::IllDefined(value)) = (world.d, danger) else { return None };
    let origin = world.origin(value.origin?);
    let Making::Derived(recipe, operands) = &origin.making else { return None };
    let is_bit = value.len() == 1 && d.width(&value[0].bits) == 1;
    let on = |condition: Term| [condition, d.not(&condition)];
    let conditions = match recipe {
        Recipe::Choose(condition) => on(*condition).to_vec(),
        Recipe::Compute(Kind::Op(Op::Select, _), _) if is_bit => {
            [&[d.bool(true)][..], &on(operands[0][0].bits)].concat()
        }
        Recipe::Compute(Kind::Op(Op::And | Op::Or | Op::Xor, flags), _)
            if is_bit && flags.is_empty() =>
        {
            vec![d.bool(true); 2]
        }
        _ => return None,
    };
    let part = |operand: &Value<Term>| match operand.origin {
        Some(_) => Danger::IllDefined(operand.clone()),
        None => {
            let is_poison = d.any(operand.iter().map(|lane| lane.poison));
            Danger::If(pebble_interp::Scalar::defined(d, is_poison).into())
        }
    };
    let all = operands.iter().map(part).zip(conditions);
    Some(
        all.filter(|(part, _)| !matches!(part, Danger::If(bit) if d.is(&bit[0].bits, false)))
            .collect(),
    )
}

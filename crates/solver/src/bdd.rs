//! Binary decision diagrams over numbered variables.

use pebble_bits::deeply;
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_NODES: usize = 2_000_000;

/// Equal functions of the variables are the same diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Diagram(u32);

impl Diagram {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn constant(truth: bool) -> Self {
        Self(truth.into())
    }
}

/// The highest variable is tested first, so that one more condition on a path adds one node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Test {
    /// Zero for a constant.
    pub variable: u32,
    pub then: Diagram,
    pub other: Diagram,
}

pub struct Bdd {
    tests: Vec<Test>,
    ids: FxHashMap<Test, Diagram>,
    choices: FxHashMap<[Diagram; 3], Diagram>,
    /// Of one operation.
    max_steps: u32,
    steps_left: u32,
    rewrites: usize,
}

/// What becomes of a variable when a diagram is rewritten.
#[derive(Clone, Copy)]
pub enum Fate {
    /// The order of the variables has to stay the same.
    Renamed(u32),
    Set(bool),
    /// It has whichever value makes the diagram true.
    Forgotten,
}

impl Bdd {
    pub fn new(max_steps: u32) -> Self {
        let leaf = |id| Test { variable: 0, then: id, other: id };
        let (tests, ids, choices) = (
            vec![leaf(Diagram::FALSE), leaf(Diagram::TRUE)],
            FxHashMap::default(),
            FxHashMap::default(),
        );
        Self { tests, ids, choices, max_steps, steps_left: 0, rewrites: 0 }
    }

    /// How many steps all operations have taken.
    pub fn steps(&self) -> usize {
        self.choices.len() + self.rewrites
    }

    pub fn test(&self, diagram: Diagram) -> Test {
        self.tests[diagram.0 as usize]
    }

    pub fn variable(&mut self, variable: u32) -> Diagram {
        self.node(Test { variable, then: Diagram::TRUE, other: Diagram::FALSE })
    }

    pub fn not(&mut self, a: Diagram) -> Option<Diagram> {
        self.choose(a, Diagram::FALSE, Diagram::TRUE)
    }

    pub fn xor(&mut self, a: Diagram, b: Diagram) -> Option<Diagram> {
        let not = self.not(a)?;
        self.choose(b, not, a)
    }

    pub fn rewritten(&mut self, diagram: Diagram, fate: &impl Fn(u32) -> Fate) -> Option<Diagram> {
        self.rewrite(diagram, fate, &mut FxHashMap::default())
    }

    pub fn given(&mut self, diagram: Diagram, variable: u32, truth: bool) -> Option<Diagram> {
        self.rewritten(diagram, &|own| {
            if own == variable { Fate::Set(truth) } else { Fate::Renamed(own) }
        })
    }

    pub fn forgetting(
        &mut self,
        diagram: Diagram,
        forgets: impl Fn(u32) -> bool,
    ) -> Option<Diagram> {
        self.rewritten(diagram, &|own| {
            if forgets(own) { Fate::Forgotten } else { Fate::Renamed(own) }
        })
    }

    fn rewrite(
        &mut self,
        id: Diagram,
        fate: &impl Fn(u32) -> Fate,
        known: &mut FxHashMap<Diagram, Diagram>,
    ) -> Option<Diagram> {
        let Test { variable, then, other } = self.test(id);
        if let Some(known) = known.get(&id).copied().or((variable == 0).then_some(id)) {
            return Some(known);
        }
        let found = match fate(variable) {
            Fate::Set(truth) => self.rewrite(if truth { then } else { other }, fate, known)?,
            own => match (own, self.rewrite(then, fate, known)?, self.rewrite(other, fate, known)?)
            {
                (_, then, other) if then == other => then,
                (Fate::Renamed(variable), then, other) => self.node(Test { variable, then, other }),
                (_, then, other) => self.or(then, other)?,
            },
        };
        self.rewrites += 1;
        known.insert(id, found);
        Some(found)
    }

    /// The variables that it depends on, in ascending order.
    pub fn support(&self, diagram: Diagram) -> Vec<u32> {
        let (mut pending, mut seen, mut variables) =
            (vec![diagram], FxHashSet::default(), Vec::new());
        while let Some(test) = pending.pop().map(|id| self.test(id)) {
            variables.push(test.variable);
            pending.extend([test.then, test.other].into_iter().filter(|arm| seen.insert(*arm)));
        }
        variables.retain(|variable| *variable != 0);
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    /// `None` if it is too large.
    pub fn choose(&mut self, condition: Diagram, then: Diagram, other: Diagram) -> Option<Diagram> {
        self.steps_left = if self.tests.len() < MAX_NODES { self.max_steps } else { 0 };
        self.chosen([condition, then, other])
    }

    pub fn and(&mut self, a: Diagram, b: Diagram) -> Option<Diagram> {
        self.choose(a, b, Diagram::FALSE)
    }

    pub fn and_not(&mut self, a: Diagram, b: Diagram) -> Option<Diagram> {
        self.choose(b, Diagram::FALSE, a)
    }

    pub fn or(&mut self, a: Diagram, b: Diagram) -> Option<Diagram> {
        self.choose(a, Diagram::TRUE, b)
    }

    pub fn implies(&mut self, a: Diagram, b: Diagram) -> bool {
        a == b || self.and_not(a, b) == Some(Diagram::FALSE)
    }

    pub fn excludes(&mut self, a: Diagram, b: Diagram) -> bool {
        self.and(a, b) == Some(Diagram::FALSE)
    }

    fn chosen(&mut self, key @ [condition, then, other]: [Diagram; 3]) -> Option<Diagram> {
        match key {
            [Diagram::TRUE, ..] => return Some(then),
            [Diagram::FALSE, ..] => return Some(other),
            [_, Diagram::TRUE, Diagram::FALSE] => return Some(condition),
            _ if then == other => return Some(then),
            _ => {}
        }
        if let Some(known) = self.choices.get(&key) {
            return Some(*known);
        }
        self.steps_left = self.steps_left.checked_sub(1)?;
        let tests = key.map(|id| (id, self.tests[id.0 as usize]));
        let variable = tests.iter().map(|(_, test)| test.variable).max()?;
        let [then, other] = [true, false].map(|truth| {
            tests.map(|(id, test)| match (test.variable == variable, truth) {
                (false, _) => id,
                (_, true) => test.then,
                (_, false) => test.other,
            })
        });
        let (then, other) = deeply(|| Some((self.chosen(then)?, self.chosen(other)?)))?;
        let found = if then == other { then } else { self.node(Test { variable, then, other }) };
        self.choices.insert(key, found);
        Some(found)
    }

    fn node(&mut self, test: Test) -> Diagram {
        *self.ids.entry(test).or_insert_with(|| {
            self.tests.push(test);
            Diagram(self.tests.len() as u32 - 1)
        })
    }
}

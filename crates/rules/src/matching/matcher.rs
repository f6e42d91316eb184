//! Walks the decision tree. Its buffers are kept, so a match allocates nothing, unless a constant is
//! of floating point or wider than 64 bits.

use std::cell::Cell;

use pebble_analysis::{Class, Seen, Source};
use pebble_bits::{Concrete, Domain, Narrow, sign_extend};
use pebble_ir::Op;
use smallvec::SmallVec;

use super::key::Key;
use super::matched::Matched;
use super::plan::{Plan, Step};
use super::start::Head;
use super::tree::{Branch, Priority, Switch, Tree, Variant};
use super::{Subject, key};
use crate::evaluate::holds;
use crate::rule::Rule;
use crate::table::Table;

pub enum Outcome<'m, V> {
    Matched(Match<'m, V>),
    Unmatched(Lack),
}

/// The facts that some rule asked for in vain. A change elsewhere may yet supply them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lack {
    Nothing,
    /// Only facts about the bits of values.
    Bits,
    /// Such as one use.
    Other,
}

pub struct Match<'m, V> {
    /// An index into the table's rules.
    pub rule: usize,
    /// What to make, operands first. The last step replaces the instruction.
    pub steps: &'m [Step<V>],
    /// What the rule's [`Rule::spread`] has matched.
    pub spread: Option<V>,
}

/// One of the table's images.
#[derive(Clone, Copy)]
struct Part<'t> {
    first: usize,
    rules: &'t [Rule],
    tree: &'t Tree,
}

/// Matches one table over and over.
pub struct Matcher<'t, V> {
    parts: SmallVec<[Part<'t>; 2]>,
    /// With room to load three operands into the last.
    registers: Box<[Seen<V>]>,
    /// The best rule's, and the one being tried.
    plans: [Plan<V>; 2],
    best_plan: usize,
}

/// One search of an image for its best rule.
struct Search<'a, S> {
    subject: &'a S,
    part: Part<'a>,
    best: Priority,
    best_rule: usize,
    lack: &'a Cell<Lack>,
}

impl<'t, V: Copy + Eq> Matcher<'t, V> {
    /// `filler` is any value, for the registers that are not in use.
    #[inline]
    pub fn new(table: &'t Table, filler: Seen<V>) -> Self {
        let parts = (table.parts().iter()).map(|(first, image)| Part {
            first: *first,
            rules: image.rules(),
            tree: image.tree(),
        });
        let most = table.parts().iter().map(|(_, image)| image.tree().registers).max().unwrap_or(0);
        let registers = vec![filler; usize::from(most).max(2) + 2].into();
        let plans = [Plan::new(), Plan::new()];
        Self { parts: parts.collect(), registers, plans, best_plan: 0 }
    }

    /// Finds the first rule that applies to `root`.
    #[inline]
    pub fn find<S: Subject<Value = V>>(&mut self, subject: &S, root: &Seen<V>) -> Outcome<'_, V> {
        let Some(op) = root.class.op() else { return Outcome::Unmatched(Lack::Nothing) };
        let lack = &Cell::new(Lack::Nothing);
        self.registers[0] = *root;
        self.load_operands(subject, root.value, 1);
        for index in 0..self.parts.len() {
            let part = self.parts[index];
            let Some(start) = part.tree.start(op) else { continue };
            let mut search = Search { subject, part, best: Priority::MAX, best_rule: 0, lack };
            let (a, b) = (self.registers[1], self.registers[2]);
            start.each_passed(&a, &b, |head| {
                let may_win = head.branch.best < search.best;
                if may_win {
                    self.visit_head(&mut search, head, 1 + op.arity());
                }
                may_win
            });
            if search.best != Priority::MAX {
                let plan = &self.plans[self.best_plan];
                return Outcome::Matched(Match {
                    rule: search.best_rule,
                    steps: plan.steps(),
                    spread: plan.spread,
                });
            }
        }
        Outcome::Unmatched(lack.get())
    }

    #[inline(always)]
    fn load_operands<S: Subject<Value = V>>(&mut self, subject: &S, operation: V, first: usize) {
        let free = self.registers[first..].first_chunk_mut().expect("a pattern's size is limited");
        subject.load_operands(operation, free);
    }

    #[inline(always)]
    fn visit_head<S: Subject<Value = V>>(
        &mut self,
        search: &mut Search<'_, S>,
        head: &Head,
        mut used: usize,
    ) {
        for (index, arity) in head.arities.into_iter().enumerate() {
            if arity > 0 {
                self.load_operands(search.subject, self.registers[1 + index].value, used);
                used += usize::from(arity);
            }
        }
        self.enter(search, &head.branch, used);
    }

    /// Follows every test that passes, except into branches that cannot beat the best rule so far.
    /// The first `used` registers are filled.
    fn visit<S: Subject<Value = V>>(
        &mut self,
        search: &mut Search<'_, S>,
        at: &Branch,
        used: usize,
    ) {
        for switch in at.switches.iter() {
            let seen = self.registers[usize::from(switch.register)];
            let key = key::of_value(&seen);
            for edge in switch.same_as.iter() {
                if self.registers[usize::from(edge.0)].is_same_as(&seen) {
                    self.enter(search, &edge.1, used);
                }
            }
            if key & switch.keys != 0 {
                match seen.class.op() {
                    Some(op) => self.on_operation(search, switch, op, seen.value, used),
                    None => self.on_integer(search, switch, &seen, key, used),
                }
            }
        }
        self.accept(search, at);
    }

    #[inline(always)]
    fn accept<S: Subject<Value = V>>(&mut self, search: &mut Search<'_, S>, at: &Branch) {
        for variant in at.accepted.iter() {
            if variant.priority >= search.best {
                break;
            }
            if self.applies(search, variant) {
                search.best = variant.priority.to_native();
                search.best_rule = search.part.first + variant.rule.to_native() as usize;
                self.best_plan ^= 1;
            }
        }
    }

    #[inline(always)]
    fn enter<S: Subject<Value = V>>(
        &mut self,
        search: &mut Search<'_, S>,
        at: &Branch,
        used: usize,
    ) {
        match at.best < search.best {
            true if at.switches.is_empty() => self.accept(search, at),
            true => self.visit(search, at, used),
            false => {}
        }
    }

    #[inline(always)]
    fn on_operation<S: Subject<Value = V>>(
        &mut self,
        search: &mut Search<'_, S>,
        switch: &Switch,
        op: Op,
        operation: V,
        used: usize,
    ) {
        let edge = switch.opcodes.iter().find(|edge| edge.0 == op);
        if let Some(edge) = edge.filter(|edge| edge.1.best < search.best) {
            self.load_operands(search.subject, operation, used);
            self.visit(search, &edge.1, used + op.arity());
        }
    }

    #[inline(always)]
    fn on_integer<S: Subject<Value = V>>(
        &mut self,
        search: &mut Search<'_, S>,
        switch: &Switch,
        integer: &Seen<V>,
        key: Key,
        used: usize,
    ) {
        if key & switch.literal_keys != 0 {
            for spelling in spellings(search.subject, integer).into_iter().flatten() {
                let found =
                    switch.literals.binary_search_by_key(&spelling, |edge| edge.0.to_native());
                if let Ok(index) = found {
                    self.enter(search, &switch.literals[index].1, used);
                }
            }
        }
        if let Some(next) = switch.constant.as_ref() {
            self.enter(search, next, used);
        }
    }

    #[inline(always)]
    fn applies<S: Subject<Value = V>>(
        &mut self,
        search: &Search<'_, S>,
        variant: &Variant,
    ) -> bool {
        let index = variant.rule.to_native() as usize;
        if !variant.guard.passes(search.subject, &self.registers)
            || !search.subject.considers(search.part.first + index)
        {
            return false;
        }
        let widths =
            variant.width_registers.map(|register| self.registers[usize::from(register)].sort);
        let plain =
            variant.plain_result.as_ref().map(|register| &self.registers[usize::from(*register)]);
        let is_drawn_up = match plain
            .filter(|result| !self.registers[0].is_vector && result.source == Source::Itself)
        {
            Some(result) => self.plans[self.best_plan ^ 1].take_scalar(result.value),
            None if variant.is_wide
                | (widths[0].width().max(widths[1].width()).max(widths[2].width()) > 64) =>
            {
                self.draw_up(Concrete, search, variant)
            }
            None => self.draw_up(Narrow, search, variant),
        };
        is_drawn_up
            && search
                .subject
                .admits(search.part.first + index, &widths[..variant.width_count.into()])
    }

    #[inline(never)]
    fn draw_up<D: Domain<Word: PartialEq>, S: Subject<Value = V>>(
        &mut self,
        d: D,
        search: &Search<'_, S>,
        variant: &Variant,
    ) -> bool {
        let rule = &search.part.rules[variant.rule.to_native() as usize];
        let Search { subject, lack, .. } = *search;
        let matched =
            Matched { d, subject, rule, map: &variant.registers, registers: &self.registers, lack };
        (!variant.has_more_tests || matched.fits_pattern())
            && (rule.condition.is_trivial()
                || matched.d.is(&holds(&matched, &rule.condition), true))
            && self.plans[self.best_plan ^ 1].draw_up(&matched)
    }
}

/// The literals that a constant matches: `255` and `-1` are both all ones in eight bits.
#[inline(always)]
fn spellings<S: Subject>(subject: &S, integer: &Seen<S::Value>) -> [Option<i64>; 2] {
    debug_assert_eq!(integer.class, Class::NUMBER);
    if integer.width() > 64 {
        return [subject.integer(integer.value).to_i64(), None];
    }
    let signed = sign_extend(integer.low_word, integer.width());
    [i64::try_from(integer.low_word).ok(), (signed < 0).then_some(signed)]
}

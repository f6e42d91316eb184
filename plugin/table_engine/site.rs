//! The function as the matcher sees it, from one instruction.

use std::cell::{Cell, RefCell};

use pebble_analysis::{Asked, Code, Fact, Facts, Seen, Source};
use pebble_bits::Bits;
use pebble_ir::Sort;
use pebble_llvm::pass::Reporter;
use pebble_llvm::{Function, Ir, Reading, Value};
use pebble_rules::matching::Subject;
use pebble_tables::Complaint;
use smallvec::SmallVec;

use crate::compile::Compile;
use crate::rule_set::RuleSet;

pub struct Site<'m, 'r> {
    pub rules: &'r RuleSet,
    pub compile: &'r Compile,
    function: Function<'m>,
    pub ir: Ir<'m>,
    pub facts: RefCell<Facts<Value<'m>>>,
    /// Facts hold here, which is where the result will stand.
    pub at: Value<'m>,
    /// With the lane, the edge or the case that patterns see. The analyses see all at once.
    pub reading: Reading,
    /// The greatest among the numbers that were seen while a lane was in focus.
    pub met: Cell<Source>,
    /// The one rule to try.
    pub only: Option<usize>,
    /// The rules that have failed at this instruction, on a later lane, edge or case.
    pub failed: SmallVec<[usize; 4]>,
    /// Whether some rules are not to be tried: by the above, or since this function keeps a family of values from them.
    pub is_choosy: bool,
}

impl<'m, 'r> Site<'m, 'r> {
    #[inline]
    pub fn new(rules: &'r RuleSet, compile: &'r Compile, function: Function<'m>) -> Self {
        let reading =
            if rules.is_on_integers { Reading::INTEGERS } else { Reading::for_rules(function) };
        let (facts, only, failed) = Default::default();
        let (ir, at, met) =
            (Ir::of(function, reading), function.value(), Cell::new(Source::Itself));
        let mut site = Self {
            rules,
            compile,
            function,
            ir,
            facts,
            at,
            reading,
            met,
            only,
            failed,
            is_choosy: false,
        };
        site.reset();
        site
    }

    /// Takes the focus off, and lets all rules be tried.
    pub fn reset(&mut self) {
        (self.reading, self.only) = (self.ir.reading(), None);
        self.failed.clear();
        self.is_choosy = !self.rules.is_on_integers && !self.reading.has_all();
    }

    #[cold]
    fn is_chosen(&self, index: usize) -> bool {
        let rule = self.rules.permits.table.rule(index);
        let suits_lanes = || {
            !self.rules.permits.is_of_base(index)
                && rule.spread.is_none()
                && !rule.family(rule.root).is_opaque()
                && (!rule.exposes_instructions || self.met.get() != Source::PoisonLane)
        };
        self.only.is_none_or(|only| only == index)
            && !self.failed.contains(&index)
            && rule.families.iter().all(|family| self.reading.has(*family))
            && (!self.reading.is_lane_in_focus() || suits_lanes())
    }
}

impl<'m> Code for Site<'m, '_> {
    type Value = Value<'m>;

    #[inline(always)]
    fn load_operands(&self, operation: Value<'m>, into: &mut [Seen<Value<'m>>; 3]) {
        self.reading.load_operands(operation, into);
        if self.reading.is_lane_in_focus() {
            self.met
                .set(into.iter().map(|operand| operand.source).fold(self.met.get(), Source::max));
        }
    }

    fn integer(&self, constant: Value<'m>) -> Bits {
        self.ir.integer(constant)
    }
}

impl<'m> Subject for Site<'m, '_> {
    #[inline]
    fn is_known(
        &self,
        fact: Fact,
        is_there: bool,
        arguments: [&Asked<Seen<Value<'m>>, Bits>; 2],
    ) -> bool {
        self.facts.borrow_mut().is_known(&self.ir, self.at, is_there, fact, arguments)
    }

    #[inline]
    fn may_be_shared(&self, value: Value<'m>) -> bool {
        !value.has_one_use()
    }

    #[inline]
    fn considers(&self, rule: usize) -> bool {
        (!self.is_choosy || self.is_chosen(rule))
            && (!self.compile.has_turned_off_any()
                || !self.compile.is_turned_off(&self.rules.permits.table.rule(rule).origin))
    }

    #[inline]
    fn admits(&self, rule: usize, widths: &[Sort]) -> bool {
        self.rules.permits.allow(rule, widths, |complaint| match complaint {
            Complaint::Undecided(message) => {
                Reporter::of(self.function).warning(&message.to_string())
            }
            Complaint::Refuted(message) => Reporter::of(self.function).error(&message.to_string()),
        })
    }
}

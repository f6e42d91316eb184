//! Makes facts known to an analysis, as a test would: by an attribute, by how a value is made, or by an assumption.

use pebble_analysis::{Fact, FloatFact};
use pebble_bits::{Binary, Bits};
use pebble_ir::{Flag, Flags, Op, Sort};
use pebble_rules::evaluate::{Bindings, Evaluation};
use pebble_rules::rule::{Argument, Condition, Kind, NodeId};

use super::Writer;
use crate::Refusal;

impl Writer<'_> {
    pub(super) fn show_facts(&mut self) -> Result<(), Refusal> {
        let mut others = self.case.facts.clone();
        others.retain(|atom| match atom {
            Condition::Fact(fact, arguments) => self.show(*fact, arguments).is_none(),
            _ => true,
        });
        if self.case.is_vector && !others.is_empty() {
            return Err(Refusal("an assumption cannot be about a vector".to_owned()));
        }
        others.into_iter().try_for_each(|atom| self.require(atom).map(drop))
    }

    /// False unless it is a variable.
    pub(super) fn make_defined(&mut self, argument: &Argument) -> bool {
        argument.node().and_then(|id| self.add_attribute(id, "noundef", "")).is_some()
    }

    /// `None` unless it is a parameter that can take it.
    fn add_attribute(&mut self, id: NodeId, name: &str, arguments: &str) -> Option<()> {
        let (_, _, attributes) = self.parameters.iter_mut().find(|(own, ..)| *own == id)?;
        match attributes.iter().find(|own| own.starts_with(name)) {
            Some(_) => arguments.is_empty().then_some(()),
            None => {
                attributes.push(format!("{name}{arguments}"));
                Some(())
            }
        }
    }

    /// Has the pattern see `op` of the variable, and not the variable itself.
    fn derive(&mut self, id: NodeId, op: Op, flags: Flags, other: Option<Bits>) -> Option<()> {
        let sort = self.case.sort(self.case.rule.node(id).width);
        let mut operands = vec![self.values[id.index()].clone()?];
        operands.extend(other.map(|bits| self.constant(sort, bits)));
        if op == Op::Shl {
            operands.reverse();
        }
        let name = format!("{}_{op}", self.case.rule.text_of(id));
        self.values[id.index()] = Some(self.operation(&name, op, flags, sort, &operands));
        Some(())
    }

    /// `None` if it takes an assumption.
    fn show(&mut self, fact: Fact, arguments: &[Argument]) -> Option<()> {
        let (case, rule) = (self.case, self.case.rule);
        let variable =
            |own: &Argument| own.node().filter(|id| matches!(rule.node(*id).kind, Kind::Variable));
        if let (Fact::NoUndef | Fact::NotUndef, Some(subject)) = (fact, arguments[0].node()) {
            let mut inputs = rule.variables().filter(|id| rule.depends_on(subject, *id));
            return inputs.try_for_each(|id| self.add_attribute(id, "noundef", ""));
        }
        let id = variable(&arguments[0])?;
        let sort = case.sort(rule.node(id).width);
        let (width, none) = (sort.width(), Flags::new());
        let constant = match arguments.get(1) {
            Some(Argument::Constant(expr)) => Some(Evaluation::new(case).value(expr)),
            _ => None,
        };
        match (fact, constant) {
            (Fact::NonNull, _) => self.add_attribute(id, "nonnull", ""),
            (Fact::Float(FloatFact::SignClear), _) => self.derive(id, Op::FAbs, none, None),
            (Fact::Float(FloatFact::SignSet), _) => self
                .derive(id, Op::FAbs, none, None)
                .and_then(|()| self.derive(id, Op::FNeg, none, None)),
            (Fact::Float(fact), _) => self
                .exclude_classes(id, pebble_analysis::Classes::ALL.mask() ^ fact.classes().mask()),
            (Fact::PowerOfTwo, _) => {
                self.derive(id, Op::Shl, Flag::Nuw.into(), Some(Bits::new(width, 1)))
            }
            (Fact::NoCommonBits, Some(mask)) => self.derive(id, Op::And, none, Some(mask.not())),
            (Fact::NoCommonBits, None) => {
                let (other, low) = (
                    variable(&arguments[1])?,
                    Bits::all_ones(width.div_ceil(2)).extend(width, false),
                );
                self.derive(other, Op::And, none, Some(low.not()));
                self.derive(id, Op::And, none, Some(low))
            }
            (Fact::Ones, Some(mask)) => self.derive(id, Op::Or, none, Some(mask)),
            (Fact::SignBits, Some(count)) => self.derive(
                id,
                Op::AShr,
                none,
                Some(Bits::new(width, count.to_u64()?.checked_sub(1)?)),
            ),
            (Fact::NonZero, _) => self.bound(id, sort, Op::Ne, Bits::zero(width)),
            (Fact::NonNegative, _) => self.bound(id, sort, Op::Sge, Bits::zero(width)),
            (Fact::Negative, _) => self.bound(id, sort, Op::Slt, Bits::zero(width)),
            (Fact::Holds(op), Some(limit)) => self.bound(id, sort, op, limit),
            _ => None,
        }
    }

    fn exclude_classes(&mut self, id: NodeId, mut mask: u16) -> Option<()> {
        let (_, _, attributes) = self.parameters.iter_mut().find(|(own, ..)| *own == id)?;
        let earlier =
            |own: &str| own.strip_prefix("nofpclass(")?.strip_suffix(')')?.parse::<u16>().ok();
        attributes.retain(|own| earlier(own).map(|more| mask |= more).is_none());
        self.add_attribute(id, "nofpclass", &format!("({mask})"))
    }

    fn bound(&mut self, id: NodeId, sort: Sort, op: Op, limit: Bits) -> Option<()> {
        let is_itself = |(own, value, _): &(NodeId, _, _)| {
            *own == id && self.values[id.index()].as_ref() == Some(value)
        };
        self.parameters.iter().any(is_itself).then_some(())?;
        let next = limit.binary(Binary::Add, &Bits::new(sort.width(), 1));
        let is_signed = op.with_signedness(false) != Some(op);
        let least =
            if is_signed { Bits::signed_min(sort.width()) } else { Bits::zero(sort.width()) };
        let [low, high] = match op.with_signedness(false)? {
            Op::Eq => [limit, next],
            Op::Ne => [next, limit],
            Op::Ult => [least, limit],
            Op::Ule => [least, next],
            Op::Ugt => [next, least],
            _ => [limit, least],
        };
        (low != high).then_some(())?;
        self.add_attribute(
            id,
            "range",
            &format!("(i{sort} {}, {})", low.to_signed(), high.to_signed()),
        )
    }
}

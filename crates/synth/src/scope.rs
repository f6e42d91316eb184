//! What a formula may speak of in one rule, and samples that give all that a value.

use std::rc::Rc;

use itertools::Itertools;
use pebble_bits::{Assignment, Bits};
use pebble_interp::Scalar;
use pebble_ir::{Family, Flag, Flags, Sort};
use pebble_prove::proof::encoding::Encoding;
use pebble_rules::evaluate::Bindings;
use pebble_rules::rule::{NodeId, Rule, Width, WidthId};

use crate::formula::Formula;

pub type Name = Rc<str>;

/// A type in a [`Scope`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class(usize);

impl Class {
    pub const BIT: Self = Self(0);
    /// Of arithmetic on widths and numbers alone.
    pub const OF_WIDTHS: Self = Self(1);
}

/// It serves all rules with one pattern.
pub struct Scope {
    classes: Vec<(Width, Family)>,
    pub constants: Vec<(Name, Class)>,
    pub values: Vec<(Name, Class)>,
    pub widths: Vec<(Name, Class)>,
    /// Those that the pattern may or may not have.
    pub flags: Vec<Formula>,
}

/// What a pattern has matched.
#[derive(Clone)]
pub struct Sample {
    sorts: Vec<Sort>,
    named: Vec<(Name, Sort, Scalar<Bits>)>,
    flags: Vec<Flags>,
}

impl Scope {
    /// Names and types are those of the first instance.
    pub fn of(instances: &[Rule]) -> Self {
        let rule = &instances[0];
        let own = rule
            .nodes
            .iter()
            .map(|node| (rule.widths[node.width.index()], rule.families[node.width.index()]));
        let fixed = [1u16, 64].map(|bits| (Width::Fixed(bits.into()), Family::Integer));
        let classes = fixed.into_iter().chain(own).unique_by(|(width, _)| *width).collect();
        let flags = instances
            .iter()
            .flat_map(Rule::optional_flags)
            .unique()
            .map(|(flag, number)| Formula::Flag(flag, number));
        let mut scope = Self {
            classes,
            constants: Vec::new(),
            values: Vec::new(),
            widths: Vec::new(),
            flags: flags.collect(),
        };
        let named = |id: NodeId| (rule.text_of(id).into(), scope.class(rule, rule.node(id).width));
        let widths = rule
            .width_names
            .iter()
            .map(|own| (own.name.as_str().into(), scope.class(rule, own.id)));
        let widths = widths.filter(|(_, class)| *class != Class::BIT).collect();
        (scope.constants, scope.values, scope.widths) =
            (rule.constants().map(named).collect(), rule.variables().map(named).collect(), widths);
        scope
    }

    pub fn class(&self, rule: &Rule, id: WidthId) -> Class {
        self.classes
            .iter()
            .position(|(width, _)| *width == rule.widths[id.index()])
            .map_or(Class::BIT, Class)
    }

    pub fn family(&self, class: Class) -> Family {
        self.classes[class.0].1
    }

    pub fn sample(&self, encoding: &Encoding<'_>, model: &Assignment) -> Sample {
        let (rule, values) = (encoding.rule, encoding.evaluate(model));
        let sort_of = |id: NodeId| {
            rule.nodes.get(id.index()).map_or(1.into(), |node| encoding.sort(node.width))
        };
        let named = |id: NodeId| {
            (
                rule.text_of(id).into(),
                sort_of(id),
                encoding.values[id.index()].map(|term| values[term].clone()),
            )
        };
        Sample {
            sorts: self.classes.iter().map(|(width, _)| width.sort(sort_of)).collect(),
            named: rule.constants().chain(rule.variables()).map(named).collect(),
            flags: rule
                .numbered
                .iter()
                .copied()
                .map(|id| encoding.flags_set(id, &values))
                .collect(),
        }
    }
}

impl Sample {
    #[inline]
    pub fn sort(&self, class: Class) -> Sort {
        self.sorts[class.0]
    }

    pub fn named(&self, name: &str) -> Option<(Sort, Scalar<Bits>)> {
        self.named
            .iter()
            .find(|(own, ..)| **own == *name)
            .map(|(_, sort, value)| (*sort, value.clone()))
    }

    pub fn has_flag(&self, instruction: usize, flag: Flag) -> bool {
        self.flags.get(instruction).is_some_and(|flags| flags.contains(flag))
    }
}

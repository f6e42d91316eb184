//! One cheap test that a rule implies. Most attempts fail it, and are spared the evaluator.

use pebble_analysis::{Fact, Seen};
use pebble_ir::Sort;
use rkyv::{Archive, Serialize};

use super::Subject;
use super::order::Register;
use crate::rule::{Argument, Condition, Rule, Width};

#[derive(Archive, Serialize)]
#[rkyv(archived = Guard)]
pub enum GrowingGuard {
    Open,
    Width(Register, u16),
    NotConstant(Register),
    /// What the pattern alone uses is the condition of no other branch.
    Shared(Register),
}

impl GrowingGuard {
    /// `registers` has the place of each node of the pattern.
    pub fn of(rule: &Rule, registers: &[Register]) -> Self {
        let sized = rule.sized.iter().find_map(|id| {
            let Width::Fixed(bits) = rule.widths[rule.node(*id).width.index()] else { return None };
            Some(Self::Width(registers[id.index()], bits.to_native()))
        });
        let implied = |demand: &Condition| match demand {
            Condition::IsConstant { node, expected: false } => {
                Some(Self::NotConstant(registers[node.index()]))
            }
            Condition::Fact(Fact::Tested(_), arguments) => match arguments[0] {
                Argument::Value(node) => Some(Self::Shared(registers[node.index()])),
                Argument::Constant(_) => None,
            },
            _ => None,
        };
        sized.or_else(|| rule.demands().iter().find_map(implied)).unwrap_or(Self::Open)
    }
}

impl Guard {
    #[inline(always)]
    pub fn passes<S: Subject>(&self, subject: &S, registers: &[Seen<S::Value>]) -> bool {
        let at = |register: &Register| &registers[usize::from(*register)];
        match self {
            Self::Open => true,
            Self::Width(register, bits) => {
                at(register).sort == Sort::from(u32::from(bits.to_native()))
            }
            Self::NotConstant(register) => !at(register).class.is_constant(),
            Self::Shared(register) => subject.may_be_shared(at(register).value),
        }
    }
}

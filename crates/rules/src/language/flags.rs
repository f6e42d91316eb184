//! Resolves the flags that a rule reads and sets.

use itertools::Itertools;
use pebble_ir::{Flag, Flags, Op};

use super::resolve::Resolver;
use super::syntax::{FlagClause, Syntax};
use crate::diagnostic::Fault;
use crate::draft::{ComputedFlag, Condition, Kind};
use crate::rule::NodeId;
use crate::source::Span;

impl<'r, 's> Resolver<'r, 's> {
    pub(super) fn flag_named(&self, syntax: &'r Syntax<'s>) -> Option<Flag> {
        Flag::from_name(self.substituted(syntax).name()?)
    }

    pub(super) fn can_carry(&mut self, op: Op, flag: Flag, span: Span) -> bool {
        if !op.flags().contains(flag) {
            self.foreign_flags
                .push(Fault { message: format!("`{op}` has no flag `{flag}`"), span });
        }
        op.flags().contains(flag)
    }

    pub(super) fn flag_clause(
        &mut self,
        clause: &'r FlagClause<'s>,
        result: NodeId,
    ) -> Result<(), Fault> {
        let (id, span) = match &clause.instruction {
            Some(name) => (name.name().and_then(|name| self.named(name)), name.span),
            None => (Some(result), clause.flag.span),
        };
        let made = id.filter(|id| id.index() >= self.pattern_size);
        let Some((id, op)) =
            made.and_then(|id| Some((id, self.nodes[id.index()].instruction()?.op)))
        else {
            return Fault::at(
                span,
                "flags can be set only on the result, or on a named instruction that it makes",
            );
        };
        let is_each = clause.flag.name() == Some("flags");
        let flags = match self.flag_named(&clause.flag) {
            Some(flag) if self.can_carry(op, flag, clause.flag.span) => flag.into(),
            Some(_) => Flags::new(),
            None if is_each => op.flags(),
            None => {
                return Fault::at(
                    clause.flag.span,
                    format!("expected a flag: {}, or `flags`", Flags::all().iter().join(", ")),
                );
            }
        };
        for flag in flags {
            self.each_flag = is_each.then_some(flag);
            let condition = self.condition(&clause.value, true)?;
            if let Kind::Instruction(instruction) = &mut self.nodes[id.index()].kind {
                if instruction.flags.get().contains(flag)
                    || instruction.computed_flags.iter().any(|set| set.flag == flag)
                {
                    return Fault::at(clause.flag.span, format!("`{flag}` is set twice"));
                }
                instruction.computed_flags.push(ComputedFlag { flag, when: condition });
            }
        }
        self.each_flag = None;
        Ok(())
    }

    pub(super) fn flag_condition(
        &mut self,
        [name, instruction]: &'r [Syntax<'s>; 2],
        expected: bool,
    ) -> Result<Condition, Fault> {
        let (node, op) = self.matched_instruction(instruction)?;
        let flag = match (self.flag_named(name), self.each_flag) {
            (Some(flag), _) => Some(flag).filter(|flag| self.can_carry(op, *flag, name.span)),
            (None, Some(each)) if name.name() == Some("flags") => {
                Some(each).filter(|flag| op.flags().contains(*flag))
            }
            _ => return Fault::at(name.span, "expected a flag such as `nsw`"),
        };
        Ok(flag.map_or(Condition::constant(!expected), |flag| Condition::Flag {
            node,
            flag,
            expected,
        }))
    }
}

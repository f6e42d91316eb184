//! The pattern, as matchers.

use itertools::Itertools;
use pebble_analysis::Fact;
use pebble_ir::{Family, Flag, Flags, Form, Format, Op, Shape};
use pebble_rules::matching::is_swapped;
use pebble_rules::rule::{Condition, Expr, Formula, Instruction, Kind, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::commuting::Order;
use super::{Fold, spelling};
use crate::Refusal;

/// What the matchers test beyond opcodes.
#[derive(Default)]
pub struct Matchers {
    used_once: FxHashSet<NodeId>,
    /// For the constants that have one of their own.
    literals: FxHashMap<NodeId, String>,
    /// A number that recurs is bound again, under each of these names.
    repeats: FxHashMap<NodeId, Vec<String>>,
    /// The nodes of which more is asked once all have matched.
    pub tested_later: FxHashSet<NodeId>,
}

fn demanded_one_use(demand: &Condition) -> Option<NodeId> {
    if let Condition::Fact(Fact::OneUse, arguments) = demand { arguments[0].node() } else { None }
}

impl Matchers {
    pub fn has_taken(&self, demand: &Condition) -> bool {
        demanded_one_use(demand).is_some_and(|id| self.used_once.contains(&id))
    }

    pub fn is_used_once(&self, id: NodeId) -> bool {
        self.used_once.contains(&id)
    }
}

/// What stands for the flags in the name of a matcher, if there is one for them.
fn flag_prefix(op: Op, flags: Flags) -> Option<&'static str> {
    let wraps = matches!(op, Op::Sub | Op::Shl | Op::Trunc | Op::Add | Op::Mul);
    match flags.iter().at_most_one().ok()? {
        None => Some(""),
        Some(Flag::Nuw) if wraps => Some("NUW"),
        Some(Flag::Nsw) if wraps => Some("NSW"),
        Some(Flag::Disjoint) => Some("Disjoint"),
        Some(Flag::NNeg) if op == Op::ZExt => Some("NNeg"),
        _ => None,
    }
}

impl Fold<'_> {
    /// The matchers, and the tests that are left of the pattern.
    pub(super) fn shape(&mut self) -> Result<(Matchers, Vec<String>), Refusal> {
        let (rule, mut matchers, mut tests) = (self.rule, Matchers::default(), Vec::new());
        let is_inner = |id: &NodeId| *id != rule.root && !rule.node(*id).is_constant();
        matchers.used_once =
            rule.demands().iter().filter_map(demanded_one_use).filter(is_inner).collect();
        let uses = rule.pattern().flat_map(|(_, node)| node.operands()).copied().counts();
        for (id, node) in rule.pattern() {
            let (repeats, before) = (uses.get(&id).map_or(0, |count| count - 1), tests.len());
            match &node.kind {
                Kind::Instruction(own) => {
                    if repeats > 0 {
                        self.value(id);
                    }
                    if self.prefix(id, own).is_none() {
                        tests.extend(own.flags.get().iter().map(|flag| self.flag(id, flag)));
                    }
                }
                Kind::Computed(expr) => match self.literal_matcher(id, expr) {
                    Some(matcher) => _ = matchers.literals.insert(id, matcher),
                    None => tests.extend(self.is_equal(id, expr)?),
                },
                Kind::Constant if rule.family(id) == Family::Pointer => {
                    matchers.literals.insert(id, "m_Zero()".to_owned());
                }
                Kind::Constant => _ = self.number(id),
                Kind::Poison => _ = matchers.literals.insert(id, "m_Poison()".to_owned()),
                Kind::Variable => {}
            }
            for _ in 0..if self.numbers.contains_key(&id) { repeats } else { 0 } {
                let (first, again) =
                    (self.number(id), self.fresh(&format!("{}_again", rule.text_of(id))));
                tests.push(match rule.family(id) {
                    Family::Float => format!("{first}->bitwiseIsEqual(*{again})"),
                    _ => format!("*{first} == *{again}"),
                });
                matchers.repeats.entry(id).or_default().push(again);
            }
            if tests.len() > before {
                matchers.tested_later.insert(id);
            }
        }
        Ok((matchers, tests))
    }

    fn prefix(&self, id: NodeId, instruction: &Instruction) -> Option<&'static str> {
        // Of those with flags, few have a commuting matcher.
        let commutes = super::commuting::commutes(self.rule, id);
        flag_prefix(instruction.op, instruction.flags.get())
            .filter(|own| !commutes || ["", "Disjoint"].contains(own))
    }

    fn literal_matcher(&self, id: NodeId, expr: &Expr) -> Option<String> {
        // The short ones let lanes be poison, which the result must not get to see.
        let is_lenient = !self.rule.exposes_instructions;
        let zero = expr.formula.real(Format::Half).filter(|_| {
            expr.formula.real(Format::Quad).is_some_and(|own| own.is_zero() || own.is_signed_min())
        });
        Some(match &expr.formula {
            _ if self.rule.family(id) == Family::Pointer => "m_Zero()".to_owned(),
            Formula::Real(_) if is_lenient => {
                if zero?.is_zero() { "m_PosZeroFP()" } else { "m_NegZeroFP()" }.to_owned()
            }
            Formula::Literal(value) => match (value.to_native(), is_lenient) {
                (0, true) => "m_ZeroInt()".to_owned(),
                (1, true) => "m_One()".to_owned(),
                (-1, true) => "m_AllOnes()".to_owned(),
                (-1, false) => "m_AllOnesForbidPoison()".to_owned(),
                (value @ 0.., _) => format!("m_SpecificInt({value})"),
                _ => return None,
            },
            _ => return None,
        })
    }

    pub(super) fn declarations(&self, matchers: &Matchers) -> String {
        let rule = self.rule;
        let values = self.values.iter().map(|(id, name)| {
            (if self.instructions.contains(id) { "Instruction" } else { "Value" }, *id, name)
        });
        let repeats = matchers
            .repeats
            .iter()
            .flat_map(|(id, names)| names.iter().map(move |name| (id, name)));
        let numbers = self.numbers.iter().chain(repeats).map(|(id, name)| {
            (
                if rule.family(*id) == Family::Float { "const APFloat" } else { "const APInt" },
                *id,
                name,
            )
        });
        let by_type = values.chain(numbers).sorted().chunk_by(|(ty, ..)| *ty);
        let groups =
            by_type.into_iter().map(|(ty, all)| (ty, all.map(|(.., name)| name).join(", *")));
        groups.map(|(ty, names)| format!("{ty} *{names};\n")).collect()
    }

    pub(super) fn pattern(&self, matchers: &Matchers, order: &Order) -> String {
        Walk { fold: self, matchers, order, visits: FxHashMap::default() }.node(self.rule.root)
    }
}

/// In the order in which PatternMatch binds.
struct Walk<'a> {
    fold: &'a Fold<'a>,
    matchers: &'a Matchers,
    order: &'a Order,
    visits: FxHashMap<NodeId, usize>,
}

impl Walk<'_> {
    fn node(&mut self, id: NodeId) -> String {
        let (fold, node) = (self.fold, self.fold.rule.node(id));
        let earlier = *self.visits.entry(id).and_modify(|count| *count += 1).or_default();
        let (bound, number) = (fold.values.get(&id), fold.numbers.get(&id));
        let inner = match (&node.kind, bound) {
            // `m_Deferred` would refer to a converted copy of the pointer.
            (_, Some(name)) if earlier > 0 && fold.instructions.contains(&id) => {
                return format!("deferredval_ty<Instruction>({name})");
            }
            (Kind::Variable | Kind::Instruction(_), Some(name)) if earlier > 0 => {
                return format!("m_Deferred({name})");
            }
            (Kind::Variable, _) => format!("m_Value({})", fold.values[&id]),
            (Kind::Instruction(instruction), _) => self.instruction(id, instruction),
            _ => match number.map(|first| {
                earlier.checked_sub(1).map_or(first, |index| &self.matchers.repeats[&id][index])
            }) {
                Some(name) if fold.rule.family(id) == Family::Float => format!("m_APFloat({name})"),
                Some(name) => format!("m_APInt({name})"),
                None => self.matchers.literals[&id].clone(),
            },
        };
        let inner =
            if self.matchers.is_used_once(id) { format!("m_OneUse({inner})") } else { inner };
        match (&node.kind, bound) {
            (Kind::Variable, _) | (_, None) => inner,
            (_, Some(name)) if fold.instructions.contains(&id) => {
                format!("m_Instruction({name}, {inner})")
            }
            (_, Some(name)) => format!("m_Value({name}, {inner})"),
        }
    }

    fn instruction(&mut self, id: NodeId, instruction: &Instruction) -> String {
        let (op, operands) = instruction.in_order(is_swapped(self.order.swapped, id));
        let operands = operands.iter().map(|own| self.node(*own)).join(", ");
        let m = if is_swapped(self.order.either_way, id) { "m_c_" } else { "m_" };
        match op.form() {
            Form::Comparison => {
                let (class, predicate) = spelling::comparison(op);
                format!("{m}Specific{class}({predicate}, {operands})")
            }
            Form::Intrinsic => format!("{m}Intrinsic<{}>({operands})", spelling::intrinsic(op)),
            Form::OverflowField(field) => {
                format!(
                    "m_ExtractValue<{field}>({m}Intrinsic<{}>({operands}))",
                    spelling::intrinsic(op)
                )
            }
            Form::Instruction if op.shape() == Shape::Reinterpret => {
                format!("m_ElementWiseBitCast({operands})")
            }
            // `m_FNeg` takes an `fsub` too, which may change a NaN.
            Form::Instruction if op == Op::FNeg => {
                format!("m_CombineAnd(m_UnOp(), m_FNeg({operands}))")
            }
            Form::Instruction => {
                let flags = self.fold.prefix(id, instruction).unwrap_or_default();
                format!("{m}{flags}{}({operands})", spelling::opcode(op))
            }
        }
    }
}

//! Conditions, with LLVM's own analyses for the facts.

use itertools::Itertools;
use pebble_analysis::{Fact, FloatFact};
use pebble_ir::{Flag, Op};
use pebble_rules::rule::{Argument, Condition, NodeId};

use super::constants::{Translation, class_test, method};
use super::{Fold, Helper, negated, spelling, tight};
use crate::Refusal;

const CONTEXT: &str = "Q.AC, Q.CxtI, Q.DT";

fn joined(parts: &[String], sign: &str, if_none: bool) -> String {
    let is_loose = |part: &String| [" || ", " && ", " ? "].iter().any(|own| part.contains(own));
    match &parts.iter().unique().collect_vec()[..] {
        [] => if_none.to_string(),
        [only] => (*only).clone(),
        all => all
            .iter()
            .map(|part| if is_loose(part) { tight(part) } else { (*part).clone() })
            .join(sign),
    }
}

impl Fold<'_> {
    pub(super) fn condition(&mut self, condition: &Condition) -> Result<String, Refusal> {
        Ok(joined(&self.conjuncts(condition)?, " && ", true))
    }

    /// Each may be evaluated only if those before it hold.
    pub(super) fn conjuncts(&mut self, condition: &Condition) -> Result<Vec<String>, Refusal> {
        let as_expected =
            |test: String, expected: bool| if expected { test } else { negated(&test) };
        let mut translation = self.translation();
        let test = match condition {
            Condition::All(parts) => {
                return parts.iter().map(|own| self.conjuncts(own)).flatten_ok().collect();
            }
            Condition::Any(parts) => {
                let parts: Vec<_> =
                    parts.iter().map(|own| translation.fold.condition(own)).try_collect()?;
                joined(&parts, " || ", false)
            }
            Condition::Test { expr, expected } => {
                as_expected(Translation::truth(&translation.term(expr)?), *expected)
            }
            Condition::Defined { expr, expected } => {
                translation.term(expr)?;
                let guards = translation.guards;
                return Ok(if *expected {
                    guards
                } else {
                    vec![negated(&joined(&guards, " && ", true))]
                });
            }
            Condition::Flag { node, flag, expected } => {
                as_expected(translation.fold.flag(*node, *flag), *expected)
            }
            Condition::IsConstant { node, expected } => {
                as_expected(format!("isa<Constant>({})", translation.fold.value(*node)), *expected)
            }
            Condition::Fact(fact, arguments) => translation.fact(*fact, arguments)?,
        };
        Ok(translation.guards.into_iter().chain([test]).collect())
    }

    /// Whether a matched instruction has it.
    pub(super) fn flag(&mut self, id: NodeId, flag: Flag) -> String {
        self.instructions.insert(id);
        let is_address = self.rule.node(id).instruction().is_some_and(|own| own.op == Op::PtrAdd);
        let (class, call) = match flag {
            Flag::Nuw if is_address => ("GEPOperator", "hasNoUnsignedWrap"),
            Flag::InBounds => ("GEPOperator", "isInBounds"),
            Flag::Nusw => ("GEPOperator", "hasNoUnsignedSignedWrap"),
            Flag::Disjoint => ("PossiblyDisjointInst", "isDisjoint"),
            Flag::SameSign => ("ICmpInst", "hasSameSign"),
            Flag::Nuw => return self.member(id, "hasNoUnsignedWrap()"),
            Flag::Nsw => return self.member(id, "hasNoSignedWrap()"),
            Flag::Exact => return self.member(id, "isExact()"),
            Flag::NNeg => return self.member(id, "hasNonNeg()"),
            Flag::ZeroPoison | Flag::MinPoison => {
                return format!("match({}, m_One())", self.member(id, "getOperand(1)"));
            }
            _ => return self.member(id, &format!("has{}()", spelling::fast_math(flag))),
        };
        format!("cast<{class}>({})->{call}()", self.value(id))
    }
}

impl Translation<'_, '_> {
    fn fact(&mut self, fact: Fact, arguments: &[Argument]) -> Result<String, Refusal> {
        let subject =
            arguments.iter().find_map(Argument::node).expect("on constants alone it is a test");
        let (mut values, mut constant) = (Vec::new(), None);
        for argument in arguments {
            values.push(match argument {
                Argument::Value(id) => self.fold.value(*id),
                Argument::Constant(expr) => {
                    let term = self.term(expr)?;
                    let number = constant.insert(self.object(&term));
                    format!(
                        "ConstantInt::get({}, {number})",
                        self.fold.member(subject, "getType()")
                    )
                }
            });
        }
        let (x, y, known) = (&values[0], &values[values.len() - 1], |value: &str| {
            format!("computeKnownBits({value}, Q)")
        });
        let mask = constant.as_ref().filter(|_| arguments[0].node().is_some());
        Ok(match (fact, mask) {
            (Fact::NonZero | Fact::NonNull, _) => format!("isKnownNonZero({x}, Q)"),
            (Fact::PowerOfTwo, _) => format!("isKnownToBeAPowerOfTwo({x}, /*OrZero=*/false, Q)"),
            (Fact::NonNegative, _) => format!("isKnownNonNegative({x}, Q)"),
            (Fact::Negative, _) => format!("isKnownNegative({x}, Q)"),
            (Fact::NoCommonBits, Some(mask)) => format!("MaskedValueIsZero({x}, {mask}, Q)"),
            (Fact::NoCommonBits, _) => format!("haveNoCommonBitsSet({x}, {y}, Q)"),
            (Fact::Ones, Some(mask)) => method(mask, &format!("isSubsetOf({}.One)", known(x))),
            (Fact::Ones, _) => format!("{}.getMaxValue().isSubsetOf({}.One)", known(y), known(x)),
            (Fact::SignBits, _) => {
                let most = mask.cloned().unwrap_or_else(|| format!("{}.getMaxValue()", known(y)));
                method(&most, &format!("ule(ComputeNumSignBits({x}, Q.DL, {CONTEXT}))"))
            }
            (Fact::Holds(op), _) => {
                self.fold.helpers.insert(Helper::IsKnown);
                format!("isKnown({}, {x}, {y}, Q)", spelling::comparison(op).1)
            }
            (Fact::Tested(truth), _) => {
                let (is, all) = if truth { ("true", "isAllOnes") } else { ("false", "isZero") };
                let is_bit = format!("{}->isIntegerTy(1)", self.fold.member(subject, "getType()"));
                format!(
                    "{is_bit} && (isImpliedByDomCondition({x}, &I, Q.DL) == {is} || {}.{all}())",
                    known(x)
                )
            }
            (Fact::NoUndef, _) => format!("isGuaranteedNotToBeUndefOrPoison({x}, {CONTEXT})"),
            (Fact::NotUndef, _) => format!("isGuaranteedNotToBeUndef({x}, {CONTEXT})"),
            (Fact::OneUse, _) => self.fold.member(subject, "hasOneUse()"),
            (Fact::OneUser, _) => self.fold.member(subject, "hasOneUser()"),
            (Fact::Private, _) if self.fold.rule.node(subject).instruction().is_none() => {
                "false".to_owned()
            }
            (Fact::Private, _) => {
                self.fold.instructions.insert(subject);
                let [uses, block, ty] = ["hasOneUse()", "getParent()", "getType()"]
                    .map(|call| self.fold.member(subject, call));
                format!(
                    "{uses} && {block} == I.getParent() && {ty}->isVectorTy() == I.getType()->isVectorTy()"
                )
            }
            (Fact::Float(fact @ (FloatFact::SignClear | FloatFact::SignSet)), _) => {
                format!("computeKnownFPSignBit({x}, Q) == {}", fact == FloatFact::SignSet)
            }
            (Fact::Float(fact), _) => {
                let excluded =
                    class_test(pebble_analysis::Classes::ALL.mask() ^ fact.classes().mask());
                format!("computeKnownFPClass({x}, fcAllFlags, Q).isKnownNever({excluded})")
            }
        })
    }
}

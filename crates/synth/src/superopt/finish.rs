//! Finds a last instruction that takes a new value to the goal, solving for its constant.

use itertools::{Itertools, iproduct};
use pebble_bits::{low_mask, sign_extend};
use pebble_ir::{Function, Op};
use smallvec::SmallVec;

use super::last_constant::{may_finish_alone, solve};
use super::problem::Problem;
use super::program::{Input, Step, Steps, quick_value};
use super::walk::{PROBES, Probed};

/// An operation whose other operand is an earlier value.
#[derive(Clone, Copy)]
struct Pairing {
    op: Op,
    partner: usize,
    is_new_first: bool,
}

/// What does not depend on the new value, worked out once for many of them.
pub struct Finisher<'a> {
    problem: &'a Problem<'a>,
    goal: &'a Probed,
    earlier: &'a [Probed],
    /// An earlier value that the last instruction has to take.
    bound: Option<usize>,
    /// Only those that some new value could complete.
    pairings: SmallVec<[Pairing; 32]>,
    /// The operations that could reach the goal from the new value and a constant, or from it alone.
    alone: SmallVec<[Op; 27]>,
    has_condition: bool,
}

/// Whether `op` on `partner` and some other operand can give `goal`. It may err towards yes.
fn is_reachable(op: Op, partner: u64, is_partner_second: bool, goal: u64, width: u32) -> bool {
    match op {
        Op::And => goal & !partner == 0,
        Op::Or => partner & !goal == 0,
        Op::UMin => goal <= partner,
        Op::UMax => goal >= partner,
        Op::SMin => sign_extend(goal, width) <= sign_extend(partner, width),
        Op::SMax => sign_extend(goal, width) >= sign_extend(partner, width),
        Op::Mul => goal.trailing_zeros() >= partner.trailing_zeros(),
        Op::Shl | Op::LShr | Op::AShr if is_partner_second => partner < width.into(),
        Op::Shl | Op::LShr | Op::AShr => (0..width.into())
            .any(|amount| quick_value(op, [partner, amount, 0], width, width) == Some(goal)),
        _ => true,
    }
}

impl<'a> Finisher<'a> {
    pub fn new(
        problem: &'a Problem<'a>,
        goal: &'a Probed,
        earlier: &'a [Probed],
        bound: Option<usize>,
    ) -> Self {
        let width = goal.width;
        let partners =
            (0..earlier.len()).filter(|partner| bound.is_none_or(|bound| bound == *partner));
        let binary = problem
            .operations
            .iter()
            .copied()
            .filter(|op| op.arity() == 2 && (width == 1 || !op.is_comparison()));
        let pairings = iproduct!(partners, binary, [true, false])
            .map(|(partner, op, is_new_first)| Pairing { op, partner, is_new_first });
        let is_possible = |&Pairing { op, partner, is_new_first }: &Pairing| {
            let reaches = |probe: usize| {
                is_reachable(
                    op,
                    earlier[partner].words[probe],
                    is_new_first,
                    goal.words[probe],
                    width,
                )
            };
            (is_new_first || op.swapped() != Some(op))
                && (op.is_comparison()
                    || (earlier[partner].width == width && (0..PROBES).all(reaches)))
        };
        let fits_goal = |op: &Op| match op {
            Op::Ctpop | Op::Ctlz | Op::Cttz => goal.words.iter().all(|word| *word <= width.into()),
            Op::Ule | Op::Sle | Op::Select => false,
            _ => width == 1 || !op.is_comparison(),
        };
        Self {
            pairings: pairings.filter(is_possible).collect(),
            alone: problem
                .operations
                .iter()
                .copied()
                .filter(|op| bound.is_none() && fits_goal(op))
                .collect(),
            has_condition: problem.operations.contains(&Op::Select)
                && earlier.iter().any(|value| value.width == 1),
            problem,
            goal,
            earlier,
            bound,
        }
    }

    /// A quick test on two probes, which is false only if [`Self::finish`] would find nothing.
    #[inline]
    pub fn may_finish(&self, [a, b]: [u64; 2], width: u32) -> bool {
        let [g, h, ..] = self.goal.words;
        if width == 1 || self.goal.width == 1 || (self.has_condition && width == self.goal.width) {
            return true;
        }
        if width != self.goal.width {
            return self.bound.is_none() && (a ^ g) & low_mask(width.min(self.goal.width)) == 0;
        }
        let completes = |pairing: &Pairing| {
            let partner = self.earlier[pairing.partner].words[0];
            quick_value(
                pairing.op,
                if pairing.is_new_first { [a, partner, 0] } else { [partner, a, 0] },
                width,
                width,
            ) == Some(g)
        };
        self.pairings.iter().any(completes)
            || (self.bound.is_none() && may_finish_alone([a, b], [g, h], width))
    }

    /// `newest` is the last of `steps`, or if there are none the argument after the earlier ones.
    pub fn finish(&self, steps: &[Step], newest: &Probed) -> Option<Function> {
        let (index, width) = (self.earlier.len(), self.goal.width);
        let (own, value) =
            (Input::Value(index), |value: usize| self.earlier.get(value).unwrap_or(newest));
        let fits = |last: &Step| {
            (0..PROBES).all(|probe| {
                last.value(|index| value(index).words[probe]) == Some(self.goal.words[probe])
            })
        };
        let confirm = |last: Step| {
            self.problem.confirm(&steps.iter().copied().chain([last]).collect::<Steps>())
        };

        let paired = self
            .pairings
            .iter()
            .filter(|pairing| self.earlier[pairing.partner].width == newest.width)
            .map(|pairing| {
                let partner = Input::Value(pairing.partner);
                Step::new(
                    pairing.op,
                    &if pairing.is_new_first { [own, partner] } else { [partner, own] },
                    newest.width,
                    width,
                )
            });
        let typed = || self.alone.iter().copied().filter(|op| op.accepts(newest.width, width));
        let unary = typed()
            .filter(|op| op.arity() == 1 || matches!(op, Op::Mul | Op::Shl | Op::LShr | Op::AShr))
            .map(|op| Step::new(op, &[own], newest.width, width));
        if let Some(found) = paired.chain(unary).filter(fits).find_map(confirm) {
            return Some(found);
        }
        // A constant that the probes allow is solved for again on all examples, which narrow it down.
        let probes: [_; PROBES] =
            std::array::from_fn(|probe| (newest.words[probe], self.goal.words[probe]));
        let with_constant = iproduct!(typed().filter(|op| op.arity() == 2), [true, false])
            .filter(|(op, is_new_first)| *is_new_first || op.swapped() != Some(*op));
        for (op, is_new_first) in with_constant {
            let step = |observed: &[(u64, u64)]| {
                let constant = Input::Constant(solve(op, is_new_first, observed, newest.width)?);
                Some(Step::new(
                    op,
                    &if is_new_first { [own, constant] } else { [constant, own] },
                    newest.width,
                    width,
                ))
            };
            if step(&probes).is_some_and(|last| fits(&last))
                && let Some(found) = self
                    .problem
                    .observations(steps, index)
                    .and_then(|all| step(&all))
                    .and_then(confirm)
            {
                return Some(found);
            }
        }
        let selects = self.problem.operations.contains(&Op::Select)
            && (newest.width == 1 || self.has_condition);
        (0..=index).filter(|condition| selects && value(*condition).width == 1).find_map(
            |condition| {
                let arms = |taken: u64| {
                    let probes =
                        || (0..PROBES).filter(move |probe| value(condition).words[*probe] == taken);
                    let values = (0..=index).filter(|arm| {
                        value(*arm).width == width
                            && probes()
                                .all(|probe| value(*arm).words[probe] == self.goal.words[probe])
                    });
                    let on_other_examples = || {
                        let mut all =
                            self.problem.observations(steps, condition).into_iter().flatten();
                        all.find(|(truth, _)| *truth == taken).map_or(0, |(_, result)| result)
                    };
                    let constant = probes()
                        .map(|probe| self.goal.words[probe])
                        .all_equal_value()
                        .map_or_else(|differing| differing.is_none().then(on_other_examples), Some);
                    values
                        .map(Input::Value)
                        .chain(constant.map(Input::Constant))
                        .collect::<SmallVec<[Input; 8]>>()
                };
                // An arm that no probe takes is costly to fill, so the other must be possible first.
                let probed = value(condition).words[0];
                let mut both =
                    [Some(arms(probed)).filter(|arms| !arms.is_empty())?, arms(1 - probed)];
                if probed == 0 {
                    both.reverse();
                }
                let [then, other] = both;
                let candidates = iproduct!(then, other).map(|(then, other)| {
                    Step::new(Op::Select, &[Input::Value(condition), then, other], width, width)
                });
                candidates
                    .filter(|last| {
                        last.uses(index) && self.bound.is_none_or(|bound| last.uses(bound))
                    })
                    .find_map(confirm)
            },
        )
    }
}

//! Hands a goal's circuit to CaDiCaL.

use std::time::Instant;

use pebble_bits::{Assignment, Bits, Graph, Term};
use pebble_meter::phases::Phase;
use rustsat::solvers::{ControlSignal, GetInternalStats, Solve, SolverResult, Terminate};
use rustsat::types::{Cl, Lit, TernaryVal};
use rustsat_cadical::{CaDiCaL, Limit};

use super::blast::Blaster;
use super::circuit::{Gate, Wire};
use crate::{Budget, Exhausted};

const CONFLICTS_BEFORE_PREPROCESSING: u64 = 400;
const SETUP_WORK: u64 = 100;
const PROPAGATIONS_PER_WORK: u64 = 12;
const WORK_PER_CONFLICT: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Exact,
    /// Products and quotients may take any value, so a model may be spurious.
    Abstract,
}

pub struct Sat {
    /// `None` if the circuit folds to false.
    solver: Option<CaDiCaL<'static, 'static>>,
    variables: Vec<(Term, Vec<Wire>)>,
    /// The solver's variable for each gate that the goal depends on.
    numbers: Vec<Option<u32>>,
}

impl Sat {
    pub fn new(
        graph: &Graph,
        goal: Term,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        Phase::Solving.measure(|| {
            let mut blaster = Blaster::new(budget);
            let output = blaster.blast(graph, goal, precision)?;
            let gates = &blaster.circuit.gates;
            let mut sat = Self {
                solver: None,
                variables: blaster.variables,
                numbers: numbered(gates, output, &blaster.conditions),
            };
            if output != Wire::FALSE {
                sat.solver = Some(sat.load(gates, output, budget)?);
            }
            Ok(sat)
        })
    }

    fn literal(&self, wire: Wire) -> Option<Lit> {
        Some(Lit::new(self.numbers[wire.gate()]?, wire.is_negated()))
    }

    fn load(
        &self,
        gates: &[Gate],
        output: Wire,
        budget: &Budget,
    ) -> Result<CaDiCaL<'static, 'static>, Exhausted> {
        budget.spend(SETUP_WORK)?;
        let mut solver = CaDiCaL::default();
        // It preprocesses only before its first search, and most goals are decided sooner without that.
        solver.solve().map_err(|_| Exhausted)?;
        let mut add =
            |clause: &[Lit]| solver.add_clause_ref(Cl::new(clause)).map_err(|_| Exhausted);
        let lit = |wire: Wire| self.literal(wire).expect("the inputs of a needed gate are needed");
        for (gate, number) in gates.iter().zip(&self.numbers) {
            let Some(number) = *number else { continue };
            let out = Lit::positive(number);
            match *gate {
                Gate::Input => {}
                Gate::And(a, b) => [&[!out, lit(a)][..], &[!out, lit(b)], &[out, !lit(a), !lit(b)]]
                    .into_iter()
                    .try_for_each(&mut add)?,
                Gate::Xor(a, b) => {
                    let (a, b) = (lit(a), lit(b));
                    [[!out, a, b], [!out, !a, !b], [out, !a, b], [out, a, !b]]
                        .iter()
                        .try_for_each(|clause| add(clause))?;
                }
                Gate::Choose(c, t, e) => {
                    let (c, t, e) = (lit(c), lit(t), lit(e));
                    [[!out, !c, t], [!out, c, e], [out, !c, !t], [out, c, !e]]
                        .iter()
                        .try_for_each(|clause| add(clause))?;
                }
                Gate::Majority(a, b, c) => {
                    for (x, y) in [(a, b), (a, c), (b, c)] {
                        add(&[!out, lit(x), lit(y)])?;
                        add(&[out, !lit(x), !lit(y)])?;
                    }
                }
            }
            if number % 256 == 255 {
                budget.spend(256)?;
            }
        }
        if output != Wire::TRUE {
            add(&[lit(output)])?;
        }
        if let Some(deadline) = budget.deadline() {
            solver.attach_terminator(move || {
                if Instant::now() < deadline {
                    ControlSignal::Continue
                } else {
                    ControlSignal::Terminate
                }
            });
        }
        Ok(solver)
    }

    /// A model, or `None` if there is none. After [`Exhausted`] it may be called again.
    pub fn solve(&mut self, budget: &Budget) -> Result<Option<Assignment>, Exhausted> {
        let Some(solver) = &mut self.solver else { return Ok(None) };
        if !Phase::Solving.measure(|| search(solver, budget))? {
            return Ok(None);
        }
        let solver = self.solver.as_ref().expect("it has just found a model");
        let bit = |wire: &Wire| {
            self.literal(*wire)
                .is_some_and(|lit| matches!(solver.lit_val(lit), Ok(TernaryVal::True)))
        };
        Ok(Some(
            self.variables
                .iter()
                .map(|(term, wires)| (*term, Bits::from_bits(wires.iter().map(bit))))
                .collect(),
        ))
    }
}

/// The solver can be limited only in conflicts, so it runs in stretches sized by what they cost so far.
fn search(solver: &mut CaDiCaL<'_, '_>, budget: &Budget) -> Result<bool, Exhausted> {
    let work_done = |solver: &CaDiCaL<'_, '_>| {
        solver.propagations() as u64 / PROPAGATIONS_PER_WORK
            + solver.conflicts() as u64 * WORK_PER_CONFLICT
    };
    loop {
        let before = work_done(solver);
        let is_first = solver.conflicts() == 0;
        let conflicts = match solver.conflicts() as u64 {
            0 => CONFLICTS_BEFORE_PREPROCESSING,
            so_far => (budget.work_left() / (before / so_far)).clamp(100, 8 * so_far.max(100)),
        };
        solver.set_limit(Limit::Conflicts(conflicts.min(1 << 30) as i32)).map_err(|_| Exhausted)?;
        let result = solver.solve().map_err(|_| Exhausted)?;
        let spent = budget.spend((work_done(solver) - before).max(1));
        match result {
            SolverResult::Sat => return Ok(true),
            SolverResult::Unsat => return Ok(false),
            SolverResult::Interrupted if is_first => {
                match solver.simplify(0).map_err(|_| Exhausted)? {
                    SolverResult::Interrupted => spent?,
                    result => return Ok(result == SolverResult::Sat),
                }
            }
            SolverResult::Interrupted => spent?,
        }
    }
}

/// Consecutive numbers for the gates that `output` depends on. The solver decides the highest first, and many
/// goals fail on their `conditions` alone.
fn numbered(gates: &[Gate], output: Wire, conditions: &[Wire]) -> Vec<Option<u32>> {
    let mut is_needed = vec![false; gates.len()];
    is_needed[output.gate()] = output.gate() != 0;
    for index in (0..gates.len()).rev() {
        let inputs = match gates[index] {
            _ if !is_needed[index] => continue,
            Gate::Input => continue,
            Gate::And(a, b) | Gate::Xor(a, b) => [a, b, b],
            Gate::Choose(a, b, c) | Gate::Majority(a, b, c) => [a, b, c],
        };
        inputs.iter().for_each(|wire| is_needed[wire.gate()] = true);
    }
    let mut numbers = 0..;
    let mut is_late = vec![false; gates.len()];
    conditions.iter().for_each(|wire| is_late[wire.gate()] = true);
    let mut numbered = vec![None; gates.len()];
    for late in [false, true] {
        (0..gates.len())
            .filter(|gate| is_needed[*gate] && is_late[*gate] == late)
            .for_each(|gate| numbered[gate] = numbers.next());
    }
    numbered
}

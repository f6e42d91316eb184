//! Branches, phis and loops, under conditions.

use itertools::Itertools;
use pebble_bits::{Domain, deeply};
use pebble_ir::nest::{Item, Loop};
use pebble_ir::{BlockId, Exit};
use smallvec::{SmallVec, smallvec};

use super::{Behavior, Guide, Halt, Machine, State};
use crate::Value;
use crate::world::{Guard, Numbered};

/// Control on its way to a block.
#[derive(Clone, Debug)]
pub struct Edge<W> {
    pub from: BlockId,
    pub state: State<W>,
    /// For each phi there.
    pub values: Vec<Value<W>>,
}

/// How far a loop is followed.
#[derive(Clone, Copy, Debug)]
pub struct Unrolling {
    pub iterations: usize,
    /// Of them, those after which it may or may not go on.
    pub forks: usize,
}

impl Unrolling {
    pub const ONCE: Self = Self { iterations: 1, forks: 1 };
}

impl<D: Domain> Machine<'_, '_, D> {
    /// Executes the function, which has been passed its arguments.
    pub fn execute(
        &mut self,
        nest: &[Item],
        guide: &mut impl Guide<D>,
    ) -> Result<Behavior<D::Word>, Halt> {
        self.frame.pending = vec![Vec::new(); self.frame.function.blocks.len()];
        self.frame.pending[0].push(Edge { from: 0, state: self.state.clone(), values: Vec::new() });
        self.walk(nest, guide)?;
        Ok(std::mem::take(&mut self.behavior))
    }

    pub fn is_entered(&self, body: &Loop) -> bool {
        let entries = if body.has_side_entry { &body.blocks[..] } else { &body.blocks[..1] };
        entries.iter().any(|block| !self.frame.pending[*block].is_empty())
    }

    /// Goes once through `items`. The edges that lead back stay pending.
    pub fn walk(&mut self, items: &[Item], guide: &mut impl Guide<D>) -> Result<(), Halt> {
        for item in items {
            match item {
                Item::Block(block) => {
                    if let Some(values) = self.arrive(*block, guide)? {
                        self.proceed(*block, values, guide)?;
                    }
                }
                Item::Loop(body) if self.is_entered(body) => deeply(|| guide.repeat(self, body))?,
                Item::Loop(_) => {}
            }
        }
        Ok(())
    }

    /// Under which an edge into `block` is taken.
    pub fn pending_guard(&mut self, block: BlockId) -> Option<Guard> {
        let edges = &self.frame.pending[block];
        (!edges.is_empty()).then(|| self.world.meet(edges.iter().map(|edge| edge.state.guard)).0)
    }

    /// Runs the loop's iterations one after the other.
    pub fn unroll(
        &mut self,
        body: &Loop,
        limit: Unrolling,
        guide: &mut impl Guide<D>,
    ) -> Result<(), Halt> {
        let (trip, kept) = (self.frame.trip, self.keeps_values);
        self.keeps_values |= body.has_side_entry;
        // After each iteration but the last: when there is another, and the values for when there is not.
        let mut earlier = Vec::new();
        for iteration in 0..limit.iterations {
            self.frame.trip = self.world.oracle.number(Numbered::Trip(trip, iteration));
            let began = self.pending_guard(body.header).filter(|_| !body.has_side_entry);
            self.walk(&body.items, guide)?;
            let Some(goes_on) =
                self.pending_guard(body.header).filter(|_| iteration + 1 < limit.iterations)
            else {
                break;
            };
            if began != Some(goes_on) {
                if earlier.len() + 1 == limit.forks {
                    break;
                }
                earlier.push((
                    self.world.holds(goes_on),
                    body.live_out
                        .iter()
                        .map(|index| self.frame.values[*index].clone())
                        .collect_vec(),
                ));
            }
        }
        if self.arrive(body.header, &mut ())?.is_some() {
            self.behavior.unfinished.push(self.moment());
        }
        earlier
            .into_iter()
            .rev()
            .for_each(|(goes_on, values)| self.choose_values(&body.live_out, &goes_on, values));
        (self.frame.trip, self.keeps_values) = (trip, kept);
        Ok(())
    }

    /// The instructions at `indices` keep their values where `condition` holds, and otherwise take `others`.
    pub fn choose_values(
        &mut self,
        indices: &[usize],
        condition: &D::Word,
        others: Vec<Value<D::Word>>,
    ) {
        for (index, other) in indices.iter().zip(others).filter(|(_, other)| !other.is_empty()) {
            let own = std::mem::take(&mut self.frame.values[*index]);
            self.frame.values[*index] =
                if own.is_empty() { other } else { self.world.choose(condition, own, other) };
        }
    }

    /// Merges the edges into `block`. Gives the values for its phis, or `None` if there is no edge.
    pub fn arrive(
        &mut self,
        block: BlockId,
        guide: &mut impl Guide<D>,
    ) -> Result<Option<Vec<Value<D::Word>>>, Halt> {
        let edges = std::mem::take(&mut self.frame.pending[block]);
        let Some(Edge { state, mut values, .. }) = self.merge(edges) else { return Ok(None) };
        (self.state, self.frame.index) = (state, self.frame.function.entry_site(block));
        guide.before(self, &mut [])?;
        for (index, value) in
            self.frame.function.blocks[block].instructions.clone().zip(&mut values)
        {
            self.frame.index = index;
            guide.before(self, std::slice::from_mut(value))?;
        }
        self.frame.index = self.frame.function.entry_site(block);
        Ok(Some(values))
    }

    pub fn merge(&mut self, mut edges: Vec<Edge<D::Word>>) -> Option<Edge<D::Word>> {
        if edges.len() < 2 {
            return edges.pop();
        }
        // What has leaked on one path has on all.
        while !edges.iter().map(|edge| std::rc::Rc::as_ptr(&edge.state.memory.locals)).all_equal() {
            let leaked = edges
                .iter()
                .flat_map(|edge| edge.state.memory.leaked())
                .sorted()
                .dedup()
                .collect_vec();
            let mut behind = edges
                .iter_mut()
                .map(|edge| &mut edge.state.memory)
                .filter(|memory| leaked.iter().any(|id| memory.private(*id).is_some()))
                .peekable();
            if behind.peek().is_none() {
                break;
            }
            behind.for_each(|memory| self.world.leak(memory, leaked.iter().copied()));
        }
        let (d, (guard, meetings, last)) =
            (self.d, self.world.meet(edges.iter().map(|edge| edge.state.guard).collect_vec()));
        for meeting in meetings {
            let (condition, [then, other]) = (
                &meeting.condition,
                edges.get_disjoint_mut([meeting.from, meeting.into]).expect("they are two"),
            );
            other.state.running =
                self.world.choose_guard(condition, then.state.running, other.state.running);
            other.state.count = d.choose(condition, &then.state.count, &other.state.count);
            other.state.memory =
                self.world.choose_memory(condition, &then.state.memory, other.state.memory.clone());
            for (then, other) in then.values.drain(..).zip(&mut other.values) {
                *other = self.world.choose(condition, then, std::mem::take(other));
            }
        }
        edges[last].state.guard = guard;
        Some(edges.swap_remove(last))
    }

    /// Executes `block`, with `values` for its phis.
    pub fn proceed(
        &mut self,
        block: BlockId,
        values: Vec<Value<D::Word>>,
        guide: &mut impl Guide<D>,
    ) -> Result<(), Halt> {
        let function = self.frame.function;
        let mut indices = function.blocks[block].instructions.clone();
        for (value, index) in values.into_iter().zip(indices.by_ref()) {
            self.frame.index = index;
            self.define(index, value);
            guide.after(self);
        }
        for index in indices {
            if self.d.is(&self.world.holds(self.state.running), false) {
                return Ok(());
            }
            self.step(index, guide)?;
        }
        let exit = &function.blocks[block].exit;
        let mut operand = [exit.operand().map(|operand| self.read(operand)).unwrap_or_default()];
        self.frame.index = self.frame.function.exit_site(block);
        guide.before(self, &mut operand)?;
        let [operand] = operand;
        if let Exit::Return(_) = exit {
            self.finish(operand);
            return Ok(());
        }
        for (to, condition) in self.ways(exit, &operand) {
            let state = State {
                guard: self.world.guarded(self.state.guard, condition),
                ..self.state.clone()
            };
            if !self.d.is(
                &self.d.and(&self.world.holds(state.guard), &self.world.holds(state.running)),
                false,
            ) {
                let values = self.incoming(block, to);
                self.frame.pending[to].push(Edge { from: block, state, values });
            }
        }
        Ok(())
    }

    pub(super) fn incoming(&mut self, from: BlockId, to: BlockId) -> Vec<Value<D::Word>> {
        let function = self.frame.function;
        function.phis(to).map(|index| self.read(function.incoming(index, from))).collect()
    }

    /// Where an exit other than a return may lead, each block once and with its condition.
    pub(super) fn ways(
        &mut self,
        exit: &Exit,
        operand: &Value<D::Word>,
    ) -> SmallVec<[(BlockId, D::Word); 2]> {
        let d = self.d;
        let mut ways: SmallVec<[_; 2]> = match exit {
            Exit::Jump(next) => return smallvec![(*next, d.bool(true))],
            Exit::Invoke([normal, unwind]) => smallvec![
                (*normal, d.not(&self.frame.unwinds)),
                (*unwind, self.frame.unwinds.clone())
            ],
            Exit::Switch { cases, default, .. } => {
                self.demand(&self.world.without_inversion(operand));
                let hit = |(case, to): &(pebble_bits::Bits, BlockId)| {
                    (*to, d.eq(&operand[0].bits, &d.constant(case.clone())))
                };
                let mut hits: SmallVec<[_; 2]> = cases
                    .iter()
                    .filter(|(_, to)| to != default)
                    .map(hit)
                    .filter(|(_, hit)| !d.is(hit, false))
                    .collect();
                hits.push((*default, d.not(&d.any(hits.iter().map(|(_, hit)| hit.clone())))));
                hits.sort_by_key(|(to, _)| *to);
                hits.into_iter()
                    .coalesce(
                        |a, b| if a.0 == b.0 { Ok((a.0, d.or(&a.1, &b.1))) } else { Err((a, b)) },
                    )
                    .collect()
            }
            Exit::Unwind(exception) => {
                self.unwind_if(&d.bool(true), false, exception.as_ref().map(|_| operand.clone()));
                smallvec![]
            }
            Exit::Unreachable | Exit::Return(_) => {
                self.undefined_if(d.bool(true));
                smallvec![]
            }
        };
        ways.retain(|(_, condition)| !d.is(condition, false));
        ways
    }
}

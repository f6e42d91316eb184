//! Branches, phis and returns, under conditions.

use pebble_bits::Domain;
use pebble_ir::{BlockId, Exit, Kind};

use super::{Frame, Value, World, constrain};
use crate::Scalar;

/// Control passes between two blocks when `taken` holds.
#[derive(Clone, Debug)]
pub struct Edge<W> {
    pub from: BlockId,
    pub to: BlockId,
    pub taken: W,
}

impl<D: Domain> Frame<'_, D> {
    /// Executes a function without loops. The result means nothing where [`Self::undefined`] holds.
    pub fn run_loop_free(&mut self, world: &mut impl World<D>) -> Value<D::Word> {
        let (d, function) = (self.domain, self.function);
        let mut incoming: Vec<Vec<Edge<D::Word>>> = vec![Vec::new(); function.blocks.len()];
        let mut returns = Vec::new();
        for (id, block) in function.blocks.iter().enumerate() {
            let edges = std::mem::take(&mut incoming[id]);
            let reached = if id == 0 {
                d.bool(true)
            } else {
                d.any(edges.iter().map(|edge| edge.taken.clone()))
            };
            if d.is(&reached, false) {
                continue;
            }
            for index in block.instructions.clone() {
                match &function.instructions[index].kind {
                    _ if world.is_cancelled() => return Value::new(),
                    Kind::Phi(_) => self.values[index] = self.phi(index, &edges),
                    _ => self.step(index, &reached, world),
                }
            }
            let operand =
                block.exit.operand().map(|operand| self.read(operand)).unwrap_or_default();
            match block.exit {
                Exit::Return(_) => {
                    returns.push((reached.clone(), self.returned(operand, &reached)))
                }
                _ => self
                    .leave(id, &operand, &reached)
                    .into_iter()
                    .for_each(|edge| incoming[edge.to].push(edge)),
            }
        }
        self.merge(returns).unwrap_or_else(|| {
            function.result.scalar_widths().iter().map(|width| Scalar::poison(d, *width)).collect()
        })
    }

    pub(super) fn phi(&self, index: usize, edges: &[Edge<D::Word>]) -> Value<D::Word> {
        let incoming = |edge: &Edge<D::Word>| {
            (edge.taken.clone(), self.read(self.function.incoming(index, edge.from)))
        };
        self.merge(edges.iter().map(incoming)).unwrap_or_default()
    }

    /// The one among `choices` whose condition holds, given that exactly one does.
    pub fn merge(
        &self,
        choices: impl IntoIterator<Item = (D::Word, Value<D::Word>)>,
    ) -> Option<Value<D::Word>> {
        let mut choices = choices.into_iter();
        let (_, first) = choices.next()?;
        Some(choices.fold(first, |other, (condition, then)| {
            then.iter()
                .zip(&other)
                .map(|(then, other)| Scalar::choose(self.domain, &condition, then, other))
                .collect()
        }))
    }

    /// `value`, subject to the attributes of the function's result.
    pub fn returned(&mut self, value: Value<D::Word>, reached: &D::Word) -> Value<D::Word> {
        let (value, undefined) = constrain(self.domain, value, &self.function.result_constraints);
        self.undefined_if(reached, undefined);
        value
    }

    /// The edges out of `from` that may be taken. `operand` is the value of its exit's operand.
    pub fn leave(
        &mut self,
        from: BlockId,
        operand: &[Scalar<D::Word>],
        reached: &D::Word,
    ) -> Vec<Edge<D::Word>> {
        let d = self.domain;
        let edge = |to: &BlockId, condition: &D::Word| Edge {
            from,
            to: *to,
            taken: d.and(reached, condition),
        };
        let mut edges = match &self.function.blocks[from].exit {
            Exit::Return(_) => Vec::new(),
            Exit::Unreachable => {
                self.undefined_if(reached, Some(d.bool(true)));
                Vec::new()
            }
            Exit::Jump(next) => vec![edge(next, &d.bool(true))],
            Exit::Switch { cases, default, .. } => {
                self.undefined_if(reached, Some(operand[0].poison.clone()));
                let hits: Vec<_> = cases
                    .iter()
                    .map(|(case, _)| d.eq(&operand[0].bits, &d.constant(case.clone())))
                    .collect();
                let missed = edge(default, &d.not(&d.any(hits.iter().cloned())));
                cases
                    .iter()
                    .zip(&hits)
                    .map(|((_, to), hit)| edge(to, hit))
                    .chain([missed])
                    .collect()
            }
        };
        edges.retain(|edge| !d.is(&edge.taken, false));
        edges
    }
}

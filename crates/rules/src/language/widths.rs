//! Infers widths by unification.

use pebble_ir::{Op, Shape};

use crate::diagnostic::Fault;
use crate::rule::{NodeId, Width, WidthId};
use crate::source::Span;

/// The width of arithmetic that involves no matched value, such as `W >= 2*N`.
const PLAIN_NUMBER: u16 = 64;

#[derive(Clone, Copy)]
enum Class {
    Unknown,
    SameAs(WidthId),
    Known(Width),
}

#[derive(Default)]
pub struct Widths {
    classes: Vec<Class>,
}

impl Widths {
    pub fn unknown(&mut self) -> WidthId {
        self.classes.push(Class::Unknown);
        WidthId::new(self.classes.len() - 1)
    }

    pub fn fixed(&mut self, bits: u16) -> WidthId {
        let id = self.unknown();
        self.classes[id.index()] = Class::Known(Width::Fixed(bits.into()));
        id
    }

    fn representative(&self, mut id: WidthId) -> WidthId {
        while let Class::SameAs(next) = self.classes[id.index()] {
            id = next;
        }
        id
    }

    pub fn get(&self, id: WidthId) -> Option<Width> {
        match self.classes[self.representative(id).index()] {
            Class::Known(width) => Some(width),
            _ => None,
        }
    }

    /// Makes a width that the pattern leaves open that of `node`. From here on it equals no other,
    /// so that neither the result nor a condition can silently narrow what the pattern matches.
    pub fn bind(&mut self, id: WidthId, node: NodeId) {
        if self.get(id).is_none() {
            let class = self.representative(id);
            self.classes[class.index()] = Class::Known(Width::Of(node));
        }
    }

    pub fn unify(&mut self, a: WidthId, b: WidthId, span: Span) -> Result<(), Fault> {
        let (a, b) = (self.representative(a), self.representative(b));
        match (self.get(a), self.get(b)) {
            _ if a == b => {}
            (None, _) => self.classes[a.index()] = Class::SameAs(b),
            (_, None) => self.classes[b.index()] = Class::SameAs(a),
            (Some(first), Some(second)) if first == second => {}
            (Some(Width::Fixed(first)), Some(Width::Fixed(second))) => {
                return Fault::at(
                    span,
                    format!("this has width {first} where width {second} is needed"),
                );
            }
            _ => {
                let hint = "give both one width in the pattern, as in `x:N` or `x:1`, or convert with zext, sext or trunc";
                return Fault::at(
                    span,
                    format!("this may have another width than is needed here: {hint}"),
                );
            }
        }
        Ok(())
    }

    /// Relates the operands of `op`, and gives the width of its result.
    pub fn apply(&mut self, op: Op, operands: &[(WidthId, Span)]) -> Result<WidthId, Fault> {
        let alike = match (op.shape(), operands) {
            (Shape::Select, [(condition, span), arms @ ..]) => {
                let bit = self.fixed(1);
                self.unify(*condition, bit, *span)?;
                arms
            }
            _ => operands,
        };
        for (width, span) in &alike[1..] {
            self.unify(*width, alike[0].0, *span)?;
        }
        Ok(match op.shape() {
            Shape::Uniform(_) | Shape::Select => alike[0].0,
            Shape::Test => self.fixed(1),
            Shape::Widen | Shape::Narrow | Shape::ThreeWay => self.unknown(),
        })
    }

    pub fn variable_count(&self) -> usize {
        self.classes.iter().filter(|class| matches!(class, Class::Known(Width::Of(_)))).count()
    }

    /// The final meaning of every id.
    pub fn finish(&self) -> Vec<Width> {
        let ids = (0..self.classes.len()).map(WidthId::new);
        ids.map(|id| self.get(id).unwrap_or(Width::Fixed(PLAIN_NUMBER.into()))).collect()
    }
}

//! Infers sorts by unification: the family of each, and where its width or format comes from.

use pebble_ir::{Family, Format, Op, Shape};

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
    families: Vec<Option<Family>>,
    /// Both sides of each. One is an integer, and the other is not.
    bitcasts: Vec<([WidthId; 2], Span)>,
    /// All pointers have one sort.
    pointer: Option<WidthId>,
    /// The integers that are as wide as a pointer.
    offsets: Vec<WidthId>,
}

impl Widths {
    pub fn unknown(&mut self) -> WidthId {
        self.classes.push(Class::Unknown);
        self.families.push(None);
        WidthId::new(self.classes.len() - 1)
    }

    pub fn of_family(&mut self, family: Family) -> WidthId {
        let id = self.unknown();
        self.give_family(id, family);
        id
    }

    /// `id` stands for itself, and has no family yet.
    fn give_family(&mut self, id: WidthId, family: Family) {
        self.families[id.index()] = Some(family);
        if family.is_opaque() {
            self.classes[id.index()] = Class::Known(Width::Opaque);
        } else if family == Family::Pointer {
            match self.pointer {
                Some(all) => self.classes[id.index()] = Class::SameAs(all),
                None => self.pointer = Some(id),
            }
        }
    }

    pub fn fixed(&mut self, bits: u16) -> WidthId {
        let id = self.of_family(Family::Integer);
        self.classes[id.index()] = Class::Known(Width::Fixed(bits.into()));
        id
    }

    pub fn of_format(&mut self, format: Format) -> WidthId {
        let id = self.of_family(Family::Float);
        self.classes[id.index()] = Class::Known(Width::Format(format as u8));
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

    pub fn family(&self, id: WidthId) -> Option<Family> {
        self.families[self.representative(id).index()]
    }

    /// Makes a sort that the pattern leaves open that of `node`, and an integer unless it is known to be none.
    /// From here on it equals no other, so that neither the result nor a condition can silently narrow what the
    /// pattern matches.
    pub fn bind(&mut self, id: WidthId, node: NodeId) {
        if self.get(id).is_none() {
            let class = self.representative(id).index();
            self.classes[class] = Class::Known(Width::Of(node));
            self.families[class].get_or_insert(Family::Integer);
        }
    }

    pub fn require(&mut self, id: WidthId, family: Family, span: Span) -> Result<(), Fault> {
        let Some(own) = self.family(id) else {
            self.give_family(self.representative(id), family);
            return Ok(());
        };
        let hint = match (own, family) {
            _ if own == family => return Ok(()),
            (Family::Integer, Family::Float) => {
                ": write a number as in `0.0`, and a value of the pattern as in `x:fp`"
            }
            (Family::Float, Family::Integer) => {
                ": its operations and facts have other names, such as `fadd`, `ogt`, `ftrunc` and `signclear`"
            }
            _ => "",
        };
        Fault::at(span, format!("this is {own} where {family} is needed{hint}"))
    }

    pub fn unify(&mut self, a: WidthId, b: WidthId, span: Span) -> Result<(), Fault> {
        for (open, known) in [(a, b), (b, a)] {
            self.family(known).map_or(Ok(()), |family| self.require(open, family, span))?;
        }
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
            _ if self.family(a) == Some(Family::Float) => {
                let hint = "give both one format in the pattern, as in `x:F`, or convert with fpext or fptrunc";
                return Fault::at(
                    span,
                    format!("this may have another format than is needed here: {hint}"),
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

    /// Relates the operands of `op`, and gives the sort of its result. With `is_generic`, they may be of any family.
    pub fn apply(
        &mut self,
        op: Op,
        is_generic: bool,
        operands: &[(WidthId, Span)],
    ) -> Result<WidthId, Fault> {
        if let (Shape::Offset | Shape::Scaled, [_, rest @ ..]) = (op.shape(), operands) {
            rest.iter().try_for_each(|(id, span)| self.require(*id, Family::Integer, *span))?;
            self.offsets.push(rest[rest.len() - 1].0);
        }
        if let (Shape::Insert, [_, (field, span), _]) = (op.shape(), operands) {
            self.require(*field, Family::Any, *span)?;
        }
        let (alike, other) = match (op.shape(), operands) {
            (Shape::Offset | Shape::Scaled, _) => (&operands[..1], None),
            (Shape::Condition, [bit]) => (operands, Some((bit, 1))),
            (Shape::Select, [condition, arms @ ..]) => (arms, Some((condition, 1))),
            (Shape::Classify | Shape::Extract | Shape::Insert, [.., last]) => {
                (&operands[..1], Some((last, 32)))
            }
            _ => (operands, None),
        };
        if let Some(((width, span), bits)) = other {
            let fixed = self.fixed(bits);
            self.unify(*width, fixed, *span)?;
        }
        let ([from, to], (first, span)) = (op.families(), alike[0]);
        if !is_generic {
            self.require(first, from, span)?;
        }
        for (width, span) in &alike[1..] {
            self.unify(*width, first, *span)?;
        }
        Ok(match op.shape() {
            Shape::Uniform(_)
            | Shape::Select
            | Shape::Offset
            | Shape::Scaled
            | Shape::Insert
            | Shape::Condition => first,
            Shape::Test | Shape::Classify => self.fixed(1),
            Shape::Widen | Shape::Narrow | Shape::ThreeWay | Shape::Convert | Shape::Extract => {
                self.of_family(to)
            }
            Shape::Reinterpret => {
                let result = self.unknown();
                self.bitcasts.push(([first, result], span));
                result
            }
        })
    }

    /// Gives each offset the width of a pointer, and each side of a `bitcast` what follows from the other.
    pub fn settle(&mut self) -> Result<(), Fault> {
        if let Some(Width::Of(node)) = self.pointer.and_then(|pointer| self.get(pointer)) {
            for offset in self.offsets.clone() {
                let class = self.representative(offset).index();
                if let Class::Unknown = self.classes[class] {
                    self.classes[class] = Class::Known(Width::BitsOf(node));
                }
            }
        }
        let bitcasts = self.bitcasts.clone();
        // One may settle the next, in either direction.
        for ([a, b], span) in bitcasts.iter().cycle().take(bitcasts.len().pow(2)) {
            for (known, open) in [(*a, *b), (*b, *a)] {
                let Some(family) = self.family(known) else { continue };
                if !matches!(family, Family::Float | Family::Integer) {
                    return Fault::at(
                        *span,
                        "a `bitcast` is between an integer and a floating-point number",
                    );
                }
                let is_float = family == Family::Float;
                self.require(open, if is_float { Family::Integer } else { Family::Float }, *span)?;
                let bits = match self.get(known).filter(|_| is_float && self.get(open).is_none()) {
                    Some(Width::Of(node)) => Width::BitsOf(node),
                    Some(format) => {
                        Width::Fixed((format.sort(|_| unreachable!()).width() as u16).into())
                    }
                    None => continue,
                };
                let class = self.representative(open).index();
                self.classes[class] = Class::Known(bits);
            }
        }
        match bitcasts.iter().find(|([side, _], _)| self.family(*side).is_none()) {
            Some((_, span)) => Fault::at(
                *span,
                "nothing tells which side of this `bitcast` is the integer: write the other as in `x:fp`",
            ),
            None => Ok(()),
        }
    }

    pub fn variable_count(&self) -> usize {
        self.classes.iter().filter(|class| matches!(class, Class::Known(Width::Of(_)))).count()
    }

    /// The final meaning of every id.
    pub fn finish(&self) -> (Vec<Width>, Vec<Family>) {
        let meaning = |id: WidthId| {
            let family = self.family(id).unwrap_or(Family::Integer);
            let plain = match family {
                Family::Float => Width::Format(Format::Double as u8),
                _ => Width::Fixed(PLAIN_NUMBER.into()),
            };
            (self.get(id).unwrap_or(plain), family)
        };
        (0..self.classes.len()).map(WidthId::new).map(meaning).unzip()
    }
}

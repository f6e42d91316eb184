//! Metadata: each attachment is modelled, known to be harmless, or kept to be compared.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use pebble_bits::Bits;
use pebble_ir::{Constraints, Scope, Scopes, Type, TypeTag};
use pebble_llvm::{Instruction, Node, Part};

use crate::function::Body;
use crate::module::Lifter;

const HINTS: &[&str] = &[
    "DIAssignID",
    "annotation",
    "callsite",
    "dbg",
    "heapallocsite",
    "irr_loop",
    "make.implicit",
    "memprof",
    "nontemporal",
    "nosanitize",
    "prof",
    "srcloc",
    "unpredictable",
];
/// A path through the types of a `!tbaa` tag is far shorter, unless they form a cycle.
const MAX_TYPE_PATH: usize = 200;

#[derive(Default)]
pub struct Attachments<'m> {
    pub fields: Vec<(u64, u64, Arc<TypeTag>)>,
    /// `!alias.scope` and `!noalias`.
    scopes: [Option<Node<'m>>; 2],
    pub tag: Option<Arc<TypeTag>>,
    pub must_progress: bool,
    /// Each as its name, a space, and its content.
    pub others: Vec<String>,
}

impl Attachments<'_> {
    pub fn is_empty(&self) -> bool {
        self.tag.is_none() && self.fields.is_empty() && self.others.is_empty()
    }
}

fn integer(part: &Part<'_>) -> Option<Bits> {
    if let Part::Value(value) = part { value.integer() } else { None }
}

fn number(part: Option<&Part<'_>>) -> Option<u64> {
    integer(part?)?.to_u64()
}

impl<'m> Lifter<'m> {
    /// Adds to `constraints` what the metadata says of a result of type `ty`.
    pub fn attachments(
        &mut self,
        source: Instruction<'m>,
        ty: &Type,
        constraints: &mut Constraints,
    ) -> Attachments<'m> {
        let (c, mut found) = (constraints, Attachments::default());
        let is_pointer = matches!(ty, Type::Pointer(_));
        for (kind, node) in
            source.attachments().into_iter().filter(|(kind, _)| !HINTS.contains(kind))
        {
            match (kind, number(node.parts().first())) {
                ("noundef", _) => c.noundef = true,
                ("range", _) if ty.width().is_some() => c.ranges.push(
                    node.parts()
                        .iter()
                        .filter_map(integer)
                        .tuples()
                        .map(|(low, high)| [low, high])
                        .collect(),
                ),
                ("nonnull", _) if is_pointer => c.nonnull = true,
                ("align", Some(align)) if is_pointer => c.align = c.align.max(Some(align)),
                ("dereferenceable", Some(bytes)) if is_pointer => {
                    c.dereferenceable = c.dereferenceable.max(bytes)
                }
                ("dereferenceable_or_null", Some(bytes)) if is_pointer => {
                    c.dereferenceable_or_null = c.dereferenceable_or_null.max(bytes)
                }
                ("tbaa", _) if self.tag(node).is_some() => found.tag = self.tag(node),
                ("tbaa.struct", _) if self.fields(node, source).is_some() => {
                    found.fields = self.fields(node, source).unwrap_or_default()
                }
                ("alias.scope", _) => found.scopes[0] = Some(node),
                ("noalias", _) => found.scopes[1] = Some(node),
                ("llvm.loop", _) => self.loop_properties(node, &mut found),
                _ => found.others.push(format!("!{kind} {}", self.describer.node(node))),
            }
        }
        found
    }

    /// `None` unless they are in order, and of a copy of a known length.
    fn fields(
        &mut self,
        node: Node<'m>,
        source: Instruction<'m>,
    ) -> Option<Vec<(u64, u64, Arc<TypeTag>)>> {
        let field = |field: &[Part<'m>]| {
            let [start, size, Part::Node(tag)] = field else { return None };
            let small = |part| number(Some(part)).filter(|number| *number < 1 << 32);
            Some((small(start)?, small(size)?, self.tag(*tag)?))
        };
        let fields: Vec<_> = node.parts().chunks(3).map(field).collect::<Option<_>>()?;
        source.as_call().and(source.operands().nth(2))?.integer()?;
        let is_in_order = fields
            .iter()
            .tuple_windows()
            .all(|((start, size, _), (next, ..))| start + size <= *next);
        is_in_order.then_some(fields)
    }

    /// All others are requests to passes.
    fn loop_properties(&mut self, node: Node<'m>, found: &mut Attachments<'m>) {
        for part in node.parts() {
            let Part::Node(property) = part else { continue };
            match property.parts().first() {
                Some(Part::Text("llvm.loop.mustprogress")) => found.must_progress = true,
                Some(Part::Text("llvm.loop.parallel_accesses")) => {
                    found.others.push(format!("!llvm.loop {}", self.describer.node(property)))
                }
                _ => {}
            }
        }
    }

    /// `None` for a tag that marks constant memory, or is in the format with sizes.
    fn tag(&mut self, node: Node<'m>) -> Option<Arc<TypeTag>> {
        if !self.tags.contains_key(&node) {
            let tag = self.read_tag(node).map(Arc::new);
            self.tags.insert(node, tag);
        }
        self.tags[&node].clone()
    }

    fn read_tag(&mut self, node: Node<'m>) -> Option<TypeTag> {
        let parts = node.parts();
        let [Part::Node(base), Part::Node(accessed), ..] = parts[..] else { return None };
        (parts.len() == 3 || (parts.len() == 4 && number(parts.get(3)) == Some(0))).then_some(())?;
        let (mut next, mut path) = (Some((base, number(parts.get(2))?)), Vec::new());
        while let Some((ty, offset)) = next {
            let parts = ty.parts();
            (path.len() < MAX_TYPE_PATH && matches!(parts.first(), Some(Part::Text(_))))
                .then_some(())?;
            path.push((self.describer.node(ty).into(), offset));
            let mut fields = parts[1..].chunks(2).filter_map(|field| match field[0] {
                Part::Node(inner) => {
                    Some((inner, offset.checked_sub(number(field.get(1)).unwrap_or(0))?))
                }
                _ => None,
            });
            next = fields.next_back();
        }
        Some(TypeTag { path, accessed: self.describer.node(accessed).into() })
    }
}

impl<'m> Body<'_, 'm> {
    /// `None` unless each is a node of its own. A scope that goes by a name is the same in other functions.
    pub fn scopes(&mut self, list: Node<'m>) -> Option<BTreeSet<Scope>> {
        let mut number = |node: Node<'m>| {
            let next = self.scope_numbers.len() as u32;
            let is_own = matches!(node.parts().first(), Some(Part::Node(first)) if *first == node);
            is_own.then(|| *self.scope_numbers.entry(node).or_insert(next))
        };
        let scope = |part: Part<'m>| {
            let Part::Node(scope) = part else { return None };
            let Some(&Part::Node(domain)) = scope.parts().get(1) else { return None };
            Some(Scope { domain: number(domain)?, number: number(scope)? })
        };
        list.parts().into_iter().map(scope).collect()
    }

    pub fn take_scopes(&mut self, attached: &mut Attachments<'m>) -> Arc<Scopes> {
        if attached.scopes == [None; 2] {
            return Scopes::none();
        }
        let [inside, outside] = [("alias.scope", 0), ("noalias", 1)].map(|(kind, role)| {
            let Some(list) = attached.scopes[role] else { return BTreeSet::new() };
            self.scopes(list).unwrap_or_else(|| {
                attached.others.push(format!("!{kind} {}", self.lifter.describer.node(list)));
                self.note_unknown("scopes that go by names".to_owned());
                BTreeSet::new()
            })
        });
        Scopes { inside, outside, declared: None }.into()
    }
}

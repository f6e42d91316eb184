//! Metadata: each attachment is modelled, known to be harmless, or kept to be compared.

use std::sync::Arc;

use itertools::Itertools;
use pebble_bits::Bits;
use pebble_ir::{Constraints, Type, TypeTag};
use pebble_llvm::{Instruction, Node, Part};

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
pub struct Attachments {
    pub tag: Option<Arc<TypeTag>>,
    pub must_progress: bool,
    /// Each as its name, a space, and its content.
    pub others: Vec<String>,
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
    ) -> Attachments {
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
                ("llvm.loop", _) => self.loop_properties(node, &mut found),
                _ => found.others.push(format!("!{kind} {}", self.describer.node(node))),
            }
        }
        found
    }

    /// All others are requests to passes.
    fn loop_properties(&mut self, node: Node<'m>, found: &mut Attachments) {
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

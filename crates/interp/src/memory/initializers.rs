//! What globals hold at first.

use pebble_bits::Domain;
use pebble_ir::{Content, Type};

use super::read::Query;
use super::{Blank, Node, NodeId, Place, Shape, Written};
use crate::world::{Class, Reach, parts_in};
use crate::{Value, World};

/// A larger constant is read only at constant offsets.
const MAX_INDEXED_BYTES: u64 = 4096;

impl<D: Domain> World<'_, D> {
    pub(super) fn read_initializer(
        &mut self,
        node: NodeId,
        global: u32,
        query: Query<'_, D::Word>,
    ) -> Value<D::Word> {
        let (d, offset) = (self.d, self.constant_offset(&query.place.object, &query.place.address));
        let initializer = match self.object(global).map(|object| &object.class) {
            Some(Class::Global { initializer, .. }) => initializer.clone(),
            _ => None,
        };
        let (range, initializer) = match (offset, initializer) {
            (Some([offset, _]), Some(initializer)) => {
                (offset..offset.saturating_add(query.shape.bytes()), initializer)
            }
            (_, Some(initializer)) if initializer.content == Content::Zero => {
                return self.blank(query.shape, false).into();
            }
            (_, Some(initializer))
                if self.settings.is_exact && initializer.ty.bytes() <= MAX_INDEXED_BYTES =>
            {
                (0..u64::MAX, initializer)
            }
            (_, None) if self.settings.is_exact => {
                return self.unknown_cells(&d.number(32, 0), &Reach::None, query);
            }
            _ => return self.give_up(node, query),
        };
        let start = Place::of(&self.pointer_to(global, d.width(&query.place.address)));
        let mut previous = self.history.add(Node::Blank(Blank::Undef));
        parts_in(&initializer, 0, &range, &mut |offset, part| {
            let what = self.written_constant(part);
            previous = self.history.add(Node::Write {
                previous,
                place: start.plus(d, offset),
                what,
                tag: None,
            });
        });
        self.read(previous, query.place, query.shape, None)
    }

    /// One of those that [`parts_in`] visits.
    pub(super) fn written_constant(&mut self, part: &pebble_ir::Constant) -> Written<D::Word> {
        let (d, byte) = (self.d, Shape::Typed(Type::Int(8)));
        let bytes = d.number(64, part.ty.bytes() as i64);
        match (&part.ty, &part.content) {
            (Type::Aggregate(_), Content::Zero | Content::Poison) => Written::Fill {
                byte: Some(self.blank(&byte, part.content == Content::Poison).into()),
                bytes,
            },
            (Type::Aggregate(_) | Type::Opaque(_), content) => {
                self.opaque_constants
                    .extend((*content != Content::Undef).then(|| format!("the constant `{part}`")));
                Written::Fill { byte: None, bytes }
            }
            _ => Written::Value(part.ty.clone(), self.constant(part)),
        }
    }
}

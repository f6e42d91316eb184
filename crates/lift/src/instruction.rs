//! Instructions. One that is not modelled in every respect becomes an opaque call.

use pebble_ir::{
    Access, Allocation, Call, Effects, Flag, Flags, Instruction, Kind, Op, Promises, Type,
};
use pebble_llvm::Opcode::*;
use pebble_llvm::views::View;
use pebble_llvm::{Instruction as Source, Ordering, Value};

use crate::float::excluded_classes;
use crate::function::Body;
use crate::guesses::guesses;
use crate::metadata::Attachments;

/// A kind, and the operands that it takes.
pub type Modelled<'m> = Option<(Kind, Vec<Value<'m>>)>;

impl<'m> Body<'_, 'm> {
    pub fn instruction(&mut self, source: Source<'m>) -> Instruction {
        let name = self.names.remove(&source).unwrap_or_default();
        let mut lifted =
            Instruction::new(name, self.lifter.ty(source.ty()), Kind::Same, Vec::new());
        let mut attached = self.lifter.attachments(source, &lifted.ty, &mut lifted.constraints);
        lifted.scopes = self.take_scopes(&mut attached);
        let (kind, operands) = match source.as_call() {
            Some(call) => self.call(call, &mut lifted, attached),
            None => self.modelled(source, &lifted.ty, &attached).unwrap_or_else(|| {
                let mut signature = self.lifter.describer.key(source);
                let name = format!("the instruction `{}`", signature[0]);
                signature.extend(self.metadata_texts(attached));
                if catches_all(source) {
                    signature.retain(|part| part != "cleanup");
                    signature.push(Call::CATCHES_ALL.to_owned());
                }
                let call = self.opaque(source, name, signature, Promises::default());
                (
                    Kind::Call(call.into()),
                    source.operands().filter(|operand| !operand.is_label()).collect(),
                )
            }),
        };
        lifted.kind = kind;
        lifted.operands = operands.into_iter().map(|operand| self.operand(operand)).collect();
        lifted.unmodelled_flags = match lifted.kind {
            Kind::Call(_) => source.fast_math_flags(),
            Kind::Phi(_) if lifted.ty.layout().is_some() => {
                source.fast_math_flags() & Flag::NoSignedZeros
            }
            Kind::Phi(_) => source.fast_math_flags() - Flag::REWRITING,
            _ => Flags::new(),
        };
        if lifted.is_phi() {
            lifted.ty.layout().into_iter().for_each(|layout| {
                lifted.constraints.exclude(layout, excluded_classes(source.fast_math_flags()))
            });
            lifted.guesses.0 = guesses(&mut self.facts, &self.ir, *source);
        }
        // Most instructions are plain operations, which are written out only when a message needs one.
        let is_plain = lifted.op().is_some_and(|(op, _)| !op.is_call())
            && lifted.ty.width().is_some()
            && source
                .operands()
                .all(|operand| operand.as_constant().is_none() || operand.integer().is_some());
        if !is_plain {
            let text = self.lifter.describer.quote(*source);
            let body = text
                .trim_start()
                .strip_prefix(&lifted.name)
                .and_then(|rest| rest.strip_prefix(" = "));
            lifted.text.0 = body
                .unwrap_or(text.trim_start())
                .lines()
                .map(str::trim)
                .collect::<Vec<_>>()
                .join(" ");
        }
        lifted
    }

    pub fn metadata_texts(
        &mut self,
        attached: Attachments<'m>,
    ) -> impl Iterator<Item = String> + use<> {
        let fields =
            (!attached.fields.is_empty()).then(|| format!("!tbaa.struct {:?}", attached.fields));
        attached
            .others
            .into_iter()
            .chain(attached.tag.map(|tag| format!("!tbaa {tag:?}")))
            .chain(fields)
    }

    /// LLVM says what it may do. One that depends on its place counts as writing hidden memory.
    pub fn opaque(
        &self,
        source: Source<'m>,
        name: String,
        signature: Vec<String>,
        known: Promises,
    ) -> Call {
        let conduct = source.conduct();
        let has_metadata = signature.iter().any(|part| part.starts_with('!'));
        let mut effects: Effects = conduct.effects();
        if conduct.depends_on_place || (self.is_coroutine && source.as_call().is_some()) {
            effects.inaccessible = pebble_ir::Touches::all();
        }
        let promises = Promises {
            effects,
            no_unwind: !conduct.may_unwind,
            will_return: conduct.will_return,
            no_callback: known.no_callback || source.as_call().is_none(),
            no_sync: known.no_sync || matches!(source.opcode(), LLVMLandingPad | LLVMResume),
            target_state: pebble_ir::Aside(conduct.target_state()),
            ..known
        };
        let is_speculatable = conduct.is_speculatable && !has_metadata;
        Call { is_speculatable, ..Call::opaque(name, signature, promises) }
    }

    fn modelled(
        &mut self,
        source: Source<'m>,
        ty: &Type,
        attached: &Attachments<'m>,
    ) -> Modelled<'m> {
        let first = |count: usize| source.operands().take(count).collect::<Vec<_>>();
        let (seen, view) = (source.seen(), source.view());
        if let View::Access(access) = view {
            let is_unordered = access.ordering()? == Ordering::LLVMAtomicOrderingUnordered;
            (is_unordered || access.ordering()? == Ordering::LLVMAtomicOrderingNotAtomic)
                .then_some(())?;
            let access = Access {
                align: access.alignment(),
                is_volatile: access.is_volatile(),
                is_unordered,
                ..access_of(attached)
            };
            let kind =
                if source.opcode() == LLVMLoad { Kind::Load(access) } else { Kind::Store(access) };
            return self.if_types_are_modelled(source, kind, first(2));
        }
        if let Some(float) = self.float_operation(source) {
            return Some(float).filter(|_| attached.is_empty());
        }
        let (kind, operands) = match (view, source.opcode()) {
            (View::Phi(phi), _) => {
                if !attached.others.is_empty() {
                    let text = self.lifter.describer.quote(*source);
                    self.note_unknown(format!("the metadata of `{}`", text.trim()));
                }
                let edges = phi.incoming_blocks().zip(source.operands());
                let (blocks, values) =
                    edges.filter_map(|(block, value)| Some((self.block_id(block)?, value))).unzip();
                return Some((Kind::Phi(blocks), values));
            }
            _ if !source.fast_math_flags().is_empty() || !attached.is_empty() => {
                return None;
            }
            (View::Alloca(alloca), _) => {
                let bytes = self.lifter.source.allocated_bytes(alloca.plain_type()?)?;
                let starts = |user: Source<'_>| {
                    user.as_call().and_then(crate::call::marker) == Some(Kind::LifetimeStart)
                };
                let (align, starts_dead) = (alloca.alignment(), source.users().any(starts));
                (
                    Kind::Allocate(Allocation {
                        bytes,
                        align,
                        is_on_heap: false,
                        is_zeroed: false,
                        starts_dead,
                    }),
                    first(1),
                )
            }
            (View::Comparison(comparison), _) => {
                (Kind::Op(comparison.predicate(), comparison.flags()), first(2))
            }
            (View::Field(field), opcode) => {
                let start = first_scalar(&self.lifter.ty(source.operand(0).ty()), field.indices())?;
                (
                    if opcode == LLVMExtractValue {
                        Kind::Extract(start)
                    } else {
                        Kind::Insert(start)
                    },
                    first(2),
                )
            }
            (View::Shuffle(shuffle), _) if ty.lanes().is_some() => {
                (Kind::Shuffle(shuffle.mask()), first(2))
            }
            (_, LLVMLandingPad) => {
                (source.operands().next().is_none() && source.ty().is_exception()).then_some(())?;
                (Kind::Landing, Vec::new())
            }
            (_, LLVMSelect) => (Kind::Op(Op::Select, Flags::new()), first(3)),
            (_, LLVMFreeze) => (Kind::Op(Op::Freeze, Flags::new()), first(1)),
            (_, LLVMExtractElement) => (Kind::ExtractElement, first(2)),
            (_, LLVMInsertElement) => (Kind::InsertElement, first(3)),
            (_, opcode) => match seen.class.op() {
                Some(op) => (Kind::Op(op, seen.flags()), first(op.arity())),
                None => (
                    self.lifter.expression(*source, opcode, source.operands().next()?)?,
                    first(usize::MAX),
                ),
            },
        };
        self.if_types_are_modelled(source, kind, operands)
    }

    pub fn if_types_are_modelled(
        &mut self,
        source: Source<'m>,
        kind: Kind,
        operands: Vec<Value<'m>>,
    ) -> Modelled<'m> {
        let is_modelled =
            |value: &Value<'m>| !matches!(self.lifter.ty(value.ty()), Type::Opaque(_));
        let are_modelled = operands.iter().chain([&*source]).all(is_modelled);
        are_modelled.then_some((kind, operands))
    }
}

/// Whether it is a `landingpad` with `catch ptr null`, or with a filter that lets nothing through.
fn catches_all(source: Source<'_>) -> bool {
    source.opcode() == LLVMLandingPad && source.operands().any(Value::is_catch_all)
}

pub fn access_of(attached: &Attachments<'_>) -> Access {
    let claims = attached.others.iter().map(|text| text.as_str().into()).collect();
    Access {
        align: 1,
        tag: attached.tag.clone(),
        fields: attached.fields.clone(),
        claims,
        ..Access::default()
    }
}

/// Where among the scalars of `ty` the field at `indices` starts.
fn first_scalar(ty: &Type, indices: &[u32]) -> Option<usize> {
    let Some((&index, rest)) = indices.split_first() else { return Some(0) };
    let Type::Aggregate(aggregate) = ty else { return None };
    (ty.scalar_count() <= Type::MAX_LANES.into()).then_some(())?;
    let before: u64 =
        aggregate.fields().take(index as usize).map(|(_, ty)| ty.scalar_count()).sum();
    Some(
        before as usize
            + aggregate
                .fields()
                .nth(index as usize)
                .map_or(Some(0), |(_, ty)| first_scalar(ty, rest))?,
    )
}

//! Instructions. One that is not modelled in every respect becomes opaque.

use pebble_ir::{Constraints, Flags, Instruction, Kind, Op, Opaque, Type, X86};
use pebble_llvm::Opcode::*;
use pebble_llvm::views::{Call, View};
use pebble_llvm::{Attributes, Instruction as Source, Value};

use crate::function::Lifter;
use crate::guesses::guesses;
use crate::{attributes, names};

/// A kind, and the operands that it takes.
type Modelled<'m> = Option<(Kind, Vec<Value<'m>>)>;

impl<'m> Lifter<'m> {
    pub fn instruction(&mut self, source: Source<'m>) -> Instruction {
        let ty = self.target.ty(source.ty());
        let (mut constraints, operand_constraints, left) = self.call_attributes(source, &ty);
        let mut metadata =
            attributes::of_metadata(self.describer.metadata(source), &ty, &mut constraints);
        let modelled = self.modelled(source, &ty);
        let (kind, operands) = match (modelled, left.first()) {
            (Some(modelled), None) => modelled,
            (modelled, attribute) => {
                let name = match attribute.filter(|_| modelled.is_some()) {
                    Some(attribute) => {
                        format!("the attribute `{attribute}` of {}", opaque_name(source))
                    }
                    None => opaque_name(source),
                };
                let key = [source.key(), left, callee_attributes(source)].concat().into();
                (
                    Kind::Opaque(Opaque { name, key, effect: source.effect() }),
                    source.operands().filter(|operand| !operand.is_label()).collect(),
                )
            }
        };
        if matches!(kind, Kind::Phi(_)) && source.fast_math_flags() != 0 {
            metadata.push(format!("fast-math {}", source.fast_math_flags()));
        }
        let guesses = if matches!((&kind, &ty), (Kind::Phi(_), Type::Int(..=64))) {
            guesses(&mut self.facts, &self.ir, *source)
        } else {
            Vec::new()
        };
        let operands = operands.into_iter().map(|operand| self.operand(operand)).collect();
        let name = self.names.remove(&source).unwrap_or_default();
        Instruction {
            name,
            ty,
            kind,
            operands,
            constraints,
            operand_constraints,
            metadata,
            guesses,
        }
    }

    /// The constraints on a call's result and arguments, and the attributes that are left.
    fn call_attributes(
        &self,
        source: Source<'m>,
        ty: &Type,
    ) -> (Constraints, Vec<Constraints>, Vec<String>) {
        let Some(source) = source.as_call() else { return Default::default() };
        let callee = source.callee();
        // Ranges that no value meets would make a call that never returns undefined, even where it throws.
        let ty = if source.opcode() == LLVMCall || ty.width().is_none() { ty } else { &Type::Void };
        let (result, mut left) = attributes::of_value(source.attributes(Attributes::Result), ty);
        let mut of_argument = |index: usize| {
            let ty = self.target.ty(source.operand(index).ty());
            let mut texts = source.attributes(Attributes::Parameter(index));
            if ty == Type::Pointer && !texts.is_empty() {
                let declared = callee.attributes(Attributes::Parameter(index));
                texts.extend(declared.into_iter().filter(|text| attributes::is_by_memory(text)));
            }
            let (constraints, others) = attributes::of_value(texts, &ty);
            left.extend(others.into_iter().map(|text| format!("{text} on argument {}", index + 1)));
            constraints
        };
        let arguments = (0..source.argument_count()).map(&mut of_argument).collect();
        let mut on_call = source.attributes(Attributes::Function);
        if !on_call.is_empty() {
            let declared = callee.attributes(Attributes::Function);
            on_call.retain(|text| {
                !attributes::is_harmless_on_function(text) && !declared.contains(text)
            });
        }
        left.extend(on_call);
        (result, arguments, left)
    }

    fn modelled(&self, source: Source<'m>, ty: &Type) -> Modelled<'m> {
        let first = |count: usize| source.operands().take(count).collect::<Vec<_>>();
        let is_modelled =
            |value: &Value<'_>| !matches!(self.target.ty(value.ty()), Type::Opaque(_));
        let is_pointer = |index: usize| self.target.ty(source.operand(index).ty()) == Type::Pointer;
        let (kind, operands) = match (source.view(), source.opcode()) {
            (View::Phi(phi), _) => {
                let edges = phi.incoming_blocks().zip(source.operands());
                let (blocks, values) =
                    edges.filter_map(|(block, value)| Some((self.block_id(block)?, value))).unzip();
                return Some((Kind::Phi(blocks), values));
            }
            (View::Access(load), LLVMLoad) => {
                return (load.is_simple() && is_pointer(0))
                    .then(|| (Kind::Load { align: load.alignment() }, first(1)));
            }
            (View::Access(store), _) => {
                return (store.is_simple() && is_pointer(1))
                    .then(|| (Kind::Store { align: store.alignment() }, first(2)));
            }
            (View::Alloca(alloca), _) => {
                (Kind::Alloca { bytes: alloca.bytes()?, align: alloca.alignment() }, Vec::new())
            }
            (View::Address(address), _) => address
                .steps()
                .map(|(steps, wrap)| (Kind::Address(steps, wrap), first(usize::MAX)))?,
            (View::Comparison(comparison), _) => {
                (Kind::Op(comparison.predicate(), comparison.flags()), first(2))
            }
            (View::Field(field), LLVMExtractValue) => {
                (Kind::ExtractField(field.indices()[0]), first(1))
            }
            (View::Field(field), _) => (Kind::InsertField(field.indices()[0]), first(2)),
            (View::Shuffle(shuffle), _) => (Kind::Shuffle(shuffle.mask()), first(2)),
            (View::Call(call), _) if !call.has_c_calling_convention() => return None,
            (_, LLVMPtrToInt) => (Kind::PointerToInt, first(1)),
            (_, LLVMSelect) => (Kind::Op(Op::Select, Flags::new()), first(3)),
            (_, LLVMExtractElement) => (Kind::ExtractElement, first(2)),
            (_, LLVMInsertElement) => (Kind::InsertElement, first(3)),
            (_, LLVMBitCast) if self.target.is_little_endian && ty.width().is_some() => {
                (Kind::Bitcast, first(1))
            }
            (_, LLVMFreeze) if matches!(ty, Type::WithOverflow { .. }) => {
                (Kind::Op(Op::Freeze, Flags::new()), first(1))
            }
            _ => match source.seen().class.op() {
                Some(op) => (Kind::Op(op, source.seen().flags()), first(op.arity())),
                None => other_intrinsic(source.as_call()?)?,
            },
        };
        (is_modelled(&source) && operands.iter().all(is_modelled)).then_some((kind, operands))
    }
}

fn other_intrinsic(call: Call<'_>) -> Modelled<'_> {
    (call.callee().is_intrinsic() && call.opcode() == LLVMCall).then_some(())?;
    let name = String::from_utf8(call.callee().name()).ok()?;
    let arguments = || call.operands().take(call.argument_count()).collect();
    let has_stem = |stems: &[&str]| {
        stems
            .iter()
            .any(|stem| name.strip_prefix("llvm.x86.").is_some_and(|rest| rest.starts_with(stem)))
    };
    let kind = match call.bundle_tags().as_slice() {
        [tag] if tag == "align" && name == "llvm.assume" => return assumed_alignment(call),
        [_, ..] => return None,
        _ if name == "llvm.assume" => Kind::Assume,
        _ if has_stem(&["sse2.psad.bw", "avx2.psad.bw", "avx512.psad.bw."]) => {
            Kind::X86(X86::SumOfAbsoluteDifferences)
        }
        _ if has_stem(&["avx512.pternlog."]) => Kind::X86(X86::TernaryLogic),
        _ if has_stem(&["ssse3.pmadd.ub.sw.128", "avx2.pmadd.ub.sw", "avx512.pmaddubs.w."]) => {
            Kind::X86(X86::MultiplyAddBytes)
        }
        _ if has_stem(&["sse2.pmadd.wd", "avx2.pmadd.wd", "avx512.pmaddw.d."]) => {
            Kind::X86(X86::MultiplyAddWords)
        }
        _ if has_stem(&["avx2.permd", "avx512.permvar.si."]) => Kind::X86(X86::Permute),
        _ => match name.strip_prefix("llvm.vector.reduce.") {
            Some(rest) => Kind::Reduce(Op::from_name(rest.split('.').next()?)?),
            None => Kind::WithOverflow(call.overflow_pair()?),
        },
    };
    Some((kind, arguments()))
}

/// `call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16, i64 4) ]`, with or without the offset.
fn assumed_alignment(call: Call<'_>) -> Modelled<'_> {
    let operands: Vec<_> = call.operands().collect();
    let [condition, pointer, align, offset @ .., _callee] = operands.as_slice() else {
        return None;
    };
    let align = align.integer()?.to_u64().filter(|align| align.is_power_of_two())?;
    let offset = offset.first().map_or(Some(0), |offset| offset.integer()?.to_u64())?;
    condition.integer()?.is_one().then(|| (Kind::AssumeAligned { align, offset }, vec![*pointer]))
}

fn opaque_name(source: Source<'_>) -> String {
    let opcode = source.key().swap_remove(0);
    match source.view() {
        View::Call(call) => {
            let (callee, name) = (call.callee(), call.callee().name());
            match call.bundle_tags().first() {
                _ if callee.is_inline_assembly() => "inline assembly".to_owned(),
                _ if name.is_empty() || callee.as_constant().is_none() => {
                    format!("an indirect `{opcode}`")
                }
                Some(tag) => {
                    format!("the operand bundle \"{tag}\" of a call of @{}", names::quoted(&name))
                }
                None => format!("a call of @{}", names::quoted(&name)),
            }
        }
        View::Access(access) if !access.is_simple() => format!("a volatile or atomic `{opcode}`"),
        _ => format!("the instruction `{opcode}`"),
    }
}

/// What the callee's declaration promises is as binding as what the call does.
fn callee_attributes(source: Source<'_>) -> Vec<String> {
    let Some(source) = source.as_call() else { return Vec::new() };
    let Some(callee) = source.callee().as_constant() else { return Vec::new() };
    let places = [Attributes::Function, Attributes::Result]
        .into_iter()
        .chain((0..source.argument_count()).map(Attributes::Parameter));
    let meaningful = |place| {
        let mut texts = callee.attributes(place);
        texts.retain(|text| !attributes::is_harmless_on_function(text));
        texts.into_iter().map(move |text| match place {
            Attributes::Function => format!("{text} on the callee"),
            Attributes::Result => format!("{text} on the callee's result"),
            Attributes::Parameter(index) => {
                format!("{text} on the callee's parameter {}", index + 1)
            }
        })
    };
    places.flat_map(meaningful).collect()
}

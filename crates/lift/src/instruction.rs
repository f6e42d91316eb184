//! Instructions. One that is not modelled in every respect becomes opaque.

use pebble_interp::ir::{Constraints, Instruction, Kind, Opaque, Type, X86};
use pebble_interp::{Flags, Form, Op};
use pebble_llvm::sys::LLVMOpcode::*;
use pebble_llvm::{Attributes, Value};

use crate::attributes;
use crate::function::Lifter;

/// A kind, and the operands that it takes.
type Modelled<'m> = Option<(Kind, Vec<Value<'m>>)>;

impl<'m> Lifter<'m> {
    pub fn instruction(&mut self, source: Value<'m>) -> Instruction {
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
            source.guesses()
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
        source: Value<'m>,
        ty: &Type,
    ) -> (Constraints, Vec<Constraints>, Vec<String>) {
        let Some(callee) = source.callee() else { return Default::default() };
        // Ranges that no value meets would make a call that never returns undefined, even where it throws.
        let ty = if source.opcode() == Some(LLVMCall) || ty.width().is_none() {
            ty
        } else {
            &Type::Void
        };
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

    fn modelled(&self, source: Value<'m>, ty: &Type) -> Modelled<'m> {
        let opcode = source.opcode()?;
        let first = |count: usize| source.operands().take(count).collect::<Vec<_>>();
        let is_modelled =
            |value: &Value<'_>| !matches!(self.target.ty(value.ty()), Type::Opaque(_));
        let is_pointer = |index: usize| self.target.ty(source.operand(index).ty()) == Type::Pointer;
        let (kind, operands) = match opcode {
            LLVMPHI => {
                let edges = source.incoming_blocks().zip(source.operands());
                let (blocks, values) =
                    edges.filter_map(|(block, value)| Some((self.block_id(block)?, value))).unzip();
                return Some((Kind::Phi(blocks), values));
            }
            LLVMLoad => {
                return (source.is_simple_access() && is_pointer(0))
                    .then(|| (Kind::Load { align: source.alignment() }, first(1)));
            }
            LLVMStore => {
                return (source.is_simple_access() && is_pointer(1))
                    .then(|| (Kind::Store { align: source.alignment() }, first(2)));
            }
            LLVMAlloca => (
                Kind::Alloca { bytes: source.allocated_bytes()?, align: source.alignment() },
                Vec::new(),
            ),
            LLVMGetElementPtr => source
                .address_steps()
                .map(|(steps, wrap)| (Kind::Address(steps, wrap), first(usize::MAX)))?,
            LLVMPtrToInt => (Kind::PointerToInt, first(1)),
            LLVMICmp => (Kind::Op(source.predicate(), source.flags(source.predicate())), first(2)),
            LLVMSelect => (Kind::Op(Op::Select, Flags::new()), first(3)),
            LLVMExtractValue => (Kind::ExtractField(source.indices()[0]), first(1)),
            LLVMInsertValue => (Kind::InsertField(source.indices()[0]), first(2)),
            LLVMExtractElement => (Kind::ExtractElement, first(2)),
            LLVMInsertElement => (Kind::InsertElement, first(3)),
            LLVMShuffleVector => (Kind::Shuffle(source.shuffle_mask()), first(2)),
            LLVMBitCast if self.target.is_little_endian && ty.width().is_some() => {
                (Kind::Bitcast, first(1))
            }
            LLVMFreeze if matches!(ty, Type::WithOverflow { .. }) => {
                (Kind::Op(Op::Freeze, Flags::new()), first(1))
            }
            LLVMCall if !source.has_c_calling_convention() => return None,
            _ => match source.op().filter(|op| !matches!(op.form(), Form::OverflowField(_))) {
                Some(op) => (Kind::Op(op, source.flags(op)), first(op.arity())),
                None => other_intrinsic(source)?,
            },
        };
        (is_modelled(&source) && operands.iter().all(is_modelled)).then_some((kind, operands))
    }
}

fn other_intrinsic(call: Value<'_>) -> Modelled<'_> {
    let name = call
        .callee()
        .filter(|callee| callee.is_intrinsic() && call.opcode() == Some(LLVMCall))?
        .name();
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
fn assumed_alignment(call: Value<'_>) -> Modelled<'_> {
    let operands: Vec<_> = call.operands().collect();
    let [condition, pointer, align, offset @ .., _callee] = operands.as_slice() else {
        return None;
    };
    let align = align.integer()?.to_u64().filter(|align| align.is_power_of_two())?;
    let offset = offset.first().map_or(Some(0), |offset| offset.integer()?.to_u64())?;
    condition.integer()?.is_one().then(|| (Kind::AssumeAligned { align, offset }, vec![*pointer]))
}

fn opaque_name(source: Value<'_>) -> String {
    let opcode = source.key().swap_remove(0);
    match source.callee() {
        Some(callee) if callee.is_inline_assembly() => "inline assembly".to_owned(),
        Some(callee) if callee.name_bytes().is_empty() || !callee.is_constant() => {
            format!("an indirect `{opcode}`")
        }
        Some(callee) => match source.bundle_tags().first() {
            Some(tag) => format!("the operand bundle \"{tag}\" of a call of @{}", callee.name()),
            None => format!("a call of @{}", callee.name()),
        },
        None if matches!(source.opcode(), Some(LLVMLoad | LLVMStore))
            && !source.is_simple_access() =>
        {
            format!("a volatile or atomic `{opcode}`")
        }
        None => format!("the instruction `{opcode}`"),
    }
}

/// What the callee's declaration promises is as binding as what the call does.
fn callee_attributes(source: Value<'_>) -> Vec<String> {
    let Some(callee) = source.callee().filter(|callee| callee.is_constant()) else {
        return Vec::new();
    };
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

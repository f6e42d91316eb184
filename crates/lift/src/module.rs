//! What the functions of a module share: types, constants and globals.

use std::sync::Arc;

use pebble_ir::{
    Aggregate, Constant, Constraints, Content, Fields, Flags, Format, Global, Instruction, Kind,
    Module, Operand, Space, Type, TypeTag,
};
use pebble_llvm::TypeKind::*;
use pebble_llvm::{Describer, Node, Opcode, Place, Value};
use rustc_hash::FxHashMap;

use crate::names;

/// A deeper constant, which only bitcode can hold, is opaque.
const MAX_DEPTH: usize = crate::nesting::MAX_NESTING;
/// The content of a larger variable is not known.
const MAX_INITIALIZED_SCALARS: u64 = 1 << 22;

pub struct Lifter<'m> {
    pub source: &'m pebble_llvm::Module<'m>,
    pub describer: Describer<'m>,
    pub global_names: FxHashMap<Value<'m>, Arc<str>>,
    pub tags: FxHashMap<Node<'m>, Option<Arc<TypeTag>>>,
    pub is_in_library: FxHashMap<Value<'m>, bool>,
    types: FxHashMap<pebble_llvm::Type<'m>, Type>,
    constants: FxHashMap<Value<'m>, Arc<Constant>>,
    depth: usize,
}

impl<'m> Lifter<'m> {
    pub fn new(source: &'m pebble_llvm::Module<'m>) -> Self {
        let mut unnamed = 0..;
        let name = |global: pebble_llvm::Global<'m>| {
            (*global.constant(), names::written('@', *global.constant(), &mut unnamed).into())
        };
        let (tags, is_in_library, types, constants) = Default::default();
        let (describer, global_names) =
            (Describer::new(source), source.globals().map(name).collect());
        Self { source, describer, global_names, tags, is_in_library, types, constants, depth: 0 }
    }

    pub fn module(&mut self) -> Module {
        let source = self.source;
        let global = |(position, global): (usize, pebble_llvm::Global<'m>)| {
            let (facts, bytes) = (global.facts(), source.allocated_bytes(global.value_type()));
            let initializer = facts.initializer.filter(|initializer| {
                initializer.is_null()
                    || self.ty(initializer.ty()).scalar_count() <= MAX_INITIALIZED_SCALARS
            });
            let function = global.constant().as_function();
            let places = function.into_iter().flat_map(|function| {
                let parameters =
                    (0..).map(Place::Parameter).zip(function.parameters().map(|value| value.ty()));
                let places =
                    [(Place::Result, function.result_type())].into_iter().chain(parameters);
                places.map(move |(place, ty)| (place, ty, function.attributes(place)))
            });
            let constraints = places.map(|(place, ty, attributes)| {
                let (ty, mut constraints) = (self.ty(ty), Constraints::default());
                self.constrain(&mut constraints, attributes, &ty, place);
                constraints
            });
            let constraints = constraints.collect();
            let lifted = Global {
                calling_convention: function.map_or(0, |function| function.calling_convention()),
                constraints,
                is_only_version: facts.is_only_version,
                position,
                is_exported: facts.is_exported,
                has_only_known_callers: facts.has_only_known_callers,
                has_own_address: facts.has_own_address,
                is_variable: facts.is_variable,
                is_constant: facts.is_constant,
                align: facts.align,
                // Without a byte, two functions could have one address.
                bytes: bytes.unwrap_or(global.constant().as_function().is_some().into()),
                may_be_larger: bytes.is_none() || !facts.is_exact,
                initializer: initializer.map(|initializer| self.constant(*initializer)),
                digest: self.describer.global(global),
            };
            (self.global_names[&*global.constant()].clone(), lifted)
        };
        let globals = source.globals().filter(|global| !global.constant().is_intrinsic());
        Module {
            globals: globals.enumerate().map(global).collect(),
            is_big_endian: source.is_big_endian(),
        }
    }

    pub fn ty(&mut self, ty: pebble_llvm::Type<'m>) -> Type {
        if let Some(known) = self.types.get(&ty) {
            return known.clone();
        }
        let lifted =
            self.modelled_type(ty).unwrap_or_else(|| Type::Opaque(self.describer.ty(ty).into()));
        self.types.insert(ty, lifted.clone());
        lifted
    }

    fn modelled_type(&mut self, ty: pebble_llvm::Type<'m>) -> Option<Type> {
        let mut part = |ty| Some(self.ty(ty)).filter(|ty| !matches!(ty, Type::Opaque(_)));
        let fields = match ty.kind() {
            LLVMVoidTypeKind => return Some(Type::Void),
            LLVMIntegerTypeKind => {
                return ty.integer_width().filter(|width| *width <= Type::MAX_WIDTH).map(Type::Int);
            }
            LLVMHalfTypeKind => return Some(Type::Float(Format::Half)),
            LLVMBFloatTypeKind => return Some(Type::Float(Format::BFloat)),
            LLVMFloatTypeKind => return Some(Type::Float(Format::Single)),
            LLVMDoubleTypeKind => return Some(Type::Float(Format::Double)),
            LLVMFP128TypeKind => return Some(Type::Float(Format::Quad)),
            LLVMX86_FP80TypeKind => return Some(Type::Float(Format::X87)),
            LLVMPPC_FP128TypeKind => return Some(Type::Float(Format::DoubleDouble)),
            LLVMPointerTypeKind => {
                let number = ty.address_space()?;
                let ([bits, index_bits], _) = self.source.space(number);
                let space = Space { number, bits: bits as u8, index_bits: index_bits as u8 };
                return (bits <= 64 && bits.is_multiple_of(8)).then_some(Type::Pointer(space));
            }
            LLVMVectorTypeKind => {
                return Some(Type::Vector {
                    lanes: ty.fixed_lanes()?,
                    lane: part(ty.lane())?.into(),
                });
            }
            LLVMArrayTypeKind => {
                let (count, element) = ty.array()?;
                Fields::Repeated {
                    count,
                    element: part(element)?,
                    stride: self.source.allocated_bytes(element)?,
                }
            }
            _ => {
                let fields = self.source.fields(ty)?.into_iter();
                let fields = fields.map(|(offset, field)| {
                    Some((offset, self.ty(field))).filter(|(_, ty)| !matches!(ty, Type::Opaque(_)))
                });
                Fields::Listed(fields.collect::<Option<_>>()?)
            }
        };
        Some(Type::Aggregate(
            Aggregate::new(self.describer.ty(ty), fields, self.source.allocated_bytes(ty)?).into(),
        ))
    }

    /// Any operand that is neither an instruction nor a parameter.
    pub fn constant(&mut self, value: Value<'m>) -> Arc<Constant> {
        if let Some(known) = self.constants.get(&value) {
            return known.clone();
        }
        self.depth += 1;
        let ty = self.ty(value.ty());
        let content = (self.depth < MAX_DEPTH).then(|| self.content(value, &ty)).flatten();
        let content =
            content.unwrap_or_else(|| Content::Opaque(self.describer.operand(value).into()));
        self.depth -= 1;
        self.constants.entry(value).or_insert(Arc::new(Constant { ty, content })).clone()
    }

    fn content(&mut self, value: Value<'m>, ty: &Type) -> Option<Content> {
        let constant = value.as_constant()?;
        if constant.is_undef() {
            return Some(if constant.is_poison() { Content::Poison } else { Content::Undef });
        }
        if let Type::Opaque(_) = ty {
            return None;
        }
        if let Some(bits) = value.integer().or_else(|| Some(value.float()?.bits())) {
            return Some(Content::Bits(bits));
        }
        if let Some(facts) = value.as_global().map(pebble_llvm::Global::facts) {
            return match facts.aliasee {
                Some(aliasee) => Some(self.constant(*aliasee).content.clone()),
                None if facts.may_be_no_object || value.is_intrinsic() => None,
                None => Some(Content::Global(self.global_names[&value].clone())),
            };
        }
        if let Some((opcode, operands)) = constant.expression() {
            let kind = self
                .expression(value, opcode, operands[0])
                .filter(|_| !constant.has_wrap_flags())?;
            let operands =
                operands.into_iter().map(|operand| Operand::Constant(self.constant(operand)));
            let mut expression = Instruction::new("", ty.clone(), kind, operands.collect());
            expression.text.0 = "(…)".to_owned();
            return Some(Content::Expression(expression.into()));
        }
        if constant.is_null() {
            return Some(Content::Zero);
        }
        constant.element(0)?;
        let parts = (0..).map_while(|index| constant.element(index));
        Some(Content::Parts(parts.map(|part| self.constant(*part)).collect()))
    }

    /// What an instruction and a constant expression can both be.
    pub fn expression(
        &mut self,
        value: Value<'m>,
        opcode: Opcode,
        first: Value<'m>,
    ) -> Option<Kind> {
        use pebble_ir::Op;
        let is_integral = |value: Value<'_>| {
            value.ty().lane().address_space().is_some_and(|space| self.source.space(space).1)
        };
        Some(match opcode {
            Opcode::LLVMGetElementPtr => {
                self.source.address_steps(value).map(|(steps, wrap)| Kind::Address(steps, wrap))?
            }
            Opcode::LLVMPtrToInt if is_integral(first) => Kind::PointerToInt { exposes: true },
            Opcode::LLVMPtrToAddr if is_integral(first) => Kind::PointerToInt { exposes: false },
            Opcode::LLVMIntToPtr if is_integral(value) => Kind::IntToPointer,
            Opcode::LLVMBitCast => Kind::Bitcast,
            Opcode::LLVMAdd => Kind::Op(Op::Add, Flags::new()),
            Opcode::LLVMSub => Kind::Op(Op::Sub, Flags::new()),
            Opcode::LLVMXor => Kind::Op(Op::Xor, Flags::new()),
            Opcode::LLVMTrunc => Kind::Op(Op::Trunc, Flags::new()),
            _ => return None,
        })
    }
}

//! Calls: of intrinsics and library functions that have a meaning here, and of all others.

use itertools::Itertools;
use pebble_ir::{
    Access, Aftermath, Allocation, Aside, Bearing, Call, Callee, Capture, Constraints, Flag,
    Instruction, Kind, Library, Op, Promises, Scopes, Touch, X86,
};
use pebble_llvm::{Opcode, Place, Value, views};

use crate::function::Body;
use crate::instruction::{Modelled, access_of};
use crate::metadata::Attachments;

const SIGNALS: [&str; 4] = ["llvm.trap", "llvm.debugtrap", "llvm.ubsantrap", "llvm.sideeffect"];
const HINTS: [&str; 3] =
    ["llvm.experimental.noalias.scope.decl", "llvm.prefetch", "llvm.pseudoprobe"];
/// A longer `memcmp` is a call like any other.
const MAX_COMPARED_BYTES: u64 = 64;

impl<'m> Body<'_, 'm> {
    /// Also fills in the constraints of `lifted`.
    pub fn call(
        &mut self,
        source: views::Call<'m>,
        lifted: &mut Instruction,
        attached: Attachments<'m>,
    ) -> (Kind, Vec<Value<'m>>) {
        let (function, callee) = (source.function(), source.callee());
        let mut arguments: Vec<_> = source.operands().take(source.argument_count()).collect();
        let mut promises = Promises::default();
        // What the callee declares is the same at each of its calls, so only the call's own is compared.
        let (mut own, mut declared) = (Vec::new(), Vec::new());
        own.extend(self.lifter.promise(&mut promises, source.attributes(Place::Function)));
        declared.extend(
            function
                .map(|function| {
                    self.lifter.promise(&mut promises, function.attributes(Place::Function))
                })
                .into_iter()
                .flatten(),
        );
        lifted.operand_constraints = vec![Constraints::default(); arguments.len()];
        let parameters =
            (0..).map(Place::Parameter).zip(&arguments).zip(&mut lifted.operand_constraints);
        for ((place, value), constraints) in
            parameters.chain([((Place::Result, &**source), &mut lifted.constraints)])
        {
            let ty = self.lifter.ty(value.ty());
            own.extend(self.lifter.constrain(constraints, source.attributes(place), &ty, place));
            let of_callee = function.map(|function| function.attributes(place)).unwrap_or_default();
            declared.extend(self.lifter.constrain(constraints, of_callee, &ty, place));
        }
        for constraints in &mut lifted.operand_constraints {
            let kept = constraints.captures.by_result | constraints.captures.otherwise;
            constraints.hides_provenance |=
                kept.is_disjoint(Capture::RightToRead | Capture::RightToWrite);
        }
        own.retain(|attribute| !declared.contains(attribute));

        // Whether a model of its callee would miss nothing that the call says.
        let says_no_more = source.opcode() == Opcode::LLVMCall
            && !promises.no_return
            && !promises_more(source)
            && own.iter().all(|attribute| is_implied(&attribute.text, &callee.name()));
        let is_pointer =
            |own: &Value<'m>| matches!(self.lifter.ty(own.ty()), pebble_ir::Type::Pointer(_));
        if let Some(kind) = marker(source).filter(|_| arguments.last().is_some_and(is_pointer)) {
            // Before LLVM 22 a size comes first, and the pointer need not be an `alloca`.
            let sizes = arguments.len() - 1;
            arguments.drain(..sizes);
            lifted.operand_constraints.drain(..sizes);
            let is_alloca = arguments[0]
                .as_instruction()
                .is_some_and(|own| own.opcode() == pebble_llvm::Opcode::LLVMAlloca);
            // As an opaque call it would leave its object dead, and all that follows undefined.
            let is_plain = (sizes == 0 || is_alloca)
                && says_no_more
                && attached.is_empty()
                && source.bundles().is_empty();
            if !is_plain {
                let text = self.lifter.describer.quote(**source);
                self.note_unknown(format!("the marker `{}`", text.trim()));
            }
            return (kind, arguments);
        }
        if *callee.name() == *b"llvm.experimental.noalias.scope.decl" {
            let declared = arguments
                .first()
                .and_then(|list| list.as_node())
                .and_then(|list| self.scopes(list));
            if let Some(declared) = declared
                .and_then(|all| all.into_iter().exactly_one().ok())
                .filter(|_| says_no_more && source.bundles().is_empty())
            {
                lifted.scopes = Scopes { declared: Some(declared), ..Scopes::default() }.into();
                return (Kind::Call(Call::declaration().into()), Vec::new());
            }
            self.note_unknown("a declaration of scopes of an unusual form".to_owned());
        }
        let is_in_library = function.is_some_and(|function| {
            let known = self.lifter.is_in_library.entry(callee);
            !callee.is_intrinsic() && *known.or_insert_with(|| function.is_in_library())
        });
        let has_model = callee.is_intrinsic()
            || (is_in_library
                && !source.is_no_builtin()
                && !self.is_freestanding
                && function.is_some_and(|function| !function.is_defined()));
        if has_model && function.is_some() && says_no_more {
            let name = String::from_utf8_lossy(&callee.name()).into_owned();
            if let Some(modelled) = self.modelled_call(source, &name, &arguments, lifted, &attached)
            {
                return modelled;
            }
        }

        for position in strings_read(&callee.name(), &arguments).iter().filter(|_| has_model) {
            let constraints = &mut lifted.operand_constraints[*position];
            constraints.dereferenceable = constraints.dereferenceable.max(1);
        }
        let bundles = source.bundles();
        let is_direct = function.is_some() && bundles.is_empty();
        let mut signature = self.lifter.describer.key(*source);
        let is_signal = SIGNALS.iter().any(|name| *callee.name() == *name.as_bytes());
        let is_opaque = callee.name().starts_with(b"llvm.")
            || callee.is_inline_assembly()
            || source.opcode() == Opcode::LLVMCallBr;
        let has =
            |bearing| own.iter().chain(&declared).any(|attribute| attribute.bearing == bearing);
        let is_known = (function.is_none() && callee.as_constant().is_some())
            || !(bundles.is_empty() && attached.is_empty())
            || has(Bearing::Unknown);
        let is_allocator =
            has(Bearing::OnAllocation) || (is_in_library && callee.name().starts_with(b"_Z"));
        if is_allocator {
            lifted.operand_constraints.iter_mut().for_each(|own| own.overwritten.0 = u64::MAX);
        }
        signature.extend(own.iter().map(|attribute| attribute.text.to_string()));
        let tag = attached.tag.clone();
        signature.extend(self.metadata_texts(attached));
        for (index, constraints) in
            lifted.operand_constraints.iter().chain([&lifted.constraints]).enumerate()
        {
            let Constraints { abi, byval, align, .. } = constraints;
            signature.extend(abi.iter().map(|word| format!("`{word}` on value {}", index + 1)));
            signature.extend(byval.map(|bytes| {
                format!("`byval` of {bytes} bytes at {align:?} on value {}", index + 1)
            }));
            // An intrinsic may read an attribute as more than a promise, as `llvm.vp.load` does `align`.
            let rest = Constraints {
                noundef: false,
                nonnull: false,
                dereferenceable: 0,
                ..constraints.clone()
            };
            signature.extend(
                (is_opaque && rest != Constraints::default())
                    .then(|| format!("{rest:?} on value {}", index + 1)),
            );
        }
        arguments.extend(bundles.into_iter().flat_map(|(_, operands)| operands));
        let name = match callee.as_global() {
            _ if callee.is_inline_assembly() => "inline assembly".to_owned(),
            Some(_) => format!("a call of {}", self.lifter.global_names[&callee]),
            None => "an indirect call".to_owned(),
        };
        match is_opaque {
            true => signature.push(self.lifter.describer.operand(callee)),
            false => arguments.push(callee),
        }
        let mut call: Call = self.opaque(*source, name, signature, promises);
        (call.is_direct, call.is_tail, call.tag) = (is_direct, source.is_tail(), tag);
        call.intrinsic = callee
            .name()
            .starts_with(b"llvm.")
            .then(|| String::from_utf8_lossy(&callee.name()).into());
        call.passing.0 = source.passing();
        call.declared.0 = declared.iter().map(|attribute| attribute.text.to_string()).collect();
        let aftermaths = [
            ("llvm.stackrestore", Aftermath::Popped),
            ("llvm.invariant.start", Aftermath::Invariant),
        ];
        call.aftermath = aftermaths
            .into_iter()
            .find(|(stem, _)| callee.name().starts_with(stem.as_bytes()))
            .map(|(_, aftermath)| aftermath);
        call.callee = match (is_opaque, is_known) {
            _ if is_signal => Callee::Signal,
            _ if HINTS.iter().any(|stem| callee.name().starts_with(stem.as_bytes())) => {
                Callee::Hint
            }
            (true, _) => Callee::Opaque,
            (_, true) => Callee::Known,
            _ if is_in_library || is_allocator => Callee::Library,
            _ if function.is_some_and(|function| function.is_defined()) => Callee::Defined,
            _ => Callee::Unknown,
        };
        (Kind::Call(call.into()), arguments)
    }

    fn modelled_call(
        &mut self,
        source: views::Call<'m>,
        name: &str,
        arguments: &[Value<'m>],
        lifted: &mut Instruction,
        attached: &Attachments<'m>,
    ) -> Modelled<'m> {
        let (seen, bundles, mut operands) = (source.seen(), source.bundles(), arguments.to_vec());
        let stem = |stem: &str| {
            name.strip_prefix(stem).is_some_and(|rest| {
                rest.is_empty()
                    || rest.starts_with(".p")
                    || rest.starts_with(".i")
                    || rest.starts_with(".v")
            })
        };
        let is_transfer = ["memcpy", "memcpy.inline", "memmove", "memset", "memset.inline"]
            .iter()
            .any(|which| stem(&format!("llvm.{which}")));
        (is_transfer || attached.is_empty()).then_some(())?;
        (bundles.is_empty() || name == "llvm.assume").then_some(())?;
        if let Some(float) =
            self.float_operation(*source).or_else(|| self.float_function(*source, name, arguments))
        {
            return Some(float);
        }
        let on_heap = |is_zeroed| Allocation {
            bytes: 1,
            align: 1,
            is_on_heap: true,
            is_zeroed,
            starts_dead: false,
        };
        let access = Access { is_tail: source.is_tail(), ..access_of(attached) };
        let kind = match name {
            _ if is_transfer => {
                let is_inline = Aside(name.contains(".inline."));
                let access = Access {
                    is_volatile: operands.pop()?.integer()?.is_one(),
                    is_inline,
                    ..access
                };
                match name.starts_with("llvm.memset") {
                    true => Kind::Fill(access),
                    false => Kind::Copy { may_overlap: name.starts_with("llvm.memmove"), access },
                }
            }
            "llvm.assume" => {
                let assumed: Option<Vec<_>> =
                    bundles.iter().map(|(tag, operands)| assumption(tag, operands)).collect();
                let (values, constraints): (Vec<_>, Vec<_>) =
                    assumed?.into_iter().flatten().unzip();
                operands.extend(values);
                lifted.operand_constraints.extend(constraints);
                Kind::Assume
            }
            "malloc" => Kind::Allocate(on_heap(false)),
            "calloc" => Kind::Allocate(on_heap(true)),
            "free" if source.conduct().effects().arguments.contains(Touch::Write) => Kind::Free,
            "memset" => Kind::Fill(access),
            "memcpy" | "memmove" => Kind::Copy { may_overlap: name == "memmove", access },
            "abs" | "labs" | "llabs" => Kind::Op(Op::Abs, Flag::MinPoison.into()),
            "ffs" | "ffsl" | "ffsll" => Kind::Library(Library::FirstSet),
            "fls" | "flsl" | "flsll" => Kind::Library(Library::LastSet),
            "isascii" => Kind::Library(Library::IsAscii),
            "toascii" => Kind::Library(Library::ToAscii),
            "memcmp" | "bcmp" => {
                let bytes = operands
                    .pop()?
                    .integer()?
                    .to_u64()
                    .filter(|bytes| *bytes <= MAX_COMPARED_BYTES)?;
                Kind::CompareBytes { bytes, orders: name == "memcmp", access }
            }
            _ if stem("llvm.ptrmask") => Kind::MaskPointer,
            _ if stem("llvm.expect") || stem("llvm.expect.with.probability") => Kind::Same,
            _ if stem("llvm.threadlocal.address") && !self.is_coroutine => Kind::Same,
            "llvm.donothing" => Kind::Assume,
            _ => match (seen.class.op(), name.strip_prefix("llvm.vector.reduce.")) {
                (Some(op), _) => {
                    operands.truncate(op.arity());
                    Kind::Op(op, seen.flags())
                }
                (_, Some(rest)) => {
                    let op = Op::from_name(rest.split('.').next()?);
                    Kind::Reduce(op.filter(|op| op.is_on_integers() && operands.len() == 1)?)
                }
                _ => X86::from_name(name)
                    .map(Kind::X86)
                    .or_else(|| source.overflow_pair().map(Kind::WithOverflow))?,
            },
        };
        // The MMX forms have one lane of 64 bits, whatever they compute on.
        let is_mmx = matches!(kind, Kind::X86(_)) && lifted.ty.lanes() == Some(1);
        self.if_types_are_modelled(*source, kind, operands).filter(|_| !is_mmx)
    }
}

pub fn marker(call: views::Call<'_>) -> Option<Kind> {
    let name = call.function().filter(|_| matches!(call.argument_count(), 1 | 2))?.value().name();
    let markers = [
        ("llvm.lifetime.start.p", Kind::LifetimeStart),
        ("llvm.lifetime.end.p", Kind::LifetimeEnd),
    ];
    Some(markers.into_iter().find(|(stem, _)| name.starts_with(stem.as_bytes()))?.1)
}

/// The arguments of which this function of the C library touches at least one byte.
fn strings_read(name: &[u8], arguments: &[Value<'_>]) -> &'static [usize] {
    let has_length = || {
        arguments.last().and_then(|length| length.integer()).is_some_and(|length| !length.is_zero())
    };
    match name {
        b"strlen" | b"strchr" | b"strrchr" | b"printf" | b"puts" => &[0],
        b"strcmp" | b"strcpy" | b"stpcpy" | b"strcat" | b"strstr" | b"sprintf" => &[0, 1],
        b"memchr" if has_length() => &[0],
        b"strncmp" | b"strncpy" if has_length() => &[0, 1],
        _ => &[],
    }
}

/// Whether the model of `callee` covers the attribute with this text.
fn is_implied(text: &str, callee: &[u8]) -> bool {
    let size = match callee {
        b"malloc" => Some("`allocsize(0)`"),
        b"calloc" => Some("`allocsize(0,1)`"),
        _ => None,
    };
    size.into_iter().chain(["`strictfp`"]).any(|own| text.contains(own))
}

/// Whether the call promises something about memory that its callee does not, and that no model would check.
fn promises_more(call: views::Call<'_>) -> bool {
    const UNCHECKED: [&str; 9] = [
        "memory",
        "nofree",
        "readonly",
        "writeonly",
        "readnone",
        "captures",
        "noalias",
        "returned",
        "byval",
    ];
    let gives_new_object = matches!(&*call.callee().name(), b"malloc" | b"calloc");
    let others = [Place::Function].into_iter().chain((!gives_new_object).then_some(Place::Result));
    (0..call.argument_count()).map(Place::Parameter).chain(others).any(|place| {
        let declared =
            call.function().map(|function| function.attributes(place)).unwrap_or_default();
        call.attributes(place)
            .iter()
            .any(|attribute| UNCHECKED.contains(&attribute.kind()) && !declared.contains(attribute))
    })
}

/// What a bundle of `llvm.assume` says of a value; `None` if it is not modelled.
fn assumption<'m>(tag: &str, operands: &[Value<'m>]) -> Option<Option<(Value<'m>, Constraints)>> {
    let number = |value: &Value<'_>| value.integer()?.to_u64();
    let mut constraints = Constraints { noundef: true, ..Constraints::default() };
    match (tag, operands) {
        ("ignore" | "cold", _) => return Some(None),
        ("noundef", [_]) => {}
        ("nonnull", [_]) => constraints.nonnull = true,
        ("dereferenceable", [_, bytes]) => constraints.dereferenceable = number(bytes)?,
        ("align", [_, align, offset @ ..]) => {
            let align = number(align).filter(|align| align.is_power_of_two())?;
            offset
                .iter()
                .all(|offset| number(offset).is_some_and(|offset| offset.is_multiple_of(align)))
                .then_some(())?;
            constraints.align = Some(align);
        }
        _ => return None,
    }
    Some(Some((operands[0], constraints)))
}

//! A function's parameters, its result, and the attributes of all three.

use pebble_ir::{Function, Kind, Operand, Parameter, Type, pointer};
use pebble_llvm::Attributes;
use rustc_hash::FxHashSet;

use crate::attributes;
use crate::function::Lifter;

impl<'m> Lifter<'m> {
    pub fn signature(&mut self, source: pebble_llvm::Function<'m>, function: &mut Function) {
        let holder = source.value();
        let mut denied_access = 0;
        for text in holder.attributes(Attributes::Function) {
            let denied = attributes::denied_by_memory_attribute(&text);
            denied_access |= denied.unwrap_or(0);
            if denied.is_some() || attributes::is_kept_by_modelled_code(&text) {
                function.promises.push(text);
            } else if !attributes::is_harmless_on_function(&text) {
                function.unmodelled.push(format!("the function attribute `{text}`"));
            }
        }

        function
            .unmodelled
            .extend(source.is_variadic().then(|| "a variable argument list".to_owned()));

        function.parameters = source
            .parameters()
            .map(|parameter| {
                Parameter::new(
                    self.names.remove(&parameter).unwrap_or_default(),
                    self.target.ty(parameter.ty()),
                )
            })
            .collect();
        let keeps_pointers = !function.shows_addresses();
        let mut sort = |left: Vec<String>, place: &str| {
            for text in left {
                let is_kept = text == "nofree" || (text.starts_with("captures(") && keeps_pointers);
                match is_kept {
                    true => function.promises.push(format!("{text} on {place}")),
                    false => function.unmodelled.push(format!("the attribute `{text}` on {place}")),
                }
            }
        };
        let (mut constraints, mut left) =
            attributes::of_value(holder.attributes(Attributes::Result), &function.result);
        attributes::take_abi(&mut left, &mut constraints);
        function.result_constraints = constraints;
        sort(left, "the result");
        for (index, parameter) in function.parameters.iter_mut().enumerate() {
            let (mut constraints, mut left) = attributes::of_value(
                holder.attributes(Attributes::Parameter(index)),
                &parameter.ty,
            );
            attributes::take_abi(&mut left, &mut constraints);
            if parameter.ty == Type::Pointer {
                attributes::take_object_attributes(&mut left, &mut constraints);
                constraints.denied_access |= denied_access;
            }
            sort(left, &format!("parameter {}", index + 1));
            parameter.constraints = constraints;
        }
        let unreadable = loaded_parameters(function)
            .into_iter()
            .map(|index| &function.parameters[index])
            .find(|parameter| parameter.constraints.denied_access & pointer::READ != 0);
        // Such a load is not undefined behavior: it only must not be seen from outside.
        function.unmodelled.extend(unreadable.map(|parameter| {
            format!("a load through {}, which is `writeonly` or `readnone`", parameter.name)
        }));
    }
}

/// The parameters that the address of some load is computed from, in order.
fn loaded_parameters(function: &Function) -> Vec<usize> {
    let loads = function
        .instructions
        .iter()
        .filter(|instruction| matches!(instruction.kind, Kind::Load { .. }));
    let mut pending: Vec<&Operand> = loads.flat_map(|load| &load.operands).collect();
    let mut seen = FxHashSet::default();
    while let Some(operand) = pending.pop() {
        if *function.type_of(operand) == Type::Pointer
            && seen.insert(operand)
            && let Some(index) = operand.as_instruction()
        {
            pending.extend(&function.instructions[index].operands);
        }
    }
    (0..function.parameters.len())
        .filter(|index| seen.contains(&Operand::Parameter(*index)))
        .collect()
}

//! Puts a callee's body in the place of a call. This is trusted: the result refines the function, so
//! that whatever refines the result does too. It may be more defined, and so it cannot refute.

use std::sync::Arc;

use pebble_ir::draft::Draft;
use pebble_ir::{
    Access, BlockId, Call, Constraints, Exit, Function, Instruction, Kind, Operand, Scopes, Type,
};

use super::{scopes, unwinding};

pub fn call_of(instruction: &Instruction) -> Option<&Arc<Call>> {
    if let Kind::Call(call) = &instruction.kind { Some(call) } else { None }
}

fn is_on_stack(instruction: &Instruction) -> bool {
    matches!(instruction.kind, Kind::Allocate(allocation) if !allocation.is_on_heap)
}

/// Whether `call`, of `caller`, does just what the body of `callee` would do in its place.
pub fn is_possible(caller: &Function, call: &Instruction, callee: &Function) -> bool {
    let has_fixed_frame = callee.instructions.iter().enumerate().all(|(index, instruction)| {
        !is_on_stack(instruction)
            || (callee.blocks[0].instructions.contains(&index)
                && instruction.operands.iter().all(|factor| factor.as_integer().is_some()))
    });
    // These speak of the function that they stand in.
    let knows_its_frame = |call: &Arc<Call>| {
        const PARTS: [&str; 9] = [
            "address",
            "musttail",
            "returns_twice",
            "llvm.stack",
            "llvm.va_",
            "llvm.local",
            "llvm.coro",
            "llvm.sponentry",
            "asm ",
        ];
        let is_modelled_callee = call.callee.is_operand();
        let mentions = |part: &str| call.texts().any(|text| text.contains(part));
        PARTS[usize::from(is_modelled_callee)..].iter().any(|part| mentions(part))
    };
    callee.is_final
        && call.operands.len() == callee.parameters.len() + 1
        && call.operand_constraints.iter().all(|constraints| constraints.byval.is_none())
        && caller.is_null_valid == callee.is_null_valid
        && has_fixed_frame
        && !callee.instructions.iter().filter_map(call_of).any(knows_its_frame)
}

/// What the constraints say of the value itself.
fn on_value(constraints: &Constraints) -> Constraints {
    Constraints {
        ranges: constraints.ranges.clone(),
        noundef: constraints.noundef,
        excluded_classes: constraints.excluded_classes,
        nonnull: constraints.nonnull,
        align: constraints.align,
        dereferenceable: constraints.dereferenceable,
        dereferenceable_or_null: constraints.dereferenceable_or_null,
        ..Constraints::default()
    }
}

fn constrained(ty: &Type, value: Operand, constraints: &Constraints) -> Instruction {
    let constraints = on_value(constraints);
    Instruction { constraints, ..Instruction::new("", ty.clone(), Kind::Same, vec![value]) }
}

/// What an instruction says of the callee's frame does not hold of the caller's.
fn fit_into_caller(instruction: &mut Instruction, outer: &Call) {
    let fit = |access: &mut Access| access.is_tail &= outer.is_tail;
    match &mut instruction.kind {
        Kind::Load(access)
        | Kind::Store(access)
        | Kind::Fill(access)
        | Kind::Copy { access, .. }
        | Kind::CompareBytes { access, .. } => fit(access),
        Kind::Call(call) => Arc::make_mut(call).is_tail &= outer.is_tail,
        _ => {}
    }
}

pub struct Site {
    pub block: BlockId,
    /// Among the instructions of the block.
    pub offset: usize,
    /// Whether the attributes of the arguments and of the result still count. Without them it is more defined.
    pub keeps_constraints: bool,
}

/// For a call that [`is_possible`]. False if it has to stay, since the callee catches what the call does.
pub fn splice(draft: &mut Draft, site: &Site, callee: &Function) -> bool {
    let (home, index) = (site.block, draft.blocks[site.block].instructions[site.offset]);
    let call = draft.instructions[index].clone();
    let Some(outer) = call_of(&call) else { return false };
    let is_last = site.offset + 1 == draft.blocks[home].instructions.len();
    let ways = match draft.blocks[home].exit {
        Exit::Invoke(ways) if is_last => Some(ways),
        _ => None,
    };
    if ways.is_some_and(|[_, handler]| !unwinding::can_join(draft, handler, callee)) {
        return false;
    }

    let mut rest = draft.blocks[home].clone();
    rest.instructions.drain(..site.offset);
    draft.blocks[home].instructions.truncate(site.offset);
    let mut arguments = call.operands.clone();
    for (position, parameter) in
        callee.parameters.iter().enumerate().filter(|_| site.keeps_constraints)
    {
        let passed = constrained(
            &parameter.ty,
            arguments[position].clone(),
            &call.operand_constraints[position],
        );
        let passed = draft.push(passed);
        draft.blocks[home].instructions.push(passed);
        arguments[position] = Operand::Instruction(passed);
    }
    let numbers = draft.instructions.iter().flat_map(|own| own.scopes.all());
    let free = numbers.map(|scope| scope.number.max(scope.domain) + 1).max().unwrap_or(0);
    let (declared, scopes) = scopes::in_place(callee, &call, free);
    for scope in declared {
        let mut declaration =
            Instruction::new("", Type::Void, Kind::Call(Call::declaration().into()), Vec::new());
        declaration.scopes = Scopes { declared: Some(scope), ..Scopes::default() }.into();
        let declaration = draft.push(declaration);
        draft.blocks[home].instructions.push(declaration);
    }
    let (first_block, first) = (draft.blocks.len(), draft.instructions.len());
    let rest_id = first_block + callee.blocks.len();
    let relocate = |operand: &mut Operand| match operand {
        Operand::Parameter(position) => *operand = arguments[*position].clone(),
        Operand::Instruction(index) => *index += first,
        Operand::Constant(_) => {}
    };
    let Draft { instructions, blocks } = Draft::of(callee);
    for (mut instruction, scopes) in instructions.into_iter().zip(scopes) {
        instruction.scopes = scopes.into();
        instruction.operands.iter_mut().for_each(relocate);
        if let Kind::Phi(from) = &mut instruction.kind {
            from.iter_mut().for_each(|block| *block += first_block);
        }
        // As LLVM's inliner names its copies.
        instruction.name += if instruction.name.is_empty() { "" } else { ".i" };
        fit_into_caller(&mut instruction, outer);
        draft.push(instruction);
    }
    let mut results = Vec::new();
    for (id, mut block) in (first_block..).zip(blocks) {
        block.instructions.iter_mut().for_each(|index| *index += first);
        block.exit.redirect(|next| next + first_block);
        block.exit.operand_mut().into_iter().for_each(relocate);
        block.position.splice(0..0, rest.position.iter().copied().chain([0]));
        block.name += ".i";
        block.must_progress |= callee.promises.must_progress || callee.promises.will_return;
        if let Exit::Return(value) = &block.exit {
            results.extend(value.clone().map(|value| (id, value)));
            block.exit = Exit::Jump(rest_id);
        }
        draft.blocks.push(block);
    }
    (draft.blocks[home].exit, draft.blocks[home].must_progress) = (Exit::Jump(first_block), false);

    let mut start = Vec::new();
    if call.ty != Type::Void {
        let (from, inputs) = results.into_iter().unzip();
        let phi = draft.push(Instruction::new("", call.ty.clone(), Kind::Phi(from), inputs));
        let constraints =
            if site.keeps_constraints { &call.constraints } else { &Constraints::default() };
        draft.instructions[index] = constrained(&call.ty, Operand::Instruction(phi), constraints);
        start.extend([phi, index]);
    }
    start.extend(move_frame(draft, first_block));
    rest.instructions.splice(..1, start);
    (rest.name, rest.exit) =
        (String::new(), ways.map_or(rest.exit, |[normal, _]| Exit::Jump(normal)));
    rest.position.push(1);
    draft.push_rest(home, rest);

    let body = first_block..rest_id;
    match ways {
        Some([_, handler]) => unwinding::join(draft, body, home, handler),
        None if outer.promises.no_unwind => body.for_each(|block| unwinding::forbid(draft, block)),
        None => {}
    }
    true
}

/// Allocates the stack objects of the callee that starts at `entry` once, in the caller's entry. Gives the
/// instructions that end the lives of those which do not mark them.
fn move_frame(draft: &mut Draft, entry: BlockId) -> Vec<usize> {
    let (mut ends, mut objects, mut kept) = (Vec::new(), Vec::new(), Vec::new());
    for index in std::mem::take(&mut draft.blocks[entry].instructions) {
        match &mut draft.instructions[index].kind {
            Kind::Allocate(allocation) if !allocation.is_on_heap => {
                objects.push(index);
                if !std::mem::replace(&mut allocation.starts_dead, true) {
                    let [start, end] = [Kind::LifetimeStart, Kind::LifetimeEnd].map(|kind| {
                        draft.push(Instruction::new(
                            "",
                            Type::Void,
                            kind,
                            vec![Operand::Instruction(index)],
                        ))
                    });
                    kept.push(start);
                    ends.push(end);
                }
            }
            _ => kept.push(index),
        }
    }
    draft.blocks[entry].instructions = kept;
    draft.blocks[0].instructions.splice(0..0, objects);
    ends
}

//! Guesses which calls of the source the target has inlined. A bad guess costs a proof, and cannot make a wrong one.

mod scopes;
mod splice;
mod unwinding;

use itertools::Itertools;
use pebble_ir::draft::Draft;
use pebble_ir::{Function, Instruction};
use rustc_hash::{FxHashMap, FxHashSet};
use splice::Site;

use crate::inferred::callee_of;

/// A recursive callee could be inlined for ever.
const MAX_SPLICES: usize = 1000;
/// Beyond the instructions that the target has.
const MAX_GROWTH: usize = 20_000;

/// The source with the bodies of the callees of which the target has fewer calls, if there are any.
pub fn expanded(
    [source, target]: [&Function; 2],
    functions: &[Function],
    keeps_constraints: bool,
) -> Option<Function> {
    let remaining = target.instructions.iter().filter_map(|call| Some((callee_of(call)?, call)));
    let remaining = remaining.into_group_map();
    let counts = source.instructions.iter().filter_map(callee_of).counts();
    let has_lost =
        |(name, count): (&&str, &usize)| remaining.get(name).map_or(0, Vec::len) < *count;
    counts.iter().any(has_lost).then_some(())?;
    let bodies: FxHashMap<&str, &Function> =
        functions.iter().map(|function| (function.name.as_str(), function)).collect();
    let (mut draft, mut spliced, mut staying) =
        (Draft::of(source), Vec::new(), FxHashSet::default());
    while spliced.len() < MAX_SPLICES
        && draft.instructions.len()
            < target.instructions.len() + source.instructions.len() + MAX_GROWTH
    {
        let calls = draft.blocks.iter().enumerate().flat_map(|(block, own)| {
            own.instructions.iter().enumerate().map(move |(offset, index)| (block, offset, *index))
        });
        let calls = calls
            .filter_map(|call| Some((*bodies.get(callee_of(&draft.instructions[call.2])?)?, call)))
            .collect_vec();
        let counts = calls.iter().map(|(callee, _)| callee.name.as_str()).counts();
        // A call that has stayed still has its name and its operands.
        let likeness = |callee: &Function, call: &Instruction| {
            let twins = remaining.get(callee.name.as_str()).into_iter().flatten();
            let each = twins.map(|twin| {
                1 + 2 * u8::from(twin.name == call.name) + u8::from(twin.text.0 == call.text.0)
            });
            each.max()
        };
        let in_excess = calls.iter().filter(|(callee, (.., index))| {
            let name = callee.name.as_str();
            counts[name] > remaining.get(name).map_or(0, Vec::len) && !staying.contains(index)
        });
        let Some(&(callee, (block, offset, index))) =
            in_excess.min_by_key(|(callee, (block, _, index))| {
                (likeness(callee, &draft.instructions[*index]), &draft.blocks[*block].position)
            })
        else {
            break;
        };
        let site = Site { block, offset, keeps_constraints };
        if splice::is_possible(source, &draft.instructions[index], callee)
            && splice::splice(&mut draft, &site, callee)
        {
            spliced.push(callee);
        } else {
            staying.insert(index);
        }
    }
    let mut whole = spliced.first().map(|_| draft.finish(source))?;
    let must_progress =
        |callee: &&Function| callee.promises.must_progress || callee.promises.will_return;
    whole.promises.must_progress &= spliced.iter().all(must_progress);
    // Its handlers come along with the personality that they need.
    let personalities = spliced.iter().flat_map(|callee| &callee.unmodelled);
    let personalities =
        personalities.filter(|attribute| attribute.text.starts_with("the personality"));
    whole.unmodelled.extend(personalities.unique().cloned());
    Some(whole).filter(|whole| !whole.is_nested_too_deeply())
}

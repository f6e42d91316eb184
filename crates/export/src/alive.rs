//! The general proof of a rule: its constants are arguments, and its condition is assumed.

use itertools::Itertools;
use pebble_ir::Flag;
use pebble_rules::rule::{ComputedFlag, Condition, Instruction, Kind, NodeId, Rule};

use crate::cases::Case;
use crate::ir::Writer;
use crate::{Names, Refusal, Written};

/// Each doubles the cases to look at.
const MAX_FLAGS_READ: usize = 10;

/// Pairs of `@src_…` and `@tgt_…`: for each instance, one without the flags that the result has only at times, and one for
/// each way in which it gets one of those. With `is_alone`, the first pair is `@src` and `@tgt`.
pub fn proof(written: &Written<'_>, is_alone: bool) -> Result<String, Refusal> {
    let (mut pairs, mut names) = (Vec::new(), Names::default());
    for (name, rule) in written.named_instances() {
        let is_open = |own: &Instruction| {
            own.op
                .immediate()
                .is_some_and(|place| matches!(rule.node(own.operands[place]).kind, Kind::Constant))
        };
        if let Some(own) =
            rule.pattern().filter_map(|(_, node)| node.instruction()).find(|own| is_open(own))
        {
            return Err(Refusal(format!("the constant of `{}` cannot be an argument", own.op)));
        }
        let Ok(plain) = written.plain_case(rule) else { continue };
        // No proof can justify the others.
        let provable = rule.computed_flags().filter(|(_, own)| !Flag::REWRITING.contains(own.flag));
        for goal in [None].into_iter().chain(provable.map(Some)) {
            let name = goal.map_or(name.clone(), |(_, own)| format!("{name}_{}", own.flag));
            for case in weakest_cases(&plain, goal)? {
                let suffix = if is_alone && pairs.is_empty() {
                    String::new()
                } else {
                    format!("_{}", names.fresh(&name))
                };
                pairs.push(pair(&case, goal, &suffix)?);
            }
        }
    }
    if pairs.is_empty() {
        written.plain_case(&written.instances[0])?;
    }
    Ok(format!("; {}\n{}", written.text(), pairs.join("\n")))
}

type Goal<'r> = Option<(NodeId, &'r ComputedFlag)>;

fn conditions<'r>(rule: &'r Rule, goal: Goal<'r>) -> impl Iterator<Item = &'r Condition> {
    [&rule.condition].into_iter().chain(goal.map(|(_, own)| &own.when))
}

/// The sets of the pattern's flags with which the result has the flag of `goal`, but for those that only add to another.
fn weakest_cases<'r>(plain: &Case<'r>, goal: Goal<'r>) -> Result<Vec<Case<'r>>, Refusal> {
    let rule = plain.rule;
    let read = conditions(rule, goal).flat_map(Condition::atoms).filter_map(|atom| match atom {
        Condition::Flag { node, flag, expected: true } if !Flag::REWRITING.contains(*flag) => {
            Some((*node, *flag))
        }
        _ => None,
    });
    let read = read.unique().collect_vec();
    if read.len() > MAX_FLAGS_READ {
        return Err(Refusal(format!("its condition reads more than {MAX_FLAGS_READ} flags")));
    }
    let mut found = Vec::<(Vec<_>, String, Case<'r>)>::new();
    for set in read.into_iter().powerset() {
        let flags = rule.written_flags();
        let mut case = Case { constants: vec![None; rule.nodes.len()], flags, ..plain.clone() };
        for (id, flag) in set.iter().copied().chain(goal.map(|(id, own)| (id, own.flag))) {
            case.flags[id.index()] |= flag;
        }
        let Some(premises) = assuming(&case, goal)?.map(|writer| writer.premises()) else {
            continue;
        };
        if !found
            .iter()
            .any(|(fewer, same, _)| *same == premises && fewer.iter().all(|own| set.contains(own)))
        {
            found.push((set, premises, case));
        }
    }
    Ok(found.into_iter().map(|(.., case)| case).collect())
}

/// `None` if the conditions cannot hold.
fn assuming<'c>(case: &'c Case<'c>, goal: Goal<'c>) -> Result<Option<Writer<'c>>, Refusal> {
    let mut writer = Writer::new(case);
    let may_hold =
        conditions(case.rule, goal).try_fold(true, |all, own| Ok(all && writer.require(own)?))?;
    Ok(may_hold.then_some(writer))
}

fn pair<'c>(case: &'c Case<'c>, goal: Goal<'c>, suffix: &str) -> Result<String, Refusal> {
    let mut source = assuming(case, goal)?.expect("the case was chosen so");
    let old = source.node(case.rule.root)?;
    let mut target = Writer::new(case).like(&source);
    let new = target.node(case.rule.result)?;
    Ok(format!(
        "{}\n{}",
        source.function(&format!("src{suffix}"), &old),
        target.function(&format!("tgt{suffix}"), &new)
    ))
}

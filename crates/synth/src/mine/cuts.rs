//! Cuts small expressions out of functions, and merges the equal ones.

use std::hash::BuildHasher;
use std::sync::Arc;

use itertools::Itertools;
use pebble_ir::{Function, Instruction, Line, Op, Operand, Parameter, Type};
use rustc_hash::{FxBuildHasher, FxHashMap};

const MAX_INSTRUCTIONS: usize = 5;
const MAX_INPUTS: usize = 3;
const MAX_CUTS_PER_ROOT: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    /// Its number among those of the run.
    pub module: usize,
    pub function: Arc<str>,
    instruction: usize,
    pub line: Option<Line>,
}

/// An expression whose instructions all die when its root is replaced.
pub struct Candidate {
    pub function: Function,
    /// The function as text.
    pub key: String,
    pub sites: Vec<Site>,
}

#[derive(Default)]
pub struct Harvest {
    by_key: FxHashMap<String, Candidate>,
}

impl Harvest {
    pub fn add(&mut self, module: usize, function: &Function) {
        let mut uses = vec![0; function.instructions.len()];
        function.operands().filter_map(Operand::as_instruction).for_each(|index| uses[index] += 1);
        let name: Arc<str> = function.name.as_str().into();
        for root in (0..uses.len()).filter(|root| is_eligible(function, *root)) {
            for cut in
                cuts(function, &uses, root).iter().filter_map(|members| extract(function, members))
            {
                let candidate = self.by_key.entry(cut.to_string()).or_insert_with_key(|key| {
                    Candidate { function: cut, key: key.clone(), sites: Vec::new() }
                });
                candidate.sites.push(Site {
                    module,
                    function: name.clone(),
                    instruction: root,
                    line: function.lines.0.get(root).cloned().flatten(),
                });
            }
        }
    }

    /// Part `index`, from zero, of `shards`: the small expressions first, since their rules cover larger
    /// ones, and of those the common first.
    pub fn into_shard(self, index: u64, shards: u64) -> Vec<Candidate> {
        let own = self
            .by_key
            .into_values()
            .filter(|candidate| FxBuildHasher.hash_one(&candidate.key) % shards == index);
        own.sorted_by_cached_key(|candidate| {
            (
                candidate.function.instructions.len(),
                std::cmp::Reverse(candidate.sites.len()),
                candidate.key.clone(),
            )
        })
        .collect()
    }
}

fn is_eligible(function: &Function, index: usize) -> bool {
    let instruction = &function.instructions[index];
    let is_word = |ty: &Type| matches!(ty, Type::Int(..=64));
    let is_plain = |operand: &Operand| {
        is_word(function.type_of(operand))
            && (!matches!(operand, Operand::Constant(_)) || operand.as_integer().is_some())
    };
    instruction.op().is_some_and(|(op, _)| op != Op::Freeze)
        && is_word(&instruction.ty)
        && instruction.operands.iter().all(is_plain)
}

/// Sets of at least two instructions, in order, that hold `root` and all users of each other member.
fn cuts(function: &Function, uses: &[usize], root: usize) -> Vec<Vec<usize>> {
    let mut found = vec![vec![root]];
    for next in 0.. {
        let Some(members) =
            found.get(next).filter(|members| members.len() < MAX_INSTRUCTIONS).cloned()
        else {
            break;
        };
        let operands = members.iter().flat_map(|member| &function.instructions[*member].operands);
        let inside = operands.filter_map(Operand::as_instruction).sorted().dedup_with_count();
        for (_, added) in inside.filter(|(count, index)| {
            *count == uses[*index] && !members.contains(index) && is_eligible(function, *index)
        }) {
            let grown = members.iter().copied().chain([added]).sorted().collect_vec();
            if !found.contains(&grown) && found.len() <= MAX_CUTS_PER_ROOT {
                found.push(grown);
            }
        }
    }
    found.split_off(1)
}

/// The cut as a function, numbered from its root so that equal expressions have equal text.
fn extract(function: &Function, members: &[usize]) -> Option<Function> {
    struct Copier<'a> {
        function: &'a Function,
        members: &'a [usize],
        copies: FxHashMap<Operand, Operand>,
        parameters: Vec<Parameter>,
        instructions: Vec<Instruction>,
    }
    impl Copier<'_> {
        fn copy(&mut self, operand: &Operand) -> Operand {
            let copy = match operand {
                Operand::Constant(_) => return operand.clone(),
                _ if self.copies.contains_key(operand) => return self.copies[operand].clone(),
                Operand::Instruction(index) if self.members.contains(index) => {
                    let old = &self.function.instructions[*index];
                    let operands = old.operands.iter().map(|operand| self.copy(operand)).collect();
                    self.instructions.push(Instruction::new(
                        format!("%v{}", self.instructions.len()),
                        old.ty.clone(),
                        old.kind.clone(),
                        operands,
                    ));
                    Operand::Instruction(self.instructions.len() - 1)
                }
                _ => {
                    self.parameters.push(Parameter::new(
                        format!("%x{}", self.parameters.len()),
                        self.function.type_of(operand).clone(),
                    ));
                    Operand::Parameter(self.parameters.len() - 1)
                }
            };
            self.copies.insert(operand.clone(), copy.clone());
            copy
        }
    }
    let mut copier = Copier {
        function,
        members,
        copies: FxHashMap::default(),
        parameters: Vec::new(),
        instructions: Vec::new(),
    };
    let result = copier.copy(&Operand::Instruction(*members.last()?));
    (1..=MAX_INPUTS)
        .contains(&copier.parameters.len())
        .then(|| Function::straight_line("@src", copier.parameters, copier.instructions, result))
}

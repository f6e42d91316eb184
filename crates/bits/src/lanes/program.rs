//! Compiles terms to steps over slots of lanes.

use rustc_hash::FxHashMap;

use super::kernel::{SLOT_BYTES, Step, Work};
use crate::{Binary, Domain, Graph, Node, Term};

/// Terms of at most 64 bits, ready to run. The first slots hold the inputs.
pub struct Program {
    pub(super) lane_bytes: usize,
    pub(super) slot_count: usize,
    pub(super) constants: Vec<(usize, u64)>,
    pub(super) steps: Vec<Step>,
    pub(super) outputs: Vec<usize>,
    input_widths: Vec<u32>,
}

impl Program {
    /// `None` if a term is wider than 64 bits, or applies an unknown function. A variable that is not an input is zero.
    pub fn compile(graph: &Graph, inputs: &[Term], outputs: &[Term]) -> Option<Self> {
        let mut slots: FxHashMap<Term, usize> = inputs.iter().copied().zip(0..).collect();
        let cone = graph.cone_until(outputs, |term| slots.contains_key(&term));
        let widest = cone.iter().chain(inputs).map(|term| graph.width(term)).max().unwrap_or(1);
        if widest > 64 {
            return None;
        }
        let mut last_user = FxHashMap::default();
        for term in &cone {
            last_user
                .extend(graph.node(*term).operands().into_iter().map(|operand| (operand, *term)));
        }
        outputs.iter().for_each(|output| _ = last_user.remove(output));

        let mut program = Self {
            lane_bytes: widest.div_ceil(8).next_power_of_two() as usize,
            slot_count: inputs.len(),
            constants: Vec::new(),
            steps: Vec::new(),
            outputs: Vec::new(),
            input_widths: inputs.iter().map(|input| graph.width(input)).collect(),
        };
        // Slots are reused, so that a batch stays in the first-level cache.
        let (mut free, mut reusable) = (Vec::new(), FxHashMap::default());
        for term in cone {
            if slots.contains_key(&term) {
                continue;
            }
            let node = graph.node(term);
            if let Node::Apply(..) = node {
                return None;
            }
            let Some(work) = work(graph, &node) else {
                program.constants.push((
                    program.slot_count,
                    graph.known(&term).map_or(0, |value| value.low_word()),
                ));
                slots.insert(term, program.new_slot());
                continue;
            };
            let operands = node.operands();
            let target = free.pop().unwrap_or_else(|| program.new_slot());
            program.steps.push(Step {
                work,
                target,
                sources: [0, 1, 2].map(|index| slots[&operands[index.min(operands.len() - 1)]]),
                width: graph.width(&term),
                source_width: graph.width(&operands[operands.len() - 1]),
            });
            let dying = operands.iter().filter(|operand| last_user.get(operand) == Some(&term));
            free.extend(dying.filter_map(|operand| reusable.remove(operand)));
            slots.insert(term, target);
            reusable.insert(term, target);
        }
        program.outputs = outputs.iter().map(|output| slots[output]).collect();
        Some(program)
    }

    fn new_slot(&mut self) -> usize {
        self.slot_count += 1;
        self.slot_count - 1
    }

    pub fn lanes(&self) -> usize {
        SLOT_BYTES / self.lane_bytes
    }

    pub fn input_widths(&self) -> &[u32] {
        &self.input_widths
    }

    /// The work for one input, in units of one simple step on one byte.
    pub fn cost(&self) -> u64 {
        let weight = |step: &Step| match step.work {
            Work::Binary(Binary::UDiv | Binary::URem) => 12,
            Work::Count(_) | Work::Binary(Binary::UMulOverflow | Binary::SMulOverflow) => 4,
            _ => 1,
        };
        (self.steps.iter().map(weight).sum::<u64>() + 2) * self.lane_bytes as u64
    }

    /// The memory of a batch.
    pub fn bytes(&self) -> usize {
        self.slot_count * SLOT_BYTES
    }
}

fn work(graph: &Graph, node: &Node) -> Option<Work> {
    Some(match *node {
        Node::Variable | Node::Constant(_) | Node::Apply(..) => return None,
        Node::Binary(op, _, amount) => {
            match (op, graph.known(&amount).map(|known| known.low_word())) {
                (Binary::Shl, Some(bits)) if bits < graph.width(&amount).into() => {
                    Work::ShiftLeft(bits as u32)
                }
                (Binary::LShr, Some(bits)) if bits < graph.width(&amount).into() => {
                    Work::Extract(bits as u32)
                }
                _ => Work::Binary(op),
            }
        }
        Node::Count(what, _) => Work::Count(what),
        Node::Choose(..) => Work::Choose,
        Node::Extract { low, .. } => Work::Extract(low),
        Node::Extend { signed: false, .. } | Node::Summary { .. } => Work::Extract(0),
        Node::Extend { signed: true, .. } => Work::SignExtend,
        Node::Concat { .. } => Work::Concat,
    })
}

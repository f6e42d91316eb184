//! A rule at one choice of widths, as terms over its constants, its pattern's flags and its inputs.

use std::cell::RefCell;

use itertools::Itertools;
use pebble_analysis::Fact;
use pebble_bits::{Assignment, Domain, Graph, Term, Terms};
use pebble_interp::{PoisonDividend, Scalar, float, semantics};
use pebble_ir::{Family, Flag, Flags, Op, Shape, Sort};
use pebble_rules::evaluate::{Asked, Bindings, Evaluation, holds};
use pebble_rules::rule::{
    Argument, Condition, Instruction, Kind, Node, NodeId, Rule, WidthId, is_idle_cast,
};

use super::Widths;
use super::choices::{Choices, Open};
use super::containers;
use super::pointers::{self, Object};

/// What is left open beyond what a proof needs.
#[derive(Clone, Copy, Default)]
pub struct Leeway {
    /// Each flag of the pattern may be set.
    pub flags: bool,
    /// The result's constants of more than one bit are variables.
    pub constants: bool,
}

pub struct Encoding<'r, D = Graph> {
    pub graph: D,
    pub rule: &'r Rule,
    pub widths: &'r Widths,
    /// By node. For a `freeze` at the root, its operand; for a container, its field at `focus`; for a branch or
    /// a `switch`, whether it takes its first way or the case in hand.
    pub values: Vec<Scalar<Term>>,
    pub(super) objects: Vec<Option<Object>>,
    focus: Term,
    /// The objects are such as there can be.
    is_possible: Term,
    /// By node: each flag that may be set, and when.
    pub flags: Vec<Vec<(Flag, Term)>>,
    pub(super) choices: Choices,
    /// When a call in the pattern is poison by an attribute such as `range`, which patterns do not see.
    pub annotations: Vec<(NodeId, Term)>,
    /// The pattern matches and the condition holds.
    pub applies: Term,
    /// Each constant of the result, and when it has no value.
    pub undefined_constants: Vec<(NodeId, Term)>,
    source_undefined: Term,
    target_undefined: Term,
    constant_variables: RefCell<Vec<(NodeId, Term)>>,
}

impl<'r, D: Terms> Encoding<'r, D> {
    pub fn over(graph: D, rule: &'r Rule, widths: &'r Widths, leeway: Leeway) -> Self {
        let (never, always) = (graph.bool(false), graph.bool(true));
        let mut encoding = Self {
            values: vec![Scalar { bits: never, poison: never }; rule.nodes.len()],
            flags: vec![Vec::new(); rule.nodes.len()],
            objects: vec![None; rule.nodes.len()],
            focus: graph.variable(32),
            is_possible: always,
            choices: Choices::default(),
            annotations: Vec::new(),
            applies: always,
            undefined_constants: Vec::new(),
            source_undefined: never,
            target_undefined: never,
            constant_variables: RefCell::default(),
            graph,
            rule,
            widths,
        };
        encoding.choices = Choices::new(&encoding.graph, rule);
        encoding.pattern(leeway);
        encoding.applies =
            encoding.graph.and(&encoding.applies, &holds(&encoding, &rule.condition));
        encoding.result(leeway);
        encoding
    }

    fn pattern(&mut self, leeway: Leeway) {
        let (rule, is_exposed) = (self.rule, exposed(self.rule));
        for (id, node) in rule.pattern() {
            let variable = |width: u32| self.graph.variable(width);
            match node.kind {
                Kind::Variable => {
                    self.values[id.index()] =
                        Scalar { bits: variable(self.width(node.width)), poison: variable(1) }
                }
                Kind::Constant => self.values[id.index()].bits = variable(self.width(node.width)),
                Kind::Poison => {
                    self.values[id.index()] = Scalar::poison(&self.graph, self.width(node.width))
                }
                _ => {}
            }
            self.leaf(id);
        }
        for (id, node) in rule.pattern() {
            match &node.kind {
                Kind::Computed(_) => {
                    let is_defined = self.computed(id);
                    self.applies = self.graph.and(&self.applies, &is_defined);
                }
                Kind::Instruction(instruction) => {
                    // A flag that nothing sees only makes the source more poisonous, so unset is the hardest case.
                    // But `nsz` gives a choice, which may not be ours.
                    let condition = |flag: Flag| match instruction.flags.get().contains(flag) {
                        true => Some((flag, self.graph.bool(true))),
                        false => (leeway.flags
                            || is_exposed[id.index()]
                            || is_read(rule, id, flag)
                            || (flag == Flag::NoSignedZeros && id != rule.root))
                            .then(|| (flag, self.graph.variable(1))),
                    };
                    self.flags[id.index()] =
                        instruction.op.flags().iter().filter_map(condition).collect();
                    let undefined = self.instruction(id, instruction);
                    self.source_undefined = self.graph.or(&self.source_undefined, &undefined);
                    if instruction.op.is_call() && is_exposed[id.index()] {
                        let is_violated = self.graph.variable(1);
                        self.annotations.push((id, is_violated));
                        self.values[id.index()] =
                            self.values[id.index()].poisoned_if(&self.graph, &is_violated);
                    }
                }
                Kind::Variable | Kind::Constant | Kind::Poison => {}
            }
        }
    }

    fn result(&mut self, leeway: Leeway) {
        for (id, node) in self.rule.made() {
            if let Kind::Poison = node.kind {
                self.values[id.index()] = Scalar::poison(&self.graph, self.width(node.width));
            }
            self.leaf(id);
            if let Kind::Poison = node.kind {
                continue;
            }
            let Some(instruction) = node.instruction() else {
                if leeway.constants && self.width(node.width) > 1 {
                    self.values[id.index()].bits = self.graph.variable(self.width(node.width));
                    continue;
                }
                let is_defined = self.computed(id);
                self.undefined_constants.push((id, self.graph.not(&is_defined)));
                continue;
            };
            let fixed = instruction.flags.get().iter().map(|flag| (flag, self.graph.bool(true)));
            self.flags[id.index()] = fixed
                .chain(
                    instruction
                        .computed_flags
                        .iter()
                        .map(|computed| (computed.flag, holds(self, &computed.when))),
                )
                .collect();
            let undefined = self.instruction(id, instruction);
            self.target_undefined = self.graph.or(&self.target_undefined, &undefined);
        }
    }

    /// Gives a pointer or a container that is no instruction its object or its field.
    fn leaf(&mut self, id: NodeId) {
        let (g, node) = (&self.graph, self.rule.node(id));
        match (self.rule.family(id), &node.kind) {
            (_, Kind::Instruction(_)) => {}
            (Family::Pointer, Kind::Variable) => {
                self.set_object(id, Some(Object::unknown(g, self.width(node.width))))
            }
            (Family::Pointer, _) => {
                self.set_object(id, Some(Object::of_null(g, self.width(node.width))))
            }
            (Family::Container, _) => {
                self.values[id.index()] =
                    containers::field(g, self.rule, &self.values, id, self.focus)
            }
            _ => {}
        }
    }

    fn set_object(&mut self, id: NodeId, object: Option<Object>) {
        let is_new = self.rule.node(id).instruction().is_none_or(|own| own.op == Op::IntToPtr);
        let is_possible = object.filter(|_| is_new).map(|object| object.is_possible(&self.graph));
        self.is_possible = self.graph.all(is_possible.into_iter().chain([self.is_possible]));
        self.objects[id.index()] = object;
    }

    /// Sets the value of a constant expression, and tells when it is defined.
    fn computed(&mut self, id: NodeId) -> Term {
        let Kind::Computed(expr) = &self.rule.node(id).kind else {
            unreachable!("a result makes only instructions and constants")
        };
        let mut evaluation = Evaluation::new(self);
        let (bits, is_defined) = (evaluation.value(expr), evaluation.is_defined());
        self.values[id.index()].bits = bits;
        is_defined
    }

    /// Sets the value of an instruction, and tells when it is undefined behavior.
    fn instruction(&mut self, id: NodeId, instruction: &Instruction) -> Term {
        let (g, op, width) = (&self.graph, instruction.op, self.width(self.rule.node(id).width));
        let operands =
            instruction.operands.iter().map(|operand| &self.values[operand.index()]).collect_vec();
        let sorts = [instruction.operands[op.typical_operand()], id]
            .map(|node| self.sort(self.rule.node(node).width));
        let undefined = match op {
            Op::Assume => g.or(&operands[0].poison, &g.not(&operands[0].bits)),
            _ if op.is_effect() => operands[0].poison,
            _ => semantics::undefined_behavior(g, op, &operands, PoisonDividend::default())
                .unwrap_or(g.bool(false)),
        };
        let objects =
            instruction.operands.iter().map(|operand| self.objects[operand.index()]).collect_vec();
        let mut object = objects[0].filter(|_| op == Op::Phi);
        self.values[id.index()] = match op {
            Op::Phi | Op::Expect | Op::Assume | Op::Br => *operands[0],
            Op::BrNot => Scalar { bits: g.not(&operands[0].bits), ..*operands[0] },
            Op::Switch => semantics::apply(g, Op::Eq, [], &operands, 1),
            _ if op.shape() == Shape::Insert => {
                containers::field(g, self.rule, &self.values, id, self.focus)
            }
            _ if op.shape() == Shape::Extract => containers::field(
                g,
                self.rule,
                &self.values,
                instruction.operands[0],
                operands[1].bits,
            ),
            _ if !op.is_on_numbers() => {
                let value;
                (value, object) =
                    pointers::apply(g, op, |flag| self.flag(id, flag), &operands, &objects, width);
                value
            }
            Op::Freeze if id == self.rule.root => *operands[0],
            Op::Freeze => operands[0].frozen(g, &self.choices.of_freeze(g, id, width)),
            _ if is_idle_cast(op, sorts[0], sorts[1]) => *operands[0],
            _ if !op.is_on_integers() => {
                let choices = if op.may_choose() {
                    self.choices.of_float(g, self.rule, id)
                } else {
                    Vec::new()
                };
                float::apply(g, op, &|flag| self.flag(id, flag), &choices, sorts, &operands)
            }
            _ => semantics::apply(g, op, self.flags[id.index()].iter().copied(), &operands, width),
        };
        self.set_object(id, object);
        undefined
    }

    /// The ways in which the rule can be at fault: an undefined constant, undefined behavior, poison, another value.
    pub fn faults(&self) -> [Term; 4] {
        let (g, old, new) = (
            &self.graph,
            &self.values[self.rule.root.index()],
            &self.values[self.rule.result.index()],
        );
        let is_undefined = g.any(self.undefined_constants.iter().map(|(_, when)| *when));
        let runs = g.and_not(
            &g.and(&self.applies, &self.is_possible),
            &g.or(&is_undefined, &self.source_undefined),
        );
        // A `freeze` at the root turns poison into any value that we like, but not into poison.
        let freezes = self.rule.node(self.rule.root).is_freeze();
        let more_poison = if freezes { new.poison } else { g.and_not(&new.poison, &old.poison) };
        let objects =
            self.objects[self.rule.root.index()].zip(self.objects[self.rule.result.index()]);
        let is_same = g.all(
            objects
                .map(|(old, new)| old.is(g, new))
                .into_iter()
                .chain([g.eq(&old.bits, &new.bits)]),
        );
        let differs = g.not(&g.or(&is_same, &old.poison));
        [
            g.and(&self.applies, &is_undefined),
            g.and(&runs, &self.target_undefined),
            g.and(&runs, &more_poison),
            g.and(&runs, &differs),
        ]
    }
}

impl<'r> Encoding<'r> {
    pub fn new(rule: &'r Rule, widths: &'r Widths) -> Self {
        Self::over(Graph::default(), rule, widths, Leeway::default())
    }

    /// Whether the rule is at fault for each of a few likely ways in which the pattern may choose. If it has no
    /// choice, that is whether it is at fault.
    pub fn seems_wrong(&self) -> Term {
        let (g, is_wrong) = (&self.graph, self.graph.any(self.faults()));
        g.all(
            self.choices
                .guesses(g, self.rule)
                .into_iter()
                .map(|guess| g.substitute(is_wrong, guess)),
        )
    }

    /// The flags of the pattern that may allow what the model does not.
    pub(super) fn rewriting_flags(&self) -> impl Iterator<Item = (Flag, Term)> {
        let is_arithmetic = |(_, node): &(NodeId, &Node)| {
            node.instruction().is_some_and(|own| own.op.is_rewritable())
        };
        let flags =
            self.rule.pattern().filter(is_arithmetic).flat_map(|(id, _)| &self.flags[id.index()]);
        flags.copied().filter(|(flag, _)| Flag::REWRITING.contains(*flag))
    }

    /// The rule applies, and the pattern has a proper value.
    pub fn matters(&self) -> Term {
        self.graph.and_not(
            &self.applies,
            &self.graph.or(&self.source_undefined, &self.values[self.rule.root.index()].poison),
        )
    }

    /// The variables that are known when the rule fires: constants and flags.
    pub fn settings(&self) -> Vec<Term> {
        let constants = self.rule.constants().map(|id| self.values[id.index()].bits);
        let flags =
            self.rule.pattern().flat_map(|(id, _)| &self.flags[id.index()]).map(|(_, when)| *when);
        constants.chain(flags.filter(|when| self.graph.known(when).is_none())).collect()
    }

    /// The flags that a node has, among the `values` that [`Self::evaluate`] gives.
    pub fn flags_set(&self, id: NodeId, values: &Assignment) -> Flags {
        let set = self.flags[id.index()].iter().filter(|(_, when)| values[when].is_one());
        set.map(|(flag, _)| *flag).collect()
    }

    /// The value of every node and flag.
    pub fn evaluate(&self, model: &Assignment) -> Assignment {
        let scalars = self.values.iter().flat_map(|value| [value.bits, value.poison]);
        let chosen =
            self.choices.open.iter().flat_map(|Open { word, is_ours, .. }| [*word, *is_ours]);
        let others = self
            .annotations
            .iter()
            .chain(&self.undefined_constants)
            .map(|(_, term)| *term)
            .chain(chosen);
        self.graph.evaluate(
            &scalars
                .chain(self.flags.iter().flatten().map(|(_, when)| *when))
                .chain(others)
                .chain(self.objects.iter().flatten().flat_map(|object| object.0))
                .chain(self.faults())
                .collect_vec(),
            model,
        )
    }
}

fn is_read(rule: &Rule, id: NodeId, flag: Flag) -> bool {
    rule.atoms().any(|atom| match atom {
        Condition::Flag { node, flag: read, .. } => (*node, *read) == (id, flag),
        _ => false,
    })
}

/// For each node, whether its poison is seen other than through the root: by the result, a fact or a `freeze`.
fn exposed(rule: &Rule) -> Vec<bool> {
    let mut is_exposed = vec![false; rule.nodes.len()];
    is_exposed[rule.result.index()] = true;
    for atom in rule.atoms() {
        let Condition::Fact(fact, arguments) = atom else { continue };
        for argument in arguments.iter().filter(|_| !fact.is_about_uses()) {
            if let Argument::Value(id) = argument {
                is_exposed[id.index()] = true;
            }
        }
    }
    for (id, node) in rule.pattern().chain(rule.made()).rev() {
        if is_exposed[id.index()] || node.is_freeze() {
            node.operands().iter().for_each(|operand| is_exposed[operand.index()] = true);
        }
    }
    is_exposed
}

impl<D: Terms> Bindings for Encoding<'_, D> {
    type Domain = D;

    fn domain(&self) -> &D {
        &self.graph
    }

    fn sort(&self, id: WidthId) -> Sort {
        self.widths.get(self.rule, id)
    }

    fn constant(&self, node: NodeId) -> Term {
        self.values[node.index()].bits
    }

    fn flag(&self, node: NodeId, flag: Flag) -> Term {
        self.flags[node.index()]
            .iter()
            .find(|(known, _)| *known == flag)
            .map_or(self.graph.bool(false), |(_, when)| *when)
    }

    fn is_constant(&self, node: NodeId) -> Term {
        let mut variables = self.constant_variables.borrow_mut();
        match (&self.rule.node(node).kind, variables.iter().find(|(known, _)| *known == node)) {
            (Kind::Variable, Some((_, variable))) => *variable,
            (Kind::Variable, None) => {
                variables.push((node, self.graph.variable(1)));
                variables[variables.len() - 1].1
            }
            (kind, _) => self.graph.bool(!matches!(kind, Kind::Instruction(_))),
        }
    }

    fn fact(&self, fact: Fact, arguments: &[Asked<Term>]) -> Term {
        let g = &self.graph;
        let sort = match arguments[0] {
            Asked::Value(node) if fact == Fact::Private => return self.choices.is_private(g, node),
            Asked::Value(node) => self.sort(self.rule.node(node).width),
            Asked::Constant(bits) => g.width(&bits).into(),
        };
        let scalar = |argument: &Asked<Term>| match argument {
            // The root's entry is the operand of its `freeze`, which is never poison and may be anything.
            Asked::Value(node) if *node == self.rule.root && self.rule.node(*node).is_freeze() => {
                None
            }
            Asked::Value(node) => Some(self.values[node.index()]),
            Asked::Constant(bits) => Some(Scalar::defined(g, *bits)),
        };
        arguments
            .iter()
            .map(scalar)
            .collect::<Option<Vec<_>>>()
            .map_or(g.bool(true), |scalars| fact.may_be_reported(g, sort, &scalars))
    }
}

//! Writes the nodes of a rule, in one of its cases, as a function of LLVM IR.

mod conditions;
mod shown;

use std::collections::BTreeSet;

use itertools::Itertools;
use pebble_analysis::Fact;
use pebble_bits::{Bits, Concrete};
use pebble_ir::{Constant, Content, Family, Flag, Flags, Form, Op, Shape, Sort, Type, Typed};
use pebble_rules::evaluate::{Asked, Bindings};
use pebble_rules::matching::is_swapped;
use pebble_rules::rule::{Instruction, Kind, NodeId, WidthId, is_idle_cast};
use rustc_hash::FxHashMap;

use crate::cases::Case;
use crate::{Names, Refusal};

const LANES: u32 = 2;

pub struct Writer<'c> {
    case: &'c Case<'c>,
    names: Names,
    /// Each with its attributes.
    parameters: Vec<(NodeId, Typed, Vec<String>)>,
    lines: Vec<String>,
    /// By node.
    values: Vec<Option<Typed>>,
    /// What has been computed from constants, by its text.
    shared: FxHashMap<String, Typed>,
    /// The functions that it calls, other than intrinsics.
    pub declarations: BTreeSet<String>,
}

impl<'c> Writer<'c> {
    pub fn new(case: &'c Case<'c>) -> Self {
        let rule = case.rule;
        let (names, parameters, lines, shared, declarations) = Default::default();
        let values = vec![None; rule.nodes.len()];
        let mut writer = Self { case, names, parameters, lines, values, shared, declarations };
        let symbols = rule.constants().filter(|id| case.constants[id.index()].is_none());
        for id in rule.variables().chain(symbols) {
            let ty = writer.ty(case.sort(rule.node(id).width));
            let value = Typed { ty, text: format!("%{}", writer.names.fresh(rule.text_of(id))) };
            let attributes = rule.node(id).is_constant().then(|| "noundef".to_owned());
            writer.values[id.index()] = Some(value.clone());
            writer.parameters.push((id, value, attributes.into_iter().collect()));
        }
        writer
    }

    /// Gives the parameters the attributes that they have in `other`.
    pub fn like(mut self, other: &Self) -> Self {
        self.parameters.clone_from(&other.parameters);
        self
    }

    /// All that it takes for granted so far.
    pub fn premises(&self) -> String {
        let assumptions = self.lines.iter().filter(|line| line.contains("@llvm.assume"));
        format!("{} {}", self.parameters_text(), assumptions.format(" "))
    }

    fn parameters_text(&self) -> String {
        let each = self.parameters.iter().map(|(_, Typed { ty, text }, attributes)| {
            format!("{ty} {}", attributes.iter().chain([text]).format(" "))
        });
        each.format(", ").to_string()
    }

    pub fn function(&self, name: &str, result: &Typed) -> String {
        let body: String = self.lines.iter().map(|line| format!("  {line}\n")).collect();
        format!(
            "define {} @{name}({}) {{\n{body}  ret {result}\n}}\n",
            result.ty,
            self.parameters_text()
        )
    }

    /// The pattern's root or the result, with the case's facts and its extra uses.
    pub fn occurrence(&mut self, root: NodeId) -> Result<Typed, Refusal> {
        self.show_facts()?;
        for id in &self.case.extra_uses {
            self.node(*id)?;
        }
        self.node(root)
    }

    pub fn node(&mut self, id: NodeId) -> Result<Typed, Refusal> {
        let (case, node) = (self.case, self.case.rule.node(id));
        let sort = case.sort(node.width);
        let value = match (&self.values[id.index()], &node.kind) {
            (Some(known), _) => return Ok(known.clone()),
            (_, Kind::Instruction(instruction)) => self.instruction(id, instruction)?,
            (_, Kind::Computed(expr)) if id > case.rule.root => self.proved_expression(expr)?,
            (_, Kind::Computed(expr)) => self.assumed_expression(expr)?,
            (_, Kind::Poison) => Typed { ty: self.ty(sort), text: "poison".to_owned() },
            _ => self.constant(sort, case.constant(id)),
        };
        self.values[id.index()] = Some(value.clone());
        if case.extra_uses.contains(&id) {
            let callee = format!("void @use.{}", value.ty.mangled());
            self.declarations.insert(format!("declare {callee}({})\n", value.ty));
            self.lines.push(format!("call {callee}({value})"));
        }
        Ok(value)
    }

    fn instruction(&mut self, id: NodeId, instruction: &Instruction) -> Result<Typed, Refusal> {
        let (case, rule) = (self.case, self.case.rule);
        let (op, operands) = instruction.in_order(id <= rule.root && is_swapped(case.swaps, id));
        let sorts = [operands[op.typical_operand()], id].map(|own| case.sort(rule.node(own).width));
        let operands: Vec<_> = operands.iter().map(|own| self.node(*own)).try_collect()?;
        if is_idle_cast(op, sorts[0], sorts[1]) {
            return Ok(operands[0].clone());
        }
        let is_last = id == rule.root || (id == rule.result && id > rule.root);
        let name = rule.node(id).name.as_deref().unwrap_or(if is_last { "r" } else { stem(op) });
        Ok(self.operation(name, op, case.flags[id.index()], sorts[1], &operands))
    }

    fn operation(
        &mut self,
        name: &str,
        op: Op,
        flags: Flags,
        sort: Sort,
        operands: &[Typed],
    ) -> Typed {
        let ty = self.ty(sort);
        let Form::OverflowField(field) = op.form() else {
            return self.line(name, op.text(flags, "", &ty, operands), ty);
        };
        let both = Type::with_overflow(operands[0].ty.lane_bits());
        let pair = self.line("pair", op.text(flags, "", &both, operands), both);
        self.line(name, format!("extractvalue {pair}, {field}"), ty)
    }

    fn line(&mut self, name: &str, text: String, ty: Type) -> Typed {
        let name = format!("%{}", self.names.fresh(name));
        self.lines.push(format!("{name} = {text}"));
        Typed { ty, text: name }
    }

    /// An operation that is no node of the rule. It is written once.
    fn helper(&mut self, op: Op, sort: Sort, operands: &[Typed]) -> Typed {
        let key = format!("{op} {sort} {}", operands.iter().format(" "));
        if let Some(known) = self.shared.get(&key) {
            return known.clone();
        }
        let name =
            if op.shape() == Shape::Test { "cond".to_owned() } else { format!("c_{}", stem(op)) };
        let value = self.operation(&name, op, Flags::new(), sort, operands);
        self.shared.insert(key, value.clone());
        value
    }

    fn ty(&self, sort: Sort) -> Type {
        match self.case.is_vector {
            true => Type::Vector { lanes: LANES, lane: sort.ty().into() },
            false => sort.ty(),
        }
    }

    fn constant(&self, sort: Sort, bits: Bits) -> Typed {
        let content =
            if sort.family() == Family::Pointer { Content::Zero } else { Content::Bits(bits) };
        let constant = Constant { ty: self.ty(sort), content };
        Typed { text: constant.to_string(), ty: constant.ty }
    }

    fn number(&self, sort: Sort, value: i64) -> Typed {
        self.constant(sort, Bits::signed(sort.width(), value))
    }
}

fn stem(op: Op) -> &'static str {
    if op.form() == Form::Comparison { "cmp" } else { op.spelling() }
}

/// For what has no symbolic constant. No fact is known.
impl Bindings for Case<'_> {
    type Domain = Concrete;

    fn domain(&self) -> &Concrete {
        &Concrete
    }

    fn sort(&self, id: WidthId) -> Sort {
        self.widths.get(self.rule, id)
    }

    fn constant(&self, node: NodeId) -> Bits {
        self.constants[node.index()].clone().expect("the caller has seen that it has a value")
    }

    fn flag(&self, node: NodeId, flag: Flag) -> Bits {
        Bits::bool(self.flags[node.index()].contains(flag))
    }

    fn is_constant(&self, node: NodeId) -> Bits {
        Bits::bool(self.rule.node(node).is_constant())
    }

    fn fact(&self, _: Fact, _: &[Asked<Bits>]) -> Bits {
        Bits::bool(false)
    }
}

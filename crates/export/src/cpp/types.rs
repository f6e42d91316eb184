//! The names of values, their types and widths, and the tests of those that PatternMatch does not make.

use itertools::Itertools;
use pebble_ir::{Family, Format, Op, Shape, Sort};
use pebble_prove::proof::{STANDARD_WIDTHS, Widths};
use pebble_rules::rule::{Kind, Node, NodeId, Rule, Width, WidthId, is_idle_cast};

use super::{Fold, Helper, spelling};

/// With these, each test of a width that is written here fails somewhere if it can.
const SAMPLE_WIDTHS: [u32; 9] = [1, 2, 3, 8, 16, 24, 32, 64, (1 << 23) - 16];

pub fn samples(rule: &Rule) -> Vec<Widths> {
    let each = rule.width_variables.iter().map(|variable| match rule.family(*variable) {
        Family::Pointer => vec![Sort::pointer(32), Sort::pointer(64)],
        Family::Float => Format::MODELLED.map(Sort::float).to_vec(),
        _ => {
            let fixed = rule.widths.iter().filter_map(|own| {
                if let Width::Fixed(bits) = own { Some(u32::from(bits.to_native())) } else { None }
            });
            let near = fixed.flat_map(|bits| [bits.max(2) - 1, bits, bits + 1]);
            SAMPLE_WIDTHS.into_iter().chain(near).unique().map(Sort::from).collect()
        }
    });
    let is_well_typed = |widths: &Widths| {
        rule.pattern().all(|(_, node)| {
            node.instruction().is_none_or(|own| {
                let operand = rule.node(own.operands[own.op.typical_operand()]).width;
                own.op.accepts(widths.get(rule, operand), widths.get(rule, node.width))
            })
        })
    };
    each.multi_cartesian_product().map(Widths).filter(is_well_typed).collect()
}

impl Fold<'_> {
    /// A pointer to what a node of the pattern has matched.
    pub(super) fn value(&mut self, id: NodeId) -> String {
        let node = self.rule.node(id);
        if id == self.rule.root {
            return "&I".to_owned();
        }
        if !self.values.contains_key(&id) {
            let name = match (&node.kind, node.name.as_deref()) {
                (Kind::Constant, Some(name)) => self.fresh(&format!("{name}_op")),
                (_, Some(name)) => self.fresh(name),
                (Kind::Instruction(own), _) => self.fresh(own.op.spelling()),
                _ => self.fresh("op"),
            };
            self.values.insert(id, name);
        }
        self.values[&id].clone()
    }

    pub(super) fn member(&mut self, id: NodeId, call: &str) -> String {
        if id == self.rule.root {
            format!("I.{call}")
        } else {
            format!("{}->{call}", self.value(id))
        }
    }

    /// The type of a node, from a value that is bound anyway if one is sure to have it.
    fn type_of(&mut self, id: NodeId) -> String {
        let rule = self.rule;
        // Operands and a result that LLVM's verifier keeps of one type.
        let groups = rule.pattern().filter_map(|(own, node)| {
            let operands = node.operands().iter().copied();
            match node.instruction()?.op.shape() {
                Shape::Uniform(_) => Some(operands.chain([own]).collect_vec()),
                Shape::Select => Some(operands.skip(1).chain([own]).collect_vec()),
                Shape::Test | Shape::ThreeWay => Some(operands.collect_vec()),
                _ => None,
            }
        });
        let (groups, mut same) = (groups.collect_vec(), vec![id]);
        while let Some(more) = groups
            .iter()
            .filter(|group| group.iter().any(|own| same.contains(own)))
            .flatten()
            .find(|own| !same.contains(own))
        {
            same.push(*more);
        }
        let rank = |own: &NodeId| {
            (
                *own != rule.root,
                !matches!(rule.node(*own).kind, Kind::Variable),
                rule.node(*own).is_constant(),
                *own,
            )
        };
        self.member(same.into_iter().min_by_key(rank).unwrap_or(id), "getType()")
    }

    /// That of a node of the result: a vector if the root is one.
    pub(super) fn ty(&mut self, id: WidthId) -> String {
        let (rule, width) = (self.rule, self.rule.widths[id.index()]);
        let lane = match width {
            _ if rule.widths[rule.node(rule.root).width.index()] == width => {
                return "I.getType()".to_owned();
            }
            Width::Of(node) if !self.has_select() => return self.type_of(node),
            Width::Of(node) => format!("{}->getScalarType()", self.type_of(node)),
            Width::Format(index) => {
                format!("Builder.get{}Ty()", spelling::format(Format::MODELLED[usize::from(index)]))
            }
            _ => format!("Builder.getIntNTy({})", self.width(id)),
        };
        format!("I.getType()->getWithNewType({lane})")
    }

    /// A number, or a variable.
    pub(super) fn width(&mut self, id: WidthId) -> String {
        let (rule, width) = (self.rule, self.rule.widths[id.index()]);
        let (Width::Of(node) | Width::BitsOf(node)) = width else {
            return width.sort(|_| unreachable!("it is fixed")).width().to_string();
        };
        if let Some((_, name, _)) = self.widths.iter().find(|(own, ..)| *own == Width::Of(node)) {
            return name.clone();
        }
        let value = match rule.family(node) {
            Family::Pointer => "Q.DL.getPointerSizeInBits()".to_owned(),
            _ => format!("{}->getScalarSizeInBits()", self.type_of(node)),
        };
        let name = self.fresh(rule.width_name(node).unwrap_or("Width"));
        self.widths.push((Width::Of(node), name.clone(), value));
        name
    }

    /// Whether `holds` of the sorts of `ids` wherever the pattern matches.
    pub(super) fn is_sure<const N: usize>(
        &self,
        ids: [WidthId; N],
        holds: impl Fn([Sort; N]) -> bool,
    ) -> bool {
        self.samples.iter().all(|widths| holds(ids.map(|id| widths.get(self.rule, id))))
    }

    /// That LLVM accepts `op` from one width to the other, or that it does nothing.
    pub(super) fn acceptance(&mut self, op: Op, [from, to]: [WidthId; 2]) -> Option<String> {
        if self.is_sure([from, to], |[from, to]| op.accepts(from, to) || is_idle_cast(op, from, to))
        {
            return None;
        }
        let is_float = op.families() == [Family::Float; 2];
        let (narrow, wide) = if op.shape() == Shape::Narrow { (to, from) } else { (from, to) };
        Some(match op.shape() {
            Shape::Widen | Shape::Narrow if is_float => {
                format!(
                    "({} < {} || {} == {})",
                    self.width(narrow),
                    self.width(wide),
                    self.ty(from),
                    self.ty(to)
                )
            }
            Shape::Widen | Shape::Narrow => {
                format!("{} <= {}", self.width(narrow), self.width(wide))
            }
            Shape::ThreeWay => format!("{} >= 2", self.width(to)),
            Shape::Uniform(_) => format!("{} % 16 == 0", self.width(to)),
            _ => format!("{} == {}", self.width(from), self.width(to)),
        })
    }

    fn has_select(&self) -> bool {
        self.rule
            .pattern()
            .any(|(_, node)| node.instruction().is_some_and(|own| own.op.shape() == Shape::Select))
    }

    pub(super) fn type_tests(&mut self, is_for_all_widths: bool) -> Vec<String> {
        let (rule, mut tests) = (self.rule, Vec::new());
        for (family, helper, name) in [
            (Family::Float, Helper::KeepsDenormals, "keepsDenormals"),
            (Family::Pointer, Helper::HasPlainPointers, "hasPlainPointers"),
        ] {
            if rule.pattern().chain(rule.made()).any(|(id, _)| rule.family(id) == family) {
                self.helpers.insert(helper);
                tests.push(format!("{name}(*I.getFunction())"));
            }
        }
        // PatternMatch has one matcher for each of these, whatever the family.
        let is_generic = |op: Op| {
            op.is_comparison()
                || op == Op::Freeze
                || op.on_addresses().is_some()
                || matches!(op.shape(), Shape::Select | Shape::Reinterpret)
        };
        let is_integer = |id: NodeId| {
            let mut same =
                rule.pattern().filter(|(_, node)| rule.widths[node.width.index()] == Width::Of(id));
            let is_special =
                |node: &Node| node.instruction().is_some_and(|own| !is_generic(own.op));
            same.any(|(own, node)| {
                matches!(node.kind, Kind::Constant | Kind::Computed(_))
                    || is_special(node)
                    || rule
                        .pattern()
                        .any(|(_, user)| is_special(user) && user.operands().contains(&own))
            })
        };
        for id in rule.width_variables.iter().copied() {
            tests.extend(match rule.family(id) {
                Family::Integer if is_integer(id) => None,
                Family::Integer => Some(format!("{}->isIntOrIntVectorTy()", self.type_of(id))),
                Family::Float => {
                    Some(format!("{}->getScalarType()->isIEEELikeFPTy()", self.type_of(id)))
                }
                _ => Some(format!("{} == Builder.getPtrTy()", self.type_of(id))),
            });
            if rule.family(id) == Family::Integer && !is_for_all_widths {
                let width = self.width(rule.node(id).width);
                let small =
                    (1..).zip(STANDARD_WIDTHS).take_while(|(next, own)| next == own).count();
                let others =
                    STANDARD_WIDTHS[small..].iter().map(|own| format!(" || {width} == {own}"));
                tests.push(format!("{width} <= {small}{}", others.format("")));
            }
        }
        let is_offset = |(id, _): &(NodeId, &Node)| {
            let adds_it = |user: &Node| {
                user.instruction().is_some_and(|own| own.op == Op::PtrAdd && own.operands[1] == *id)
            };
            rule.pattern().any(|(_, user)| adds_it(user))
        };
        let offsets = rule.pattern().filter(is_offset).map(|(id, _)| id);
        let casts = rule.pattern().filter(|(_, node)| {
            node.instruction().is_some_and(|own| own.op.shape() == Shape::Reinterpret)
        });
        let both_sides = casts.flat_map(|(id, node)| [id, node.operands()[0]]);
        for id in rule.sized.iter().copied().chain(offsets).chain(both_sides) {
            tests.extend(self.has_its_width(id));
        }
        tests.extend(self.lane_tests());
        for (_, node) in rule.made() {
            let Some(own) = node.instruction() else { continue };
            tests.extend(self.acceptance(
                own.op,
                [rule.node(own.operands[own.op.typical_operand()]).width, node.width],
            ));
        }
        tests
    }

    fn has_its_width(&mut self, id: NodeId) -> Option<String> {
        let (width, ty) = (self.rule.node(id).width, self.type_of(id));
        match self.rule.widths[width.index()] {
            Width::Of(other) => {
                let other = self.type_of(other);
                let lane = if self.has_select() { "->getScalarType()" } else { "" };
                (other != ty).then(|| format!("{ty}{lane} == {other}{lane}"))
            }
            Width::Format(index) => Some(format!(
                "{ty}->getScalarType()->is{}Ty()",
                spelling::format(Format::MODELLED[usize::from(index)])
            )),
            _ => Some(format!("{ty}->isIntOrIntVectorTy({})", self.width(width))),
        }
    }

    /// A `select` of vectors may have a scalar condition, and a `getelementptr` a vector for its index.
    fn lane_tests(&mut self) -> Vec<String> {
        let (rule, mut tests) = (self.rule, Vec::new());
        let selects = |nodes: &mut dyn Iterator<Item = (NodeId, &Node)>| {
            let each = nodes.filter_map(|(_, node)| {
                node.instruction().filter(|own| own.op.shape() == Shape::Select)
            });
            each.map(|own| own.operands[0]).collect_vec()
        };
        let taken = rule.made().flat_map(|(_, node)| {
            let is_select = node.instruction().is_some_and(|own| own.op.shape() == Shape::Select);
            node.operands().iter().copied().skip(usize::from(is_select))
        });
        let taken = taken
            .chain([rule.result])
            .filter(|id| *id <= rule.root && !rule.node(*id).is_constant())
            .collect_vec();
        let makes_condition = selects(&mut rule.made()).iter().any(|id| *id > rule.root);
        for condition in selects(&mut rule.pattern()) {
            if makes_condition || taken.iter().any(|id| rule.depends_on(condition, *id)) {
                tests.push(format!(
                    "{}->isVectorTy() == I.getType()->isVectorTy()",
                    self.type_of(condition)
                ));
            }
        }
        if rule.families.contains(&Family::Pointer) {
            tests.push("!I.getType()->isVectorTy()".to_owned());
        }
        tests
    }
}

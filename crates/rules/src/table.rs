//! Rule tables: the built-in ones and users' files, joined in priority order.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use pebble_interp::Op;

use crate::diagnostic::Diagnostic;
use crate::matching::tree::Tree;
use crate::rule::Rule;
use crate::source::Source;

macro_rules! files {
    ($($path:literal),*) => {
        &[$(($path, include_str!(concat!("../../../", $path)))),*]
    };
}

/// Each table's name, and the names and texts of its files.
const BUILT_IN: &[(&str, &[(&str, &str)])] = &[
    ("base", files!["rules/base.rules"]),
    (
        "extended",
        files![
            "rules/base.rules",
            "rules/extended/constants.rules",
            "rules/extended/casts.rules",
            "rules/extended/compare.rules",
            "rules/extended/compare-pairs.rules",
            "rules/extended/logic.rules",
            "rules/extended/shifts.rules",
            "rules/extended/arithmetic.rules",
            "rules/extended/select.rules",
            "rules/extended/minmax.rules"
        ],
    ),
    ("missed", files!["examples/missed-folds.rules", "rules/missed.rules"]),
];

pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|(name, _)| *name)
}

/// Rules in priority order, with their decision tree.
#[derive(Debug)]
pub struct Table {
    rules: Vec<Rule>,
    is_built_in: Vec<bool>,
    tree: Tree,
}

impl Table {
    /// Loads built-in tables by name and files by path. An earlier one has priority.
    pub fn load(names: &[impl AsRef<str>]) -> Result<Self, Vec<Diagnostic>> {
        faultless(Self::load_what_parses(names))
    }

    /// Like [`Self::load`], but gives the well-formed rules beside the faults.
    pub fn load_what_parses(names: &[impl AsRef<str>]) -> (Self, Vec<Diagnostic>) {
        let mut sources = Vec::new();
        for name in names.iter().map(AsRef::as_ref) {
            match BUILT_IN.iter().find(|(known, _)| *known == name) {
                Some((_, files)) => sources
                    .extend(files.iter().map(|(name, text)| Ok((Source::new(name, text), true)))),
                None => sources.push(read_file(Path::new(name)).map(|source| (source, false))),
            }
        }
        Self::from_sources(sources)
    }

    /// A table of a user's rules.
    ///
    /// ```
    /// use pebble_rules::{Source, Table};
    /// let source = Source::new("my.rules", "same : for op in and or  (op x x) => x");
    /// assert_eq!(Table::parse(source).unwrap().rules().len(), 2);
    /// ```
    pub fn parse(source: Arc<Source>) -> Result<Self, Vec<Diagnostic>> {
        faultless(Self::from_sources(vec![Ok((source, false))]))
    }

    fn from_sources(
        sources: Vec<Result<(Arc<Source>, bool), Diagnostic>>,
    ) -> (Self, Vec<Diagnostic>) {
        let (mut rules, mut is_built_in, mut faults) = (Vec::new(), Vec::new(), Vec::new());
        for source in sources {
            match source {
                Ok((source, built_in)) => {
                    let (parsed, found) = crate::language::parse(&source);
                    rules.extend(parsed);
                    faults.extend(found);
                    is_built_in.resize(rules.len(), built_in);
                }
                Err(unreadable) => faults.push(unreadable),
            }
        }
        (Self { tree: Tree::new(&rules), rules, is_built_in }, faults)
    }

    pub(crate) fn of_rule(rule: &Rule) -> Self {
        let rules = vec![rule.clone()];
        Self { tree: Tree::new(&rules), rules, is_built_in: vec![false] }
    }

    /// For each rule as it is written, the indices of its instances.
    pub fn written_rules(&self) -> Vec<Range<usize>> {
        let mut start = 0;
        let instances = self.rules.chunk_by(|a, b| Arc::ptr_eq(&a.origin, &b.origin));
        instances
            .map(|instances| {
                start += instances.len();
                start - instances.len()..start
            })
            .collect()
    }

    #[inline]
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// Whether the rule at `index` comes with Pebble, whose tests prove it.
    #[inline]
    pub fn is_built_in(&self, index: usize) -> bool {
        self.is_built_in[index]
    }

    #[inline]
    pub fn has_rules_for(&self, op: Op) -> bool {
        self.tree.start(op).is_some()
    }

    /// How many instructions deep the deepest pattern is.
    pub fn depth(&self) -> usize {
        let depth = |rule: &Rule| {
            let mut depths = Vec::new();
            for (_, node) in rule.pattern() {
                depths.push(
                    node.operands()
                        .iter()
                        .map(|operand| depths[operand.index()] + 1)
                        .max()
                        .unwrap_or(0),
                );
            }
            depths[rule.root.index()]
        };
        self.rules.iter().map(depth).max().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }
}

fn faultless((table, faults): (Table, Vec<Diagnostic>)) -> Result<Table, Vec<Diagnostic>> {
    if faults.is_empty() { Ok(table) } else { Err(faults) }
}

fn read_file(path: &Path) -> Result<Arc<Source>, Diagnostic> {
    Source::read(path).map_err(|fault| match path.exists() {
        true => fault,
        false => fault.note(format!(
            "the built-in tables are: {}",
            built_in_names().collect::<Vec<_>>().join(", ")
        )),
    })
}

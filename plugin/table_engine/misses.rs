//! Where rules almost apply, once none does: as remarks, and for `pebble rules explain`.

use itertools::Itertools;
use pebble_ir::Op;
use pebble_llvm::pass::Reporter;
use pebble_llvm::{Function, Instruction, Value};
use pebble_rules::Table;
use pebble_rules::matching::{Distance, Miss, may_miss, swap_sets};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Applied, TableEngine};

/// By operation, the rules to ask about: each with the index of its first instance, and with the instances that
/// start there.
pub struct Candidates(Vec<Vec<(usize, Vec<Instance>)>>);

struct Instance {
    index: usize,
    swap_sets: Vec<u64>,
}

impl Candidates {
    pub fn of(table: &Table) -> Self {
        let written = table.written_rules();
        let at = |op: &Op| {
            let each = written.iter().map(|instances| {
                let near = instances.clone().filter(|index| may_miss(table.rule(*index), *op));
                (
                    instances.start,
                    near.map(|index| Instance { index, swap_sets: swap_sets(table.rule(index)) })
                        .collect_vec(),
                )
            });
            each.filter(|(_, near)| !near.is_empty()).collect()
        };
        Self(Op::ALL.iter().map(at).collect())
    }
}

fn instructions(function: Function<'_>) -> impl Iterator<Item = Instruction<'_>> {
    function.blocks().flat_map(|block| block.instructions())
}

/// The place of each instruction in its function.
pub fn numbered(function: Function<'_>) -> FxHashMap<Instruction<'_>, usize> {
    instructions(function).zip(0..).collect()
}

impl<'m, 'r> TableEngine<'m, 'r> {
    /// Gives `each` the nearest miss of each written rule at each instruction that can be reached.
    fn misses(&mut self, mut each: impl FnMut(&Self, Instruction<'m>, usize, Miss<'r, Value<'m>>)) {
        let rules = self.site.rules;
        let table = &rules.permits.table;
        let candidates = rules.candidates.get_or_init(|| Candidates::of(table));
        // What was known before the last rewrites may be less.
        self.site.facts.take();
        for at in self.site.ir.order().iter().flat_map(|block| block.instructions()) {
            let root = self.site.ir.see(*at);
            self.site.at = *at;
            for (written, instances) in
                root.class.op().into_iter().flat_map(|op| &candidates.0[op as usize])
            {
                let misses = instances.iter().filter_map(|own| {
                    Miss::nearest(&self.site, table.rule(own.index), &own.swap_sets, &root)
                });
                if let Some(miss) = misses.min_by_key(|miss| miss.distance) {
                    each(self, at, *written, miss);
                }
            }
        }
    }

    /// Of a user's rule, all but one part of the pattern has to be there. Of a built-in one, all.
    pub fn remark_on_misses(&mut self, reporter: Reporter<'m>) {
        self.misses(|engine, at, index, miss| {
            let (permits, Distance { missing, differing, .. }) =
                (&engine.site.rules.permits, miss.distance);
            let allowed = u8::from(!permits.is_built_in(index) && miss.present > 1);
            if missing.saturating_add(differing) <= allowed {
                let (name, reasons) =
                    (permits.table.rule(index).name(), miss.reasons(&engine.site).join("; "));
                if engine.site.compile.is_news((
                    engine.site.ir.function().value().name(),
                    at.source_line(),
                    name,
                    &reasons,
                )) {
                    reporter.missed(at, name, &reasons);
                }
            }
        });
    }

    /// Lines of fields with tabs between: `fired` or `missed`, the rule, the instruction's number in `places` unless a
    /// rule has made it, and for a miss its distance and its reasons. There are at most `limit` misses of a rule.
    pub fn explanation(
        &mut self,
        places: &FxHashMap<Instruction<'m>, usize>,
        limit: usize,
    ) -> String {
        let place = |at: &Instruction<'m>| places.get(at).map(usize::to_string).unwrap_or_default();
        let mut lines = String::new();
        for (at, applied) in &self.applications {
            if let Applied::Rule(index) = applied {
                lines += &format!("fired\t{index}\t{}\n", place(at));
            }
        }
        // One that was changed in its place is no longer what its text says.
        let changed: FxHashSet<_> = self.applications.iter().map(|(at, _)| *at).collect();
        let mut nearest = FxHashMap::<usize, Vec<(Distance, String)>>::default();
        self.misses(|engine, at, index, miss| {
            let kept = nearest.entry(index).or_default();
            let rank = kept.partition_point(|(distance, _)| *distance <= miss.distance);
            if rank < limit {
                let Distance { missing, differing, unmet } = miss.distance;
                let reasons = miss.reasons(&engine.site).join("\t");
                let line = format!(
                    "missed\t{index}\t{}\t{missing}\t{differing}\t{unmet}\t{reasons}\n",
                    if changed.contains(&at) { String::new() } else { place(&at) }
                );
                kept.insert(rank, (miss.distance, line));
                kept.truncate(limit);
            }
        });
        lines.extend(nearest.into_values().flatten().map(|(_, line)| line));
        lines
    }
}

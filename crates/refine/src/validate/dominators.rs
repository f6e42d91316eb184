//! Which regions control must pass through to reach which.

use std::ops::Range;

use super::regions::Regions;

pub struct Dominators {
    /// Each region's immediate dominator. The entry's is itself.
    above: Vec<usize>,
    /// Each region's place in a preorder of that tree, up to the end of those that it dominates.
    spans: Vec<Range<usize>>,
}

impl Dominators {
    pub fn new(regions: &Regions) -> Self {
        let (above, order) = (immediate(regions), regions.in_order());
        let mut sizes = vec![1; above.len()];
        order[1..].iter().rev().for_each(|region| sizes[above[*region]] += sizes[*region]);
        let (mut spans, mut free) = (vec![0..sizes[0]; above.len()], vec![1; above.len()]);
        for &region in &order[1..] {
            let start = free[above[region]];
            spans[region] = start..start + sizes[region];
            (free[above[region]], free[region]) = (spans[region].end, start + 1);
        }
        Self { above, spans }
    }

    pub fn dominates(&self, upper: usize, lower: usize) -> bool {
        self.spans[upper].contains(&self.spans[lower].start)
    }

    /// `region` and its dominators, the nearest first.
    pub fn upwards(&self, region: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(region), |region| (*region != 0).then(|| self.above[*region]))
    }
}

/// By the method of Cooper, Harvey and Kennedy.
fn immediate(regions: &Regions) -> Vec<usize> {
    let (mut above, order) = (vec![None; regions.count()], regions.in_order());
    above[0] = Some(0);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &region in &order[1..] {
            let common = |mut a: usize, mut b: usize| {
                while a != b {
                    let lower = if regions.head(a) > regions.head(b) { &mut a } else { &mut b };
                    *lower = above[*lower].unwrap_or(0);
                }
                a
            };
            let found = regions.predecessors[region]
                .iter()
                .copied()
                .filter(|before| above[*before].is_some())
                .reduce(common);
            has_changed |= std::mem::replace(&mut above[region], found) != found;
        }
    }
    above.into_iter().map(|region| region.unwrap_or(0)).collect()
}

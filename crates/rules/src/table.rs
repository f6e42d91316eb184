//! Images, joined in priority order.

use std::ops::Range;
use std::sync::Arc;

use pebble_ir::Op;

use crate::{Diagnostic, DriverSteps, Image, Rule, Source};

/// The rules of all its images are numbered in one run.
#[derive(Default)]
pub struct Table {
    /// Each with the number of its first rule.
    parts: Vec<(usize, Image)>,
}

impl Table {
    /// ```
    /// use pebble_rules::{Source, Table};
    /// let source = Source::new("my.rules", "same : for op in and or  (op x x) => x");
    /// assert_eq!(Table::parse(source).unwrap().rules().count(), 2);
    /// ```
    pub fn parse(source: Arc<Source>) -> Result<Self, Vec<Diagnostic>> {
        let (image, faults) = Image::compile(&[source]);
        if faults.is_empty() { Ok(Self { parts: vec![(0, image)] }) } else { Err(faults) }
    }

    /// Adds rules that come after all so far.
    pub fn push(&mut self, image: Image) {
        let first = self.parts.last().map_or(0, |(first, image)| first + image.rules().len());
        self.parts.push((first, image));
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.parts.iter().flat_map(|(_, image)| image.rules())
    }

    /// Which of the images has the rule at `index`.
    #[inline]
    pub fn part_of(&self, index: usize) -> usize {
        self.parts.partition_point(|(first, _)| *first <= index) - 1
    }

    #[inline]
    pub fn rule(&self, index: usize) -> &Rule {
        &self.instances(index..index + 1)[0]
    }

    /// One of the [`Self::written_rules`], or a part of it.
    #[inline]
    pub fn instances(&self, indices: Range<usize>) -> &[Rule] {
        let (first, image) = &self.parts[self.part_of(indices.start)];
        &image.rules()[indices.start - first..indices.end - first]
    }

    /// For each rule as it is written, the indices of its instances.
    pub fn written_rules(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let written = (self.parts.iter())
            .flat_map(|(_, image)| image.rules().chunk_by(|a, b| a.origin.id() == b.origin.id()));
        let indices = |instances: &[Rule]| {
            end += instances.len();
            end - instances.len()..end
        };
        written.map(indices).collect()
    }

    pub fn has_rules_for(&self, op: Op) -> bool {
        self.parts.iter().any(|(_, image)| image.tree().start(op).is_some())
    }

    pub fn steps(&self) -> DriverSteps {
        self.parts
            .iter()
            .map(|(_, image)| DriverSteps::from_u32_truncated(image.tree().steps.to_native()))
            .collect()
    }

    /// Whether its rules have only operations on integers.
    pub fn is_on_integers(&self) -> bool {
        self.parts.iter().all(|(_, image)| image.tree().is_on_integers)
    }

    /// How many instructions deep the deepest pattern is.
    pub fn depth(&self) -> usize {
        self.parts.iter().map(|(_, image)| image.tree().depth.into()).max().unwrap_or(0)
    }

    pub(crate) fn parts(&self) -> &[(usize, Image)] {
        &self.parts
    }
}

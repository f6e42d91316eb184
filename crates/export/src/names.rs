//! Names that are safe in IR and in C++, and that differ.

use itertools::Itertools;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Names(FxHashSet<String>);

impl Names {
    pub(crate) fn avoiding<'a>(taken: impl IntoIterator<Item = &'a str>) -> Self {
        Self(taken.into_iter().map(str::to_ascii_lowercase).collect())
    }

    /// The ASCII words of `wish`, and a number if need be. FileCheck's variables and C++'s functions change the
    /// case and the underscores, so those do not make a name new.
    pub fn fresh(&mut self, wish: &str) -> String {
        let words = wish.split(|letter: char| !letter.is_ascii_alphanumeric());
        let mut stem = words.filter(|word| !word.is_empty()).join("_");
        if !stem.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
            stem.insert(0, 'v');
        }
        let joint = if stem.ends_with(|letter: char| letter.is_ascii_digit()) { "_" } else { "" };
        let mut names =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}{joint}{number}")));
        let is_new = |name: &String| self.0.insert(name.replace('_', "").to_ascii_lowercase());
        names.find(is_new).expect("the numbers do not end")
    }
}

/// `add_one` as `AddOne`.
pub(crate) fn capitalized(name: &str) -> String {
    let words = name.split('_').filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect()
}

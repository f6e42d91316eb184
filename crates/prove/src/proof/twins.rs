//! Instances of a rule that ask the solver the same, as those for `eq` and `ne` often do.

use pebble_bits::{Domain, Term, Terms};
use pebble_rules::Rule;
use pebble_solver::Simplifier;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Widths;
use super::encoding::Encoding;

/// The proved questions, in one graph: there, equal ones are the same terms.
#[derive(Default)]
pub struct Twins {
    terms: Simplifier,
    /// By their place among a question's variables, and their width.
    variables: FxHashMap<(usize, u32), Term>,
    proved: FxHashSet<Vec<Term>>,
}

impl Twins {
    pub fn has_proved(&mut self, rule: &Rule, widths: &Widths) -> bool {
        !self.proved.is_empty() && {
            let question = self.question(rule, widths);
            self.proved.contains(&question)
        }
    }

    pub fn add(&mut self, rule: &Rule, widths: &Widths) {
        let question = self.question(rule, widths);
        self.proved.insert(question);
    }

    /// The faults, and the choices that are ours.
    fn question(&mut self, rule: &Rule, widths: &Widths) -> Vec<Term> {
        let encoding = Encoding::new(rule, widths);
        let (g, mut places) = (&encoding.graph, 0..);
        let roots = [&encoding.faults()[..], &encoding.choices.ours(g)].concat();
        let copies = g.translate(&self.terms, &roots, Default::default(), |own| {
            let key = (places.next().unwrap_or_default(), g.width(&own));
            *self.variables.entry(key).or_insert_with(|| self.terms.variable(key.1))
        });
        roots.iter().map(|root| copies[root]).collect()
    }
}

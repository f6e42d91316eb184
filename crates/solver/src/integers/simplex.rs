//! Whether linear inequalities have a solution in rational numbers that are not negative. Each monomial counts
//! as a variable of its own. It is the dual simplex method, with Bland's rule and without fractions.

use std::rc::Rc;

use dashu_int::IBig;
use rustc_hash::FxHashMap;

use super::polynomial::{Monomial, Polynomial, combination, common_divisor};
use crate::Budget;

/// The decisions that something rests on, one bit for each.
pub type Reasons = u128;
/// A monomial, or what is left of an inequality. Zero is the number one.
type Id = u32;

const CELLS_PER_WORK: u64 = 12;

/// `scale` times a variable is this sum of variables that have no row, and are zero in the solution at hand.
struct Row {
    scale: IBig,
    sum: Vec<(Id, IBig)>,
}

#[derive(Clone)]
pub struct Simplex {
    ids: Rc<FxHashMap<Monomial, Id>>,
    /// By id.
    variables: Vec<(Option<Rc<Row>>, Reasons)>,
}

impl Row {
    fn new(mut scale: IBig, mut sum: Vec<(Id, IBig)>) -> Self {
        let divisor = common_divisor([&scale].into_iter().chain(sum.iter().map(|(_, own)| own)));
        if !divisor.is_one() {
            sum.iter_mut().map(|(_, own)| own).chain([&mut scale]).for_each(|own| *own /= &divisor);
        }
        Self { scale, sum }
    }

    fn constant(&self) -> Option<&IBig> {
        self.sum.first().filter(|(id, _)| *id == 0).map(|(_, value)| value)
    }

    /// With `row` in the place of the variable `id`, if it has that.
    fn substituted(&self, id: Id, row: &Self) -> Option<Self> {
        let weight = &self.sum[self.sum.binary_search_by_key(&id, |(own, _)| *own).ok()?].1;
        let mut sum = combination([&row.scale, weight], [&self.sum, &row.sum]);
        sum.retain(|(own, _)| *own != id);
        Some(Self::new(&self.scale * &row.scale, sum))
    }
}

impl Default for Simplex {
    fn default() -> Self {
        Self {
            ids: Rc::new([(Monomial::new(), 0)].into_iter().collect()),
            variables: vec![(None, 0)],
        }
    }
}

impl Simplex {
    pub fn monomials(&self) -> impl Iterator<Item = &Monomial> {
        self.ids.keys()
    }

    /// In the solution at hand, as a fraction with a positive denominator.
    pub fn value(&self, polynomial: &Polynomial) -> (IBig, IBig) {
        let (mut numerator, mut denominator) = (polynomial.constant(), IBig::ONE);
        for (monomial, weight) in polynomial.open_terms() {
            let row = self.ids.get(monomial).and_then(|id| self.variables[*id as usize].0.as_ref());
            if let Some((row, constant)) = row.and_then(|row| Some((row, row.constant()?))) {
                numerator = numerator * &row.scale + weight * constant * &denominator;
                denominator *= &row.scale;
            }
        }
        (numerator, denominator)
    }

    pub fn is_negative(&self, polynomial: &Polynomial) -> bool {
        self.value(polynomial).0 < IBig::ZERO
    }

    fn id(&mut self, monomial: &Monomial) -> Id {
        self.ids.get(monomial).copied().unwrap_or_else(|| {
            Rc::make_mut(&mut self.ids).insert(monomial.clone(), self.variables.len() as Id);
            self.variables.push((None, 0));
            self.variables.len() as Id - 1
        })
    }

    /// Adds that `polynomial` is not negative. An error tells why there is then no solution.
    pub fn add(
        &mut self,
        polynomial: &Polynomial,
        reasons: Reasons,
        budget: &Budget,
    ) -> Result<(), Reasons> {
        let mut sum: Vec<_> = polynomial
            .terms()
            .iter()
            .map(|(monomial, weight)| (self.id(monomial), weight.clone()))
            .collect();
        sum.sort_unstable();
        let ids: Vec<Id> = sum.iter().map(|(id, _)| *id).collect();
        let mut row = Row::new(IBig::ONE, sum);
        for id in ids {
            row = self.variables[id as usize]
                .0
                .as_ref()
                .and_then(|own| row.substituted(id, own))
                .unwrap_or(row);
        }
        let mut cells = row.sum.len() as u64;
        self.variables.push((Some(Rc::new(row)), reasons));
        let result = self.restore(&mut cells);
        _ = budget.spend(1 + cells / CELLS_PER_WORK);
        result
    }

    fn restore(&mut self, cells: &mut u64) -> Result<(), Reasons> {
        let is_negative =
            |row: &mut Rc<Row>| row.constant().is_some_and(|constant| *constant < IBig::ZERO);
        while let Some((leaving, row)) = (0..)
            .zip(&mut self.variables)
            .find_map(|(id, (row, _))| Some((id, row.take_if(is_negative)?)))
        {
            let Some((entering, weight)) = row.sum.iter().find(|(_, weight)| *weight > IBig::ZERO)
            else {
                let ids = row.sum.iter().map(|(id, _)| *id).chain([leaving]);
                return Err(ids.fold(0, |reasons, id| reasons | self.variables[id as usize].1));
            };
            let mut sum =
                combination([&IBig::NEG_ONE, &row.scale], [&row.sum, &[(leaving, IBig::ONE)]]);
            sum.retain(|(id, _)| id != entering);
            let solved = Row::new(weight.clone(), sum);
            for own in self.variables.iter_mut().filter_map(|(row, _)| row.as_mut()) {
                if let Some(new) = own.substituted(*entering, &solved) {
                    *cells += new.sum.len() as u64;
                    *own = Rc::new(new);
                }
            }
            self.variables[*entering as usize].0 = Some(Rc::new(solved));
        }
        Ok(())
    }
}

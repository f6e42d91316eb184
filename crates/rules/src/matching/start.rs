//! The top of the tree for one operation. Its first two operands pick the branches to follow by a
//! lookup, since tests on them one by one are where most of a walk's jumps would be mispredicted.

use std::hint::select_unpredictable;

use pebble_analysis::{Class, Seen, special};
use pebble_ir::Op;
use rkyv::{Archive, Serialize};

use super::key::{self, INTEGER, KINDS};
use super::order::{Register, Test};
use super::tree::{GrowingBranch, Priority};

#[derive(Archive, Serialize)]
#[rkyv(archived = Start)]
pub struct GrowingStart {
    /// The best first.
    heads: Vec<GrowingHead>,
    /// For each 64 of them.
    sieves: Vec<Sieve>,
    #[rkyv(with = rkyv::with::Skip)]
    tests: Vec<[Option<Test>; 2]>,
}

/// The patterns that ask the same of the first two operands.
#[derive(Archive, Serialize)]
#[rkyv(archived = Head)]
pub struct GrowingHead {
    /// The arity of each, if they look into it, and otherwise zero.
    pub arities: [u8; 2],
    pub branch: GrowingBranch,
}

/// Sets of heads.
#[derive(Archive, Serialize)]
struct Sieve {
    /// Those that let the two operands differ.
    apart: u64,
    /// Those that a kind passes as the first operand, and as the second.
    by_kind: [[u64; 2]; KINDS],
}

impl GrowingStart {
    pub fn new() -> Self {
        Self { heads: Vec::new(), sieves: Vec::new(), tests: Vec::new() }
    }

    /// Takes from `tests` those that the lookup decides, and gives the branch for the others.
    pub fn follow(
        &mut self,
        op: Op,
        tests: &mut Vec<(Register, Test)>,
        priority: Priority,
    ) -> &mut GrowingBranch {
        let own = [1, 2].map(|register: Register| {
            let index = tests.iter().position(|(tested, _)| {
                *tested == register && usize::from(register) <= op.arity()
            })?;
            Some(match tests[index].1 {
                Test::Literal(value) if !(-1..=1).contains(&value) => Test::Constant,
                _ => tests.remove(index).1,
            })
        });
        let index = self
            .tests
            .iter()
            .position(|known| *known == own)
            .unwrap_or_else(|| self.add(own, priority));
        &mut self.heads[index].branch
    }

    fn add(&mut self, tests: [Option<Test>; 2], priority: Priority) -> usize {
        let (index, bit) = (self.heads.len(), 1 << (self.heads.len() % 64));
        self.sieves.extend((bit == 1).then_some(Sieve { apart: 0, by_kind: [[0; 2]; KINDS] }));
        let sieve = &mut self.sieves[index / 64];
        sieve.apart |= if matches!(tests[1], Some(Test::SameAs(_))) { 0 } else { bit };
        for (kind, sets) in sieve.by_kind.iter_mut().enumerate() {
            for (set, test) in sets.iter_mut().zip(tests) {
                *set |= if test.is_none_or(|test| passes(kind, test)) { bit } else { 0 };
            }
        }
        let arities =
            tests.map(|test| if let Some(Test::Opcode(op)) = test { op.arity() as u8 } else { 0 });
        self.heads.push(GrowingHead { arities, branch: GrowingBranch::new(priority) });
        self.tests.push(tests);
        index
    }
}

fn passes(kind: usize, test: Test) -> bool {
    let is = |bit: u8| kind >= INTEGER && (kind - INTEGER) as u8 & bit != 0;
    match test {
        Test::Opcode(op) => kind == op as usize,
        Test::Constant => kind >= INTEGER,
        Test::Poison => kind == usize::from(Class::POISON.0),
        Test::Literal(0) => is(special::ZERO),
        Test::Literal(1) => is(special::ONE),
        Test::Literal(_) => is(special::ALL_ONES),
        Test::SameAs(_) => true,
    }
}

impl Start {
    /// Gives `each` the heads that the first two operands pass, best first, for as long as it returns true.
    #[inline(always)]
    pub fn each_passed<V: Eq>(
        &self,
        a: &Seen<V>,
        b: &Seen<V>,
        mut each: impl FnMut(&Head) -> bool,
    ) {
        let (first, second) = (key::kind(a), key::kind(b));
        let alike = select_unpredictable(a.value == b.value, u64::MAX, 0);
        for (index, sieve) in self.sieves.iter().enumerate() {
            let mut bits =
                sieve.by_kind[first][0] & sieve.by_kind[second][1] & (sieve.apart | alike);
            while bits != 0 {
                if !each(&self.heads[64 * index + bits.trailing_zeros() as usize]) {
                    return;
                }
                bits &= bits - 1;
            }
        }
    }
}

//! Arithmetic facts that stand in for multipliers and dividers, whose circuits SAT solvers find hardest.
//! Each holds for all inputs; `tests/properties/simplifier.rs` checks that by enumeration.
//!
//! Their equations and differences bypass the simplifier, which would fold those that it can prove: the solver has to see them.

use itertools::Itertools;
use pebble_bits::Binary::{Mul, SMulOverflow, UDiv, UMulOverflow, URem};
use pebble_bits::{Binary, Bits, Domain, Graph, Node, Term};

use super::Simplifier;

/// Lemmas relate pairs, so only this many products, and as many quotients, get any.
const MAX_RELATED: usize = 10;
const MAX_SCALINGS: usize = 2;

/// A product or a quotient of any kind.
pub fn is_arithmetic(graph: &Graph, term: Term) -> bool {
    matches!(graph.node(term), Node::Binary(Mul | UDiv | URem | UMulOverflow | SMulOverflow, ..))
}

pub fn has_hard_terms(graph: &Graph, goal: Term) -> bool {
    graph.cone(&[goal]).into_iter().any(|term| is_arithmetic(graph, term))
}

/// Facts about the products and quotients beneath `goal` that hold for all inputs.
pub fn lemmas(d: &Simplifier, goal: Term) -> Vec<Term> {
    let cone = d.graph.cone(&[goal]);
    let operands = |ops: &[Binary]| {
        let of = |term: &Term| match d.graph.node(*term) {
            Node::Binary(op, a, b) if ops.contains(&op) => Some((a, b)),
            _ => None,
        };
        cone.iter().filter_map(of).unique().take(MAX_RELATED).collect_vec()
    };
    let (divisions, mut signed) = (operands(&[UDiv, URem]), operands(&[SMulOverflow]));
    let mut products = operands(&[Mul, UMulOverflow, SMulOverflow]);
    for product in scalings(d, &divisions) {
        products.push(product);
        signed.push(product);
    }
    let mut lemmas = Vec::new();
    for &(x, y) in signed.iter().filter(|_| !divisions.is_empty()) {
        let [a, b, product] =
            [x, y, d.mul(&x, &y)].map(|term| d.choose(&d.is_negative(&term), &d.neg(&term), &term));
        let signs_differ = d.xor(&d.is_negative(&x), &d.is_negative(&y));
        let has_sign =
            d.or(&d.is_zero(&product), &d.graph.eq(&d.is_negative(&d.mul(&x, &y)), &signs_differ));
        lemmas.push(d.or(
            &d.binary(SMulOverflow, &x, &y),
            &d.all([fits(d, a, b), d.graph.eq(&d.mul(&a, &b), &product), has_sign]),
        ));
        products.push((a, b));
    }
    let same_width =
        |first: &(Term, Term), second: &(Term, Term)| d.width(&first.0) == d.width(&second.0);
    for (index, product) in products.iter().enumerate() {
        lemmas.extend(of_product(d, *product));
        for other in products[..index].iter().filter(|other| same_width(product, other)) {
            lemmas.extend(
                [*other, (other.1, other.0)]
                    .into_iter()
                    .flat_map(|other| of_two_products(d, *product, other, !signed.is_empty())),
            );
        }
    }
    for (index, division) in divisions.iter().enumerate() {
        lemmas.extend(of_division(d, *division));
        for other in divisions[..index].iter().filter(|other| same_width(division, other)) {
            lemmas.extend(of_two_divisions(d, *division, *other));
        }
        for &(x, y) in products.iter().filter(|product| same_width(division, product)) {
            lemmas.extend(
                [(x, y), (y, x)].map(|product| of_division_and_product(d, *division, product)),
            );
        }
    }
    lemmas
}

/// The constant shifts that feed a division, as products: `x << 5` is `x * 32`, and also `(x << 3) * 4`.
fn scalings(d: &Simplifier, divisions: &[(Term, Term)]) -> Vec<(Term, Term)> {
    let shift = |term: Term| match d.graph.node(term) {
        Node::Binary(Binary::Shl, x, amount) => Some((x, d.known(&amount)?.low_word(), term)),
        _ => None,
    };
    let operands = divisions.iter().flat_map(|(a, b)| [*a, *b]).collect_vec();
    let shifts =
        d.graph.cone(&operands).into_iter().filter_map(shift).take(MAX_SCALINGS).collect_vec();
    let scaled = |&(x, amount, _): &(Term, u64, Term)| {
        let lesser = shifts.iter().find(|other| other.0 == x && other.1 < amount);
        let (factor, rest) = lesser.map_or((x, amount), |other| (other.2, amount - other.1));
        (factor, d.constant(Bits::power_of_two(d.width(&x), rest as u32)))
    };
    shifts.iter().map(scaled).collect()
}

fn fits(d: &Simplifier, x: Term, y: Term) -> Term {
    d.not(&d.binary(UMulOverflow, &x, &y))
}

fn of_product(d: &Simplifier, (x, y): (Term, Term)) -> Vec<Term> {
    let product = d.mul(&x, &y);
    let is_odd = |term: &Term| d.extract(term, 0, 1);
    let of_factor = |x: Term, y: Term| {
        [
            d.implies(
                &d.is_zero(&x),
                &d.all([
                    d.is_zero(&product),
                    fits(d, x, y),
                    d.not(&d.binary(SMulOverflow, &x, &y)),
                ]),
            ),
            d.implies(
                &d.graph.eq(&x, &d.like(&x, 1)),
                &d.and(&d.graph.eq(&product, &y), &fits(d, x, y)),
            ),
            d.implies(&d.graph.eq(&x, &d.like(&x, -1)), &d.graph.eq(&product, &d.neg(&y))),
            d.implies(&d.and_not(&fits(d, x, y), &d.is_zero(&x)), &d.ule(&y, &product)),
            d.implies(&d.and(&is_odd(&x), &d.is_zero(&product)), &d.is_zero(&y)),
        ]
    };
    let has_zero_factor = d.or(&d.is_zero(&x), &d.is_zero(&y));
    let has_sign = d.and_not(
        &d.graph.eq(&d.is_negative(&product), &d.xor(&d.is_negative(&x), &d.is_negative(&y))),
        &d.is_zero(&product),
    );
    let shared = [
        d.graph.eq(&is_odd(&product), &d.and(&is_odd(&x), &is_odd(&y))),
        d.any([d.binary(SMulOverflow, &x, &y), has_zero_factor, has_sign]),
    ];
    shared.into_iter().chain(of_factor(x, y)).chain(of_factor(y, x)).collect()
}

fn of_two_products(
    d: &Simplifier,
    (x, y): (Term, Term),
    (u, v): (Term, Term),
    with_signed: bool,
) -> Vec<Term> {
    let (p, q) = (d.mul(&x, &y), d.mul(&u, &v));
    let agree = |op: Binary| d.graph.eq(&d.binary(op, &x, &y), &d.binary(op, &u, &v));
    let grows = |(x, y, p): (Term, Term, Term), (u, v, q): (Term, Term, Term)| {
        d.implies(
            &d.all([d.ule(&x, &u), d.ule(&y, &v), fits(d, u, v)]),
            &d.and(&fits(d, x, y), &d.ule(&p, &q)),
        )
    };
    let both_fit_signed =
        d.not(&d.or(&d.binary(SMulOverflow, &x, &y), &d.binary(SMulOverflow, &u, &v)));
    let cancels = |x: Term, u: Term, y: Term, v: Term| {
        let is_injective =
            d.any([d.extract(&y, 0, 1), d.and(&fits(d, x, y), &fits(d, u, v)), both_fit_signed]);
        d.implies(
            &d.all([d.graph.eq(&y, &v), d.is_nonzero(&y), is_injective, d.graph.eq(&p, &q)]),
            &d.graph.eq(&x, &u),
        )
    };
    let signed_order = |x: Term, u: Term, y: Term, v: Term| {
        let keeps_order = d
            .graph
            .eq(&d.slt(&p, &q), &d.choose(&d.is_negative(&y), &d.slt(&u, &x), &d.slt(&x, &u)));
        d.implies(&d.all([d.graph.eq(&y, &v), d.is_nonzero(&y), both_fit_signed]), &keeps_order)
    };
    let mut lemmas = vec![
        d.implies(
            &d.and(&d.graph.eq(&x, &u), &d.graph.eq(&y, &v)),
            &d.all([Mul, UMulOverflow, SMulOverflow].map(agree)),
        ),
        grows((x, y, p), (u, v, q)),
        grows((u, v, q), (x, y, p)),
        cancels(x, u, y, v),
        cancels(y, v, x, u),
    ];
    if with_signed {
        lemmas.extend([signed_order(x, u, y, v), signed_order(y, v, x, u)]);
    }
    lemmas
}

fn of_division(d: &Simplifier, (a, b): (Term, Term)) -> [Term; 6] {
    let (q, r, one) = (d.udiv(&a, &b), d.urem(&a, &b), d.like(&a, 1));
    let half = d.lshr(&a, &one);
    [
        d.choose(
            &d.is_zero(&b),
            &d.and(&d.is_zero(&d.not(&q)), &d.graph.eq(&r, &a)),
            &d.and(&d.ult(&r, &b), &d.ule(&q, &a)),
        ),
        d.choose(
            &d.ult(&a, &b),
            &d.and(&d.is_zero(&q), &d.graph.eq(&r, &a)),
            &d.and(&d.is_nonzero(&q), &d.ule(&r, &d.graph.sub(&a, &b))),
        ),
        d.implies(&d.graph.eq(&b, &one), &d.graph.eq(&q, &a)),
        d.implies(&d.ult(&one, &b), &d.ule(&q, &half)),
        d.implies(&d.and(&d.ule(&b, &a), &d.ult(&half, &b)), &d.graph.eq(&q, &one)),
        d.implies(&d.graph.eq(&q, &one), &d.graph.eq(&r, &d.graph.sub(&a, &b))),
    ]
}

fn of_two_divisions(d: &Simplifier, (a, b): (Term, Term), (c, e): (Term, Term)) -> [Term; 4] {
    let (q, r, s, t) = (d.udiv(&a, &b), d.urem(&a, &b), d.udiv(&c, &e), d.urem(&c, &e));
    let same_quotient = d.and(&d.graph.eq(&b, &e), &d.graph.eq(&q, &s));
    [
        d.implies(
            &d.and(&d.graph.eq(&a, &c), &d.graph.eq(&b, &e)),
            &d.and(&d.graph.eq(&q, &s), &d.graph.eq(&r, &t)),
        ),
        d.implies(&d.and(&d.ule(&a, &c), &d.ule(&e, &b)), &d.ule(&q, &s)),
        d.implies(&d.and(&d.ule(&c, &a), &d.ule(&b, &e)), &d.ule(&s, &q)),
        d.implies(
            &same_quotient,
            &d.and(
                &d.graph.eq(&d.ult(&a, &c), &d.ult(&r, &t)),
                &d.graph.eq(&d.ult(&c, &a), &d.ult(&t, &r)),
            ),
        ),
    ]
}

fn of_division_and_product(d: &Simplifier, (a, b): (Term, Term), (x, y): (Term, Term)) -> Term {
    let (q, r, product) = (d.udiv(&a, &b), d.urem(&a, &b), d.mul(&x, &y));
    let reaches = d.and(&fits(d, x, y), &d.ule(&product, &a));
    let rest = d.graph.sub(&a, &product);
    let facts = [
        d.graph.eq(&reaches, &d.ule(&x, &q)),
        d.graph.eq(&d.and(&reaches, &d.ult(&rest, &b)), &d.graph.eq(&x, &q)),
        d.implies(&d.graph.eq(&x, &q), &d.graph.eq(&r, &rest)),
    ];
    d.implies(&d.and(&d.graph.eq(&b, &y), &d.is_nonzero(&b)), &d.all(facts))
}

//! Instructions that move or combine lanes. Each lane has its own poison.

use pebble_bits::{Bits, Domain};
use pebble_ir::Op;

use crate::{Lane, Lanes, Scalar, semantics};

fn is_lane<D: Domain>(d: &D, index: &D::Word, lane: usize) -> D::Word {
    let number = Bits::new(d.width(index), lane as u64);
    if number.to_u64() == Some(lane as u64) {
        d.eq(index, &d.constant(number))
    } else {
        d.bool(false)
    }
}

fn poison_like<D: Domain>(d: &D, lane: &Lane<D::Word>) -> Lane<D::Word> {
    lane.map(|word| d.like(word, 0)).poisoned_if(d, &d.bool(true))
}

/// Poison if the index is, or is out of range.
pub fn extract<D: Domain>(
    d: &D,
    vector: &[Lane<D::Word>],
    index: &Scalar<D::Word>,
) -> Lane<D::Word> {
    let none = poison_like(d, &vector[0]);
    let picked = match d.known(&index.bits) {
        Some(lane) => {
            lane.to_u64().and_then(|lane| vector.get(lane as usize)).cloned().unwrap_or(none)
        }
        None => vector.iter().enumerate().fold(none, |other, (lane, then)| {
            Lane::choose(d, &is_lane(d, &index.bits, lane), then, &other)
        }),
    };
    picked.poisoned_if(d, &index.poison)
}

pub fn insert<D: Domain>(
    d: &D,
    vector: &[Lane<D::Word>],
    element: &Lane<D::Word>,
    index: &Scalar<D::Word>,
) -> Lanes<D::Word> {
    let hits: Vec<_> = (0..vector.len()).map(|lane| is_lane(d, &index.bits, lane)).collect();
    let no_lane = d.or(&index.poison, &d.not(&d.any(hits.iter().cloned())));
    vector
        .iter()
        .zip(&hits)
        .map(|(old, hit)| Lane::choose(d, hit, element, old).poisoned_if(d, &no_lane))
        .collect()
}

pub fn shuffle<D: Domain>(
    d: &D,
    first: &[Lane<D::Word>],
    second: &[Lane<D::Word>],
    mask: &[Option<u32>],
) -> Lanes<D::Word> {
    let pick = |lane: &Option<u32>| match lane.map(|lane| lane as usize) {
        Some(lane) => first.get(lane).unwrap_or_else(|| &second[lane - first.len()]).clone(),
        None => poison_like(d, &first[0]),
    };
    mask.iter().map(pick).collect()
}

/// The same bits in lanes of `width`. A lane is poison if one that it overlaps is.
pub fn regroup<D: Domain>(
    d: &D,
    lanes: &[Scalar<D::Word>],
    width: u32,
    is_first_highest: bool,
) -> Vec<Scalar<D::Word>> {
    let old_width = d.width(&lanes[0].bits);
    let lane_from = |start: u32| {
        let pieces = (start / old_width..(start + width).div_ceil(old_width)).map(|index| {
            let old = &lanes
                [if is_first_highest { lanes.len() - 1 - index as usize } else { index as usize }];
            let (low, high) =
                (start.max(index * old_width), (start + width).min((index + 1) * old_width));
            Scalar {
                bits: d.extract(&old.bits, low - index * old_width, high - low),
                poison: old.poison.clone(),
            }
        });
        let joined = pieces.reduce(|low, high| Scalar {
            bits: d.concat(&high.bits, &low.bits),
            poison: d.or(&low.poison, &high.poison),
        });
        joined.expect("a lane has at least one bit")
    };
    let mut regrouped: Vec<_> =
        (0..old_width * lanes.len() as u32).step_by(width as usize).map(lane_from).collect();
    if is_first_highest {
        regrouped.reverse();
    }
    regrouped
}

pub fn reduce<D: Domain>(d: &D, op: Op, lanes: &[Scalar<D::Word>]) -> Scalar<D::Word> {
    let width = d.width(&lanes[0].bits);
    lanes[1..]
        .iter()
        .fold(lanes[0].clone(), |total, lane| semantics::apply(d, op, [], &[&total, lane], width))
}

//! Instructions that move or combine lanes. Each lane has its own poison.

use pebble_bits::{Bits, Domain};
use pebble_ir::Op;

use super::Value;
use crate::{Scalar, semantics};

fn is_lane<D: Domain>(d: &D, index: &D::Word, lane: usize) -> D::Word {
    let number = Bits::new(d.width(index), lane as u64);
    if number.to_u64() == Some(lane as u64) {
        d.eq(index, &d.constant(number))
    } else {
        d.bool(false)
    }
}

/// Poison if the index is, or is out of range.
pub fn extract<D: Domain>(
    d: &D,
    vector: &[Scalar<D::Word>],
    index: &Scalar<D::Word>,
) -> Scalar<D::Word> {
    let none = Scalar::poison(d, d.width(&vector[0].bits));
    let pick =
        |other, (lane, scalar)| Scalar::choose(d, &is_lane(d, &index.bits, lane), scalar, &other);
    vector.iter().enumerate().fold(none, pick).poisoned_if(d, &index.poison)
}

pub fn insert<D: Domain>(
    d: &D,
    vector: &[Scalar<D::Word>],
    element: &Scalar<D::Word>,
    index: &Scalar<D::Word>,
) -> Value<D::Word> {
    let hits: Vec<_> = (0..vector.len()).map(|lane| is_lane(d, &index.bits, lane)).collect();
    let no_lane = d.or(&index.poison, &d.not(&d.any(hits.iter().cloned())));
    vector
        .iter()
        .zip(&hits)
        .map(|(old, hit)| Scalar::choose(d, hit, element, old).poisoned_if(d, &no_lane))
        .collect()
}

pub fn shuffle<D: Domain>(
    d: &D,
    first: &[Scalar<D::Word>],
    second: &[Scalar<D::Word>],
    mask: &[Option<u32>],
) -> Value<D::Word> {
    let pick = |lane: &Option<u32>| match lane.map(|lane| lane as usize) {
        Some(lane) => first.get(lane).unwrap_or_else(|| &second[lane - first.len()]).clone(),
        None => Scalar::poison(d, d.width(&first[0].bits)),
    };
    mask.iter().map(pick).collect()
}

/// The same bits in lanes of `width`, the first lane lowest. A lane is poison if one that it overlaps is.
pub fn regroup<D: Domain>(d: &D, lanes: &[Scalar<D::Word>], width: u32) -> Value<D::Word> {
    let old_width = d.width(&lanes[0].bits);
    let lane_from = |start: u32| {
        let pieces = (start / old_width..(start + width).div_ceil(old_width)).map(|index| {
            let (old, old_start) = (&lanes[index as usize], index * old_width);
            let (low, high) = (start.max(old_start), (start + width).min(old_start + old_width));
            Scalar {
                bits: d.extract(&old.bits, low - old_start, high - low),
                poison: old.poison.clone(),
            }
        });
        let joined = pieces.reduce(|low, high| Scalar {
            bits: d.concat(&high.bits, &low.bits),
            poison: d.or(&low.poison, &high.poison),
        });
        joined.expect("a lane has at least one bit")
    };
    (0..old_width * lanes.len() as u32).step_by(width as usize).map(lane_from).collect()
}

pub fn reduce<D: Domain>(d: &D, op: Op, lanes: &[Scalar<D::Word>]) -> Scalar<D::Word> {
    let width = d.width(&lanes[0].bits);
    lanes[1..]
        .iter()
        .fold(lanes[0].clone(), |total, lane| semantics::apply(d, op, [], &[&total, lane], width))
}

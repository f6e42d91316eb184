//! Whether a pointer is not null, where no object lies at null.

use pebble_ir::{Flag, Op};

use crate::{Class, Flow, Seen, special};

/// A question looks at no more values than this.
const MAX_VALUES: usize = 12;

/// With a `place`, what is true when that runs counts too.
pub fn is_nonnull<C: Flow>(code: &C, pointer: &Seen<C::Value>, place: Option<C::Value>) -> bool {
    explore(code, pointer, place, &mut { MAX_VALUES })
}

fn explore<C: Flow>(
    code: &C,
    pointer: &Seen<C::Value>,
    place: Option<C::Value>,
    steps: &mut usize,
) -> bool {
    let Some(left) = steps.checked_sub(1).filter(|_| pointer.class != Class::NUMBER) else {
        return false;
    };
    *steps = left;
    let mut is_known = code.is_promised_nonnull(pointer.value);
    if let Some(at) = place.filter(|_| !is_known) {
        code.assumptions(pointer.value, at, |comparison, other| {
            is_known |= comparison == Op::Ne && other.special & special::ZERO != 0
        });
    }
    is_known
        || match pointer.class.op() {
            Some(Op::PtrAdd | Op::Gep) => {
                !pointer.flags().is_disjoint(Flag::InBounds | Flag::Nuw)
                    && explore(code, &code.operands(pointer)[0], place, steps)
            }
            Some(Op::PSelect) => {
                code.operands(pointer)[1..].iter().all(|arm| explore(code, arm, place, steps))
            }
            Some(Op::Phi) if code.all_operands(pointer.value).nth(left).is_none() => {
                // An input may be of an earlier round of a loop, of which the place says nothing.
                let mut are_all = true;
                code.alternatives(pointer.value, |input| {
                    are_all = are_all && explore(code, &input, None, steps)
                }) && are_all
            }
            _ => false,
        }
}

//! The loops over lanes. One source is compiled for each vector width, and chosen at run time.
#![allow(unsafe_code)]

use bytemuck::{Pod, Zeroable};
use num_traits::{PrimInt, WrappingAdd, WrappingMul, WrappingSub};

use crate::{Binary, Count, low_mask};

pub const SLOT_BYTES: usize = 2048;
/// The loops take this many registers at a time.
const UNROLL: usize = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Slot([u8; SLOT_BYTES]);

impl Slot {
    #[inline(always)]
    pub fn lanes<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    #[inline(always)]
    pub fn lanes_mut<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Work {
    Binary(Binary),
    Count(Count),
    Choose,
    ShiftLeft(u32),
    /// The bits from this one up.
    Extract(u32),
    SignExtend,
    Concat,
}

/// In every slot the bits above the term's width are zero. `target` is none of the `sources`.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub work: Work,
    pub target: usize,
    pub sources: [usize; 3],
    pub width: u32,
    /// That of the last operand.
    pub source_width: u32,
}

/// A vector width, and whether the processor's instructions for it are used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vectors {
    bytes: usize,
    is_native: bool,
}

impl Vectors {
    /// Every width in portable code, which runs anywhere, then those that this processor has.
    pub fn all() -> impl Iterator<Item = Self> {
        let portable = [64, 32, 16].map(|bytes| Self { bytes, is_native: false });
        #[cfg(target_arch = "x86_64")]
        let native = [
            (32, is_x86_feature_detected!("avx2")),
            (
                64,
                is_x86_feature_detected!("avx512bw")
                    && is_x86_feature_detected!("avx512vl")
                    && is_x86_feature_detected!("avx512dq"),
            ),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let native: [(usize, bool); 0] = [];
        portable.into_iter().chain(
            native
                .into_iter()
                .filter(|found| found.1)
                .map(|(bytes, _)| Self { bytes, is_native: true }),
        )
    }

    pub fn best() -> Self {
        Self::all().last().expect("the portable code runs anywhere")
    }

    pub(super) fn run<T: Lane>(self, steps: &[Step], slots: &mut [Slot], bytes: usize) {
        match (self.bytes, self.is_native) {
            // SAFETY: `all` makes a native `Vectors` only for features that it has detected.
            #[cfg(target_arch = "x86_64")]
            (64, true) => unsafe { run_avx512::<T>(steps, slots, bytes) },
            #[cfg(target_arch = "x86_64")]
            (32, true) => unsafe { run_avx2::<T>(steps, slots, bytes) },
            (64, _) => run::<T, 64>(steps, slots, bytes),
            (32, _) => run::<T, 32>(steps, slots, bytes),
            _ => run::<T, 16>(steps, slots, bytes),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw,avx512vl,avx512dq")]
fn run_avx512<T: Lane>(steps: &[Step], slots: &mut [Slot], bytes: usize) {
    run::<T, 64>(steps, slots, bytes);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn run_avx2<T: Lane>(steps: &[Step], slots: &mut [Slot], bytes: usize) {
    run::<T, 32>(steps, slots, bytes);
}

pub trait Lane: PrimInt + WrappingAdd + WrappingSub + WrappingMul + Pod {
    const BITS: u32;

    fn narrow(value: u64) -> Self;
    fn widen(self) -> u64;
    /// `divisor` is not zero.
    fn quotient(self, divisor: Self) -> Self;
    /// The upper half of the full product.
    fn high_product(self, other: Self, signed: bool) -> Self;
}

macro_rules! lane {
    ($lane:ty, $signed:ty, $double:ty, $quotient:expr) => {
        impl Lane for $lane {
            const BITS: u32 = <$lane>::BITS;

            #[inline(always)]
            fn narrow(value: u64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn widen(self) -> u64 {
                self.into()
            }

            #[inline(always)]
            fn quotient(self, divisor: Self) -> Self {
                $quotient(self, divisor)
            }

            #[inline(always)]
            fn high_product(self, other: Self, signed: bool) -> Self {
                let double = |value: Self| {
                    if signed { value as $signed as $double } else { value as $double }
                };
                (double(self).wrapping_mul(double(other)) >> Self::BITS) as Self
            }
        }
    };
}

// Processors divide vectors only in floating point, which is exact here: a quotient that is not an
// integer is further from one than rounding can move it. SAFETY: the quotient fits the lane.
lane!(u8, i8, u16, |a, b| unsafe { (f32::from(a) / f32::from(b)).to_int_unchecked::<i32>() as u8 });
lane!(u16, i16, u32, |a, b| unsafe {
    (f32::from(a) / f32::from(b)).to_int_unchecked::<i32>() as u16
});
lane!(u32, i32, u64, |a, b| unsafe { (f64::from(a) / f64::from(b)).to_int_unchecked::<u32>() });
lane!(u64, i64, u128, |a, b| a / b);

#[inline(always)]
fn run<T: Lane, const REGISTER_BYTES: usize>(steps: &[Step], slots: &mut [Slot], bytes: usize) {
    let lanes = bytes.next_multiple_of(UNROLL * REGISTER_BYTES).min(SLOT_BYTES) / size_of::<T>();
    for step in steps {
        let (below, rest) = slots.split_at_mut(step.target);
        let (target, above) = rest.split_at_mut(1);
        let source = |index: usize| {
            &below
                .get(step.sources[index])
                .unwrap_or_else(|| &above[step.sources[index] - step.target - 1])
                .lanes::<T>()[..lanes]
        };
        execute::<T, REGISTER_BYTES>(
            step,
            &mut target[0].lanes_mut()[..lanes],
            source(0),
            source(1),
            source(2),
        );
    }
}

#[inline(always)]
fn execute<T: Lane, const REGISTER_BYTES: usize>(
    step: &Step,
    target: &mut [T],
    first: &[T],
    second: &[T],
    third: &[T],
) {
    let group = UNROLL * REGISTER_BYTES / size_of::<T>();
    macro_rules! each {
        (|$a:pat_param, $b:pat_param| $lane:expr) => {{
            let sources = first.chunks_exact(group).zip(second.chunks_exact(group));
            for (cells, (first, second)) in target.chunks_exact_mut(group).zip(sources) {
                for (cell, (&$a, &$b)) in cells.iter_mut().zip(first.iter().zip(second)) {
                    *cell = $lane;
                }
            }
        }};
    }
    let (zero, mask) = (T::zero(), T::narrow(low_mask(step.width)));
    let (width, source_mask) =
        (T::narrow(step.source_width.into()), T::narrow(low_mask(step.source_width)));
    let sign = T::narrow(1 << (step.source_width - 1));
    let truth = |holds: bool| T::narrow(holds.into());
    let signed = |value: T| (value ^ sign).wrapping_sub(&sign);
    let amount = |bits: T| (bits.widen() & u64::from(T::BITS - 1)) as usize;
    let fill = |value: T| value.signed_shr(T::BITS - 1);
    match step.work {
        Work::Binary(Binary::Add) => each!(|a, b| a.wrapping_add(&b) & mask),
        Work::Binary(Binary::Sub) => each!(|a, b| a.wrapping_sub(&b) & mask),
        Work::Binary(Binary::Mul) => each!(|a, b| a.wrapping_mul(&b) & mask),
        Work::Binary(Binary::UDiv) => {
            each!(|a, b| a.quotient(b.max(T::one())) | if b == zero { mask } else { zero })
        }
        Work::Binary(Binary::URem) => {
            each!(|a, b| a.wrapping_sub(&a.quotient(b.max(T::one())).wrapping_mul(&b)))
        }
        Work::Binary(Binary::Shl) => {
            each!(|a, b| if b < width { a << amount(b) & mask } else { zero })
        }
        Work::Binary(Binary::LShr) => each!(|a, b| if b < width { a >> amount(b) } else { zero }),
        Work::Binary(Binary::AShr) => {
            each!(|a, b| signed(a).signed_shr(amount(b.min(width - T::one())) as u32) & mask)
        }
        Work::Binary(Binary::And) => each!(|a, b| a & b),
        Work::Binary(Binary::Or) => each!(|a, b| a | b),
        Work::Binary(Binary::Xor) => each!(|a, b| a ^ b),
        Work::Binary(Binary::Eq) => each!(|a, b| truth(a == b)),
        Work::Binary(Binary::Ult) => each!(|a, b| truth(a < b)),
        Work::Binary(Binary::Slt) => each!(|a, b| truth(a ^ sign < b ^ sign)),
        Work::Binary(Binary::UMulOverflow) => each!(|a, b| truth(
            a.high_product(b, false) | a.wrapping_mul(&b) & !source_mask != zero
        )),
        Work::Binary(Binary::SMulOverflow) => each!(|a, b| {
            let (low, high) =
                (signed(a).wrapping_mul(&signed(b)), signed(a).high_product(signed(b), true));
            truth((high ^ fill(low)) | (low ^ signed(low & source_mask)) != zero)
        }),
        Work::Count(Count::Ones) => each!(|a, _| T::narrow(a.count_ones().into())),
        Work::Count(Count::LeadingZeros) => {
            each!(|a, _| T::narrow((a.leading_zeros() + step.width - T::BITS).into()))
        }
        Work::Count(Count::TrailingZeros) => {
            each!(|a, _| T::narrow((a | !mask).trailing_zeros().into()))
        }
        Work::ShiftLeft(bits) => each!(|a, _| a << (bits % T::BITS) as usize & mask),
        Work::Extract(low) => each!(|a, _| a >> (low % T::BITS) as usize & mask),
        Work::SignExtend => each!(|a, _| signed(a) & mask),
        Work::Concat => each!(|a, b| a << (step.source_width % T::BITS) as usize | b),
        Work::Choose => {
            for ((cell, &condition), (&then, &other)) in
                target.iter_mut().zip(first).zip(second.iter().zip(third))
            {
                *cell = other ^ (then ^ other) & zero.wrapping_sub(&condition);
            }
        }
    }
}

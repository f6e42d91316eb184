//! The images that the build script has compiled.
#![allow(unsafe_code)]

use itertools::Itertools;
use pebble_prove::proof;
use pebble_rules::{Aligned, Image, Rule};

static IMAGES: &[(&str, &Aligned<[u8]>)] = include!(concat!(env!("OUT_DIR"), "/list.rs"));

pub fn names() -> impl Iterator<Item = &'static str> {
    IMAGES.iter().map(|(name, _)| *name)
}

pub fn image(name: &str) -> Option<Image> {
    let (_, bytes) = IMAGES.iter().find(|(known, _)| *known == name)?;
    // SAFETY: the build script wrote them with this very version of `pebble_rules`.
    Some(unsafe { Image::from_static(bytes) })
}

/// Whether the tests prove this built-in rule for all widths.
pub fn is_for_all_widths(rule: &Rule) -> bool {
    proof::is_open_to_all_widths(rule)
        && !include_str!("../../../rules/by-width.txt").lines().contains(&rule.name())
}

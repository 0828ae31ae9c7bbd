//! The letters that a WGSL name may hold.
//!
//! WGSL has those of Unicode 14. TypeScript and `unicode_ident` follow later versions.

use std::ops::RangeInclusive;

/// The ranges of the basic plane whose letters came after Unicode 14, up to Unicode 18.
#[rustfmt::skip]
const LATER: [RangeInclusive<u32>; 21] = [
    0x0558..=0x0558, 0x058b..=0x058c, 0x05c8..=0x05c9, 0x088f..=0x0897, 0x0b53..=0x0b54, 0x0c5c..=0x0c5c,
    0x0cdc..=0x0cdc, 0x0cf3..=0x0cf3, 0x0ece..=0x0ece, 0x1acf..=0x1aff, 0x1c89..=0x1c8a, 0x200c..=0x200d,
    0x208f..=0x208f, 0x209d..=0x209f, 0x30fb..=0x30fb, 0xa7cb..=0xa7cf, 0xa7d2..=0xa7d2, 0xa7d4..=0xa7d4,
    0xa7da..=0xa7f1, 0xab6c..=0xab6d, 0xff65..=0xff65,
];

/// Every version adds to the other planes, so only mathematical letters and CJK extension B are kept of them.
const KEPT: [RangeInclusive<u32>; 4] = [0..=0xffff, 0x1d400..=0x1d6a5, 0x1d6a8..=0x1d7ff, 0x20000..=0x2a6df];

fn is_old(letter: char) -> bool {
    let is_among = |ranges: &[RangeInclusive<u32>]| ranges.iter().any(|range| range.contains(&letter.into()));
    letter.is_ascii() || is_among(&KEPT) && !is_among(&LATER)
}

pub fn starts_name(letter: char) -> bool {
    unicode_ident::is_xid_start(letter) && is_old(letter)
}

pub fn continues_name(letter: char) -> bool {
    unicode_ident::is_xid_continue(letter) && is_old(letter)
}

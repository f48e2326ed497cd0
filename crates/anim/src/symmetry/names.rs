//! Reading the side from a name.

use std::ops::Range;

use crate::words::words;

/// How sure it is that a name has a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    /// A first letter run into a word: `lfemur`, but also `lip`. It counts in a rig that has several such pairs.
    Initial,
    /// `lefthand`, `leg_FL` and `L5`, but also `leftover`. It counts if the opposite name is there too.
    Likely,
    /// A word or letter that stands alone: `LeftArm`, `hand.L`, `lShldr`, `左腕`.
    Certain,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Sided {
    pub(super) left: bool,
    pub(super) evidence: Evidence,
    /// The name of the other side.
    pub(super) opposite: String,
}

/// Returns `None` for a name without a side. Of several marks, the surest are all swapped, and the first gives the
/// side.
pub(super) fn side_of(name: &str) -> Option<Sided> {
    let marks: Vec<_> = words(name).filter_map(|word| mark_in(name, word)).collect();
    let evidence = marks.iter().map(|(evidence, _)| *evidence).max()?;
    let (mut opposite, mut done, mut left) = (String::new(), 0, None);
    let count = if evidence == Evidence::Initial { 1 } else { usize::MAX };
    for (_, mark) in marks.into_iter().filter(|(other, _)| *other == evidence).take(count) {
        if left.is_none() {
            left = Some(name[mark.clone()].starts_with(['l', 'L', '左']));
        }
        opposite.extend([&name[done..mark.start], swapped(&name[mark.clone()])?]);
        done = mark.end;
    }
    Some(Sided { left: left?, evidence, opposite: opposite + &name[done..] })
}

/// Returns the name without the serial number that some exporters append: `b_LeftLeg01` of `b_LeftLeg01_015`.
pub(super) fn without_serial(name: &str) -> &str {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    stem.strip_suffix(['_', '.']).filter(|_| stem.len() < name.len()).unwrap_or(name)
}

const MARKS: [[&str; 2]; 6] =
    [["left", "right"], ["Left", "Right"], ["LEFT", "RIGHT"], ["左", "右"], ["l", "r"], ["L", "R"]];

fn swapped(mark: &str) -> Option<&'static str> {
    MARKS.iter().find_map(|pair| pair.iter().position(|side| *side == mark).map(|side| pair[1 - side]))
}

/// Returns the part of a word that may tell the side.
fn mark_in(name: &str, word: Range<usize>) -> Option<(Evidence, Range<usize>)> {
    let text = &name[word.clone()];
    if swapped(text).is_some() {
        let vertebra = text == "L" && word.start == 0 && name[1..].starts_with(|next: char| next.is_ascii_digit());
        return Some((if vertebra { Evidence::Likely } else { Evidence::Certain }, word));
    }
    let part = |start: usize, length: usize| word.start + start..word.start + start + length;
    if let Some(mark) = MARKS[..3].as_flattened().iter().find(|mark| text.starts_with(**mark)) {
        return Some((Evidence::Likely, part(0, mark.len())));
    }
    if let Some(mark) = MARKS[..3].as_flattened().iter().find(|mark| text.ends_with(**mark)) {
        return Some((Evidence::Likely, part(text.len() - mark.len(), mark.len())));
    }
    // A quadruped's corners: front, back or hind, and the side. `RL` is rear left.
    match text.as_bytes() {
        [b'F' | b'B' | b'H' | b'R', b'L' | b'R'] => Some((Evidence::Likely, part(1, 1))),
        [b'L' | b'R', b'F' | b'B' | b'H'] => Some((Evidence::Likely, part(0, 1))),
        [b'l' | b'r' | b'L' | b'R', ..] => Some((Evidence::Initial, part(0, 1))),
        _ => None,
    }
}

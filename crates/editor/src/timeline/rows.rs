//! The rows of the dope sheet. A bone's can be expanded into one each for translation, rotation and scale.

use bunraku_anim::{Skeleton, Track};

use crate::display_name;

#[derive(Debug)]
pub(super) struct Row {
    pub(super) name: String,
    pub(super) depth: usize,
    pub(super) tracks: Vec<Track>,
    /// `None` for a row of one track.
    pub(super) is_expanded: Option<bool>,
}

impl Row {
    pub(super) fn bone(&self) -> Option<usize> {
        self.tracks[0].bone()
    }
}

/// Bones come depth first, as in an outline, and then float channels.
pub(super) fn from_skeleton(skeleton: &Skeleton) -> Vec<Row> {
    let bones = skeleton.bones();
    let mut stack: Vec<_> =
        (0..bones.len()).rev().filter(|&bone| bones[bone].parent.is_none()).map(|root| (root, 0)).collect();
    let mut rows = Vec::new();
    while let Some((bone, depth)) = stack.pop() {
        let name = display_name(&bones[bone].name, "bone", bone);
        rows.push(Row { name, depth, tracks: Track::of_bone(bone).into(), is_expanded: Some(false) });
        stack.extend(skeleton.children(bone).rev().map(|child| (child, depth + 1)));
    }
    for (index, channel) in skeleton.channels().iter().enumerate() {
        let name = display_name(&channel.name, "channel", index);
        rows.push(Row { name, depth: 0, tracks: vec![Track::Channel(index)], is_expanded: None });
    }
    rows
}

/// Expands or collapses a bone's row.
pub(super) fn toggle(rows: &mut Vec<Row>, index: usize) {
    let (Row { depth, tracks, is_expanded: Some(is_expanded), .. }, below) = (&mut rows[index], index + 1) else {
        return;
    };
    *is_expanded = !*is_expanded;
    let row = |(name, &track): (&str, &Track)| Row {
        name: name.into(),
        depth: *depth,
        tracks: vec![track],
        is_expanded: None,
    };
    let parts: Vec<Row> = ["translation", "rotation", "scale"].into_iter().zip(&*tracks).map(row).collect();
    if *is_expanded {
        rows.splice(below..below, parts);
    } else {
        rows.drain(below..below + parts.len());
    }
}

//! The HIERARCHY section.

use bunraku_anim::glam::Vec3;
use bunraku_anim::{Bone, Transform};

use super::words::Words;
use crate::warning::Warnings;
use crate::{Error, ReadOptions};

/// An End Site without a name is called after its parent, with this added.
const END_SUFFIX: &str = "_end";

/// Where one channel's number stands in a row, and its axis: 0 for x, 1 for y and 2 for z.
#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    pub(super) index: usize,
    pub(super) axis: usize,
}

/// A bone's channels of each kind, as the file lists them.
#[derive(Debug, Default)]
pub(super) struct Joint {
    pub(super) position: Vec<Column>,
    pub(super) rotation: Vec<Column>,
    pub(super) scale: Vec<Column>,
}

#[derive(Debug, Default)]
pub(super) struct Hierarchy {
    pub(super) bones: Vec<Bone>,
    /// One for each bone.
    pub(super) joints: Vec<Joint>,
    /// How many numbers a row holds.
    pub(super) width: usize,
    nodes: usize,
    /// The bones whose closing brace is still to come.
    open: Vec<usize>,
}

impl Hierarchy {
    /// Reads up to the word MOTION, or the end of the file.
    pub(super) fn read(words: &mut Words<'_>, options: &ReadOptions, warnings: &mut Warnings) -> Result<Self, Error> {
        let mut hierarchy = Self::default();
        loop {
            let word = words.peek();
            let ends = word.is_empty() || word.eq_ignore_ascii_case("MOTION");
            match hierarchy.open.last() {
                Some(&bone) => hierarchy.read_member(bone, words, warnings)?,
                None if ends && !hierarchy.bones.is_empty() => return Ok(hierarchy),
                None => hierarchy.read_root(words)?,
            }
            Error::check_limit("bones", hierarchy.bones.len(), options.max_bones)
                .and(Error::check_limit("levels of nested joints", hierarchy.open.len(), options.max_depth))
                .map_err(|error| error.at(words.line()))?;
        }
    }

    /// Returns how many keys one row makes.
    pub(super) fn keys_per_row(&self) -> usize {
        let kinds = self.joints.iter().flat_map(|joint| [&joint.position, &joint.rotation, &joint.scale]);
        kinds.filter(|columns| !columns.is_empty()).count()
    }

    fn read_root(&mut self, words: &mut Words<'_>) -> Result<(), Error> {
        let is_headed = words.accept("HIERARCHY");
        if words.accept("ROOT") || words.accept("JOINT") {
            return self.open_joint(words);
        }
        Err(words.expected(match (is_headed, self.bones.is_empty()) {
            (true, _) => "ROOT",
            (false, true) => "HIERARCHY",
            (false, false) => "MOTION or another ROOT",
        }))
    }

    fn read_member(&mut self, bone: usize, words: &mut Words<'_>, warnings: &mut Warnings) -> Result<(), Error> {
        if words.accept("OFFSET") {
            let mut number = || words.number("three finite numbers after OFFSET").map(|number| number as f32);
            self.bones[bone].rest.translation = Vec3::new(number()?, number()?, number()?);
        } else if words.accept("CHANNELS") {
            self.read_channels(bone, words, warnings)?;
        } else if words.accept("JOINT") || words.accept("ROOT") {
            self.open_joint(words)?;
        } else if words.accept("End") || words.accept("EndSite") {
            words.accept("Site");
            let name = match words.name_and_brace()? {
                "" => end_site_name(&self.bones[bone].name),
                name => name.to_owned(),
            };
            self.open_bone(name, None);
        } else if words.accept("}") {
            self.open.pop();
        } else {
            return Err(words.expected("OFFSET, CHANNELS, JOINT, End Site or `}`"));
        }
        Ok(())
    }

    fn open_joint(&mut self, words: &mut Words<'_>) -> Result<(), Error> {
        self.open_bone(words.name_and_brace()?.to_owned(), Some(self.nodes));
        self.nodes += 1;
        Ok(())
    }

    fn open_bone(&mut self, name: String, node: Option<usize>) {
        let mut bone = Bone::new(name, self.open.last().copied(), Transform::IDENTITY);
        bone.node = node;
        self.open.push(self.bones.len());
        self.bones.push(bone);
        self.joints.push(Joint::default());
    }

    fn read_channels(&mut self, bone: usize, words: &mut Words<'_>, warnings: &mut Warnings) -> Result<(), Error> {
        let declared = words.number("the number of channels")?;
        let (line, first) = (words.line(), self.width);
        while let Some(axis) = axis_of(words.peek()) {
            let (joint, word) = (&mut self.joints[bone], words.take());
            let columns = match word[1..].trim_end_matches(',').to_ascii_lowercase().as_str() {
                "position" => &mut joint.position,
                "rotation" => &mut joint.rotation,
                "scale" => &mut joint.scale,
                _ => return Err(words.line().expected("a channel such as Xposition or Zrotation", word)),
            };
            columns.push(Column { index: self.width, axis });
            self.width += 1;
        }
        let listed = self.width - first;
        if listed as f64 != declared {
            warnings.add_at(line, format_args!("CHANNELS says {declared}, but lists {listed}, which were read"));
        }
        Ok(())
    }
}

/// Only the start of a very long name is repeated, or many End Sites under it would fill the memory.
pub(super) fn end_site_name(parent: &str) -> String {
    const MAX_CHARACTERS: usize = 128;
    parent.chars().take(MAX_CHARACTERS).chain(END_SUFFIX.chars()).collect()
}

fn axis_of(channel: &str) -> Option<usize> {
    "xyz".find(channel.chars().next()?.to_ascii_lowercase())
}

//! The baked file: a header, a skeleton and its clips.

mod records;

use super::bytes::{Reader, Writer};
use crate::{Clip, Error, Skeleton};

/// No text file starts like this, and a transfer as text changes it.
const MAGIC: &[u8; 12] = b"\x89bunraku\r\n\x1a\n";
const VERSION: u32 = 1;
/// The magic, the version, and the length and CRC-32 of all that follows.
const HEADER_BYTES: usize = MAGIC.len() + 12;

/// A skeleton and its clips: what a baked file holds. `bunraku bake` makes such files.
///
/// A file is the same on every platform, and keeps each clip's name, speed, loop mode, events and root motion.
///
/// ```
/// use bunraku_anim::{BakeOptions, Bone, Clip, ClipSet, Motion, Skeleton, Transform, glam::Vec3};
///
/// let skeleton = Skeleton::new([Bone::new("Arm", None, Transform::IDENTITY)])?;
/// let mut wave = Motion::new("Wave", &skeleton, 1.0)?;
/// wave.set_angles(0, 0.5, Vec3::Z * 90.0)?;
/// let bytes = ClipSet::new(&skeleton, [Clip::bake_with(&wave, &BakeOptions::compact())?])?.to_bytes()?;
///
/// let loaded = ClipSet::from_bytes(&bytes)?;
/// assert!(loaded.clip_named("Wave")?.skeleton().matches(&skeleton));
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[doc(alias = "baked file", alias = "library", alias = "archive")]
#[derive(Clone, Debug)]
pub struct ClipSet {
    skeleton: Skeleton,
    clips: Vec<Clip>,
}

impl ClipSet {
    /// Returns a set of these clips, which may be of either storage.
    ///
    /// # Errors
    ///
    /// If a clip is of another skeleton.
    pub fn new(skeleton: &Skeleton, clips: impl IntoIterator<Item = Clip>) -> Result<Self, Error> {
        let clips: Vec<Clip> = clips.into_iter().collect();
        clips.iter().try_for_each(|clip| skeleton.check_matches(clip.skeleton()))?;
        Ok(Self { skeleton: skeleton.clone(), clips })
    }

    /// Returns whether bytes begin as a baked file does. The first eight are enough.
    #[doc(hidden)]
    pub fn is_baked_file(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC[..8])
    }

    /// Reads a baked file.
    ///
    /// # Errors
    ///
    /// If the bytes are no baked file, are damaged, or are of a later version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut input = Reader::new(bytes);
        input.check(Self::is_baked_file(bytes), "this is not a baked file")?;
        let is_whole = input.bytes(MAGIC.len())? == MAGIC;
        input.check(is_whole, "the file is damaged, as by a transfer that changes line ends")?;
        let version = input.word()?;
        if version != VERSION {
            return Err(input.error(format_args!("the file is of version {version}, and only {VERSION} can be read")));
        }
        let (length, checksum) = (input.word()?, input.word()?);
        if input.remaining().len() != length as usize {
            let (found, expected) = (bytes.len(), u64::from(length) + HEADER_BYTES as u64);
            return Err(
                input.error(format_args!("the file is damaged: it has {found} bytes, and should have {expected}"))
            );
        }
        input.check(crc32fast::hash(input.remaining()) == checksum, "the file is damaged: its checksum is wrong")?;

        let skeleton = records::read_skeleton(&mut input)?;
        let mut clips = Vec::new();
        for index in 0..input.count()? {
            clips.push(records::read_clip(&skeleton, &mut input).map_err(|error| match error {
                Error::BakedFile { offset, reason } => {
                    Error::BakedFile { offset, reason: format!("clip {index}: {reason}") }
                }
                other => other,
            })?);
        }
        input.check(input.remaining().is_empty(), "there are bytes after the last clip")?;
        Ok(Self { skeleton, clips })
    }

    /// Returns the bytes of a baked file.
    ///
    /// # Errors
    ///
    /// If a clip comes from [`Clip::mirrored`], or the file would pass 4 GiB.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        if self.clips.iter().any(|clip| clip.0.mirror.is_some()) {
            return Err(Error::Invalid(
                "a mirrored clip cannot be saved; mirror it after loading, or bake a mirrored motion",
            ));
        }
        let mut body = Writer::default();
        records::write_skeleton(&self.skeleton, &mut body);
        body.list(&self.clips, |out, clip| records::write_clip(clip, out));
        let too_large = Error::TooLarge { what: "the file's size in bytes", limit: u32::MAX as usize };
        let length = u32::try_from(body.0.len()).map_err(|_| too_large)?;

        let mut file = Writer::default();
        file.bytes(MAGIC);
        file.word(VERSION);
        file.word(length);
        file.word(crc32fast::hash(&body.0));
        file.bytes(&body.0);
        Ok(file.0)
    }

    /// Returns the set with each clip [bound](Clip::bind) to another skeleton. The two share their frames.
    ///
    /// # Errors
    ///
    /// As [`Clip::bind`].
    pub fn bind(&self, skeleton: &Skeleton) -> Result<Self, Error> {
        let clips = self.clips.iter().map(|clip| clip.bind(skeleton)).collect::<Result<_, _>>()?;
        Ok(Self { skeleton: skeleton.clone(), clips })
    }

    /// Returns the skeleton that the clips animate.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Returns the clips, in the order in which they were given.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// Returns the first clip with this name.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn clip_named(&self, name: &str) -> Result<&Clip, Error> {
        let found = self.clips.iter().find(|clip| clip.name() == name);
        found.ok_or_else(|| Error::NoSuchName { kind: "clip", name: name.to_owned() })
    }
}

impl Clip {
    /// Returns how many bytes the clip takes in a baked file, its name and events included.
    #[doc(hidden)]
    pub fn file_bytes(&self) -> usize {
        let mut out = Writer::default();
        records::write_clip(self, &mut out);
        out.0.len()
    }
}

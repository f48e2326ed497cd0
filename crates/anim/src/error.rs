/// Why a call was refused. A call that fails changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A bone index is past the end of the skeleton.
    #[error("there is no bone {0}")]
    NoSuchBone(usize),
    /// A float channel index is past the end of the skeleton's channels.
    #[error("there is no float channel {0}")]
    NoSuchChannel(usize),
    /// A key index is past the end of the chain.
    #[error("there is no key {0}")]
    NoSuchKey(usize),
    /// The motion was removed, or belongs to another model.
    #[error("the motion is not in this model")]
    NoSuchMotion,
    /// Nothing of the kind has the name.
    #[error("there is no {kind} named {name:?}")]
    #[non_exhaustive]
    NoSuchName {
        /// What was looked for, such as "motion".
        kind: &'static str,
        /// The name that was asked for.
        name: String,
    },
    /// Two things that have to share a skeleton do not.
    #[error("the skeletons differ")]
    OtherSkeleton,
    /// A clip or a motion cannot be bound to a skeleton, because the rigs differ.
    #[error("the skeletons differ: bone {name:?} {reason}")]
    #[non_exhaustive]
    BoneDiffers {
        /// The first bone that differs, parents first, in the skeleton that the animation was made for.
        bone: usize,
        /// That bone's name.
        name: String,
        /// How it differs.
        reason: &'static str,
    },
    /// Bytes cannot be read as a baked file.
    #[error("{reason} (at byte {offset})")]
    #[non_exhaustive]
    BakedFile {
        /// Where the fault was found.
        offset: usize,
        /// What is wrong.
        reason: String,
    },
    /// The bone is its own ancestor.
    #[error("the parents of bone {0} form a cycle")]
    Cycle(usize),
    /// A slice does not have one item for each bone, joint or vertex.
    #[error("expected {expected} {what}, found {found}")]
    #[non_exhaustive]
    LengthMismatch {
        /// What the slice holds.
        what: &'static str,
        /// The length needed.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// The named number is NaN or infinite.
    #[error("{0} is not finite")]
    NotFinite(&'static str),
    /// An argument breaks the rule that the text gives.
    #[error("{0}")]
    Invalid(&'static str),
    /// A key cannot be part of a chain.
    #[error("key {index} {reason}")]
    #[non_exhaustive]
    InvalidKey {
        /// The key's position among those given.
        index: usize,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// No number of frames or keys brings the error within the tolerance.
    #[error("the tolerance cannot be met at {time} s")]
    #[non_exhaustive]
    ToleranceNotMet {
        /// Where in the motion, in seconds.
        time: f32,
    },
    /// Something is wrong in a graph.
    #[error("{place}: {reason}")]
    #[non_exhaustive]
    Graph {
        /// The path to the field, such as `transitions[2].to`.
        place: String,
        /// What is wrong there.
        reason: String,
    },
    /// The result would pass a limit on size.
    #[error("{what} would pass the limit of {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// An image cannot be read.
    #[error("the image {name:?} cannot be read: {reason}")]
    #[non_exhaustive]
    Image {
        /// The image's path, or else its name.
        name: String,
        /// Why not.
        reason: String,
    },
    /// A mesh index is past the end of the model's meshes.
    #[error("there is no mesh {0}")]
    NoSuchMesh(usize),
}

#[inline]
pub(crate) fn check_finite(what: &'static str, value: f32) -> Result<(), Error> {
    if value.is_finite() { Ok(()) } else { Err(Error::NotFinite(what)) }
}

#[inline]
pub(crate) fn check_count(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::LengthMismatch { what, expected, found }) }
}

/// Clamps to the range from 0 to 1.
#[inline]
pub(crate) fn checked_weight(weight: f32) -> Result<f32, Error> {
    check_finite("the weight", weight)?;
    Ok(weight.clamp(0.0, 1.0))
}

#[inline]
pub(crate) fn check_step(seconds: f64) -> Result<(), Error> {
    if !seconds.is_finite() {
        return Err(Error::NotFinite("the step"));
    }
    if seconds < 0.0 {
        return Err(Error::Invalid("a step must not be negative; use a negative speed to play backwards"));
    }
    Ok(())
}

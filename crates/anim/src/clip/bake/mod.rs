//! From a motion to a clip's frames.
//!
//! The [`Metric`] measures a pose's error, and the [`Survey`] lists the candidate times, at which a frame may be
//! needed. Each storage has a baker that works from those two.

mod compact;
mod deviation;
mod fast;
mod figure;
mod metric;
mod survey;

use std::sync::Arc;

pub use deviation::Deviation;
use metric::Metric;
use survey::Survey;

use super::frames::Frames;
use crate::motion::refine::{Candidates, parts_for};
use crate::{Error, Motion};

/// A smooth stretch that needs more times than this is fighting rounding errors.
const MAX_ADDED_TIMES: usize = 4096;
/// The least that cutting a fast turn once costs: several frames of at least 64 bytes.
const BYTES_PER_CUT: usize = 256;

/// How a [`Clip`](crate::Clip) holds its frames. Everything that takes a clip takes either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Storage {
    /// Whole frames, ready to blend. It bakes at once, and is the faster while the clips in play fit in the cache.
    #[default]
    Fast,
    /// Compressed: each number has its own sample rate and bit width. It is several times smaller, takes longer to
    /// bake, and is the faster when many different clips are in play.
    #[doc(alias = "compressed")]
    Compact,
}

/// How closely a [`Clip`](crate::Clip) has to follow its motion, in model space, and how large it may be.
///
/// ```
/// let mut options = bunraku_anim::BakeOptions::default();
/// options.position_tolerance = 1e-4;
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeOptions {
    /// The error in a bone's position, as a share of the skeleton's size. The default is 0.0005.
    ///
    /// The size is the longest side of the box around the figure's bones, but at least 1% of their distance from the
    /// origin. What lies far from the figure, such as a camera, is no part of it.
    pub position_tolerance: f32,
    /// The error in each of a bone's axes, as a share of its length. The default is 0.0015, about 0.09°.
    ///
    /// An axis counts as at least 0.1% of the longest that its bone has at any time. For compact storage,
    /// [`shell`](Self::shell) takes the place of this.
    pub axis_tolerance: f32,
    /// The error in a float channel, unless rounding to `f32` makes more. The default is 0.001.
    pub channel_tolerance: f32,
    /// The most memory for frames. The default is 256 MiB.
    pub max_bytes: usize,
    /// The default is [`Storage::Fast`], which is also used for a motion that does not suit compact storage.
    pub storage: Storage,
    /// For compact storage: points this far along each of a bone's axes, as a share of the skeleton's size, are held
    /// to the position tolerance too. The default is 0.3, which keeps the tip of a held sword steady.
    #[doc(alias = "shell distance")]
    pub shell: f32,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self {
            position_tolerance: 5e-4,
            axis_tolerance: 1.5e-3,
            channel_tolerance: 1e-3,
            max_bytes: 256 << 20,
            storage: Storage::Fast,
            shell: 0.3,
        }
    }
}

impl BakeOptions {
    /// Returns the default options for [compact storage](Storage::Compact).
    pub fn compact() -> Self {
        Self { storage: Storage::Compact, ..Self::default() }
    }
}

pub(super) fn bake(motion: &Motion, options: &BakeOptions) -> Result<Frames, Error> {
    let key_times = survey::key_times(motion);
    let mut metric = Metric::new(motion, options, &key_times)?;
    let survey = Survey::of(motion, &metric, key_times, options.max_bytes / BYTES_PER_CUT).ok_or(too_large(options))?;
    if options.storage == Storage::Compact
        && let Some(frames) = compact::bake(motion, &mut metric, &survey, options.max_bytes)?
    {
        let fits = frames.size_bytes() <= options.max_bytes;
        return if fits { Ok(Frames::Compact(frames)) } else { Err(too_large(options)) };
    }
    Ok(Frames::Fast(Arc::new(fast::bake(motion, &mut metric, &survey, options)?)))
}

fn too_large(options: &BakeOptions) -> Error {
    Error::TooLarge { what: "the clip's size in bytes", limit: options.max_bytes }
}

/// Adds candidate times where a line strays, and gives up where that does not help.
#[derive(Default)]
struct Splitter {
    /// The end of the stretch between two of the survey's times that is being split.
    stretch_end: f32,
    added: usize,
}

impl Splitter {
    /// The line from `start` to the first time ahead has `excess` times the error that is allowed.
    fn split(&mut self, ahead: &mut Candidates, start: f32, excess: f32) -> Result<(), Error> {
        let end = ahead.nth(0);
        if end > self.stretch_end {
            *self = Self { stretch_end: end, added: 0 };
        }
        let count = ahead.cut(start, parts_for(excess));
        self.added += count;
        if count == 0 || self.added > MAX_ADDED_TIMES { Err(Error::ToleranceNotMet { time: end }) } else { Ok(()) }
    }
}

use super::metric::Metric;
use super::{BakeOptions, survey};
use crate::motion::refine::probes;
use crate::{Clip, Error, Motion, Pose};

/// A clip's compression error: how far it is from its motion, in model space. See [`Clip::deviation`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Deviation {
    /// The skeleton's size in its own units, as [`BakeOptions::position_tolerance`] defines it.
    pub size: f32,
    /// The worst error of a bone at the clip's frames, as a share of the size.
    pub on_frames: f32,
    /// The same at three times between each two frames.
    pub between_frames: f32,
    /// The worst error of a float channel at the clip's frames.
    pub channels: f32,
}

impl Clip {
    /// Measures the clip against a motion, as baking with these options does.
    ///
    /// The errors of bones compare with [`BakeOptions::position_tolerance`]. They include the points on each bone's
    /// shell if the options ask for compact storage, and otherwise its axes, scaled by the ratio of the tolerances.
    ///
    /// # Errors
    ///
    /// If the motion is of another skeleton, a tolerance is not positive, or matrices overflow.
    #[doc(alias = "error")]
    pub fn deviation(&self, motion: &Motion, options: &BakeOptions) -> Result<Deviation, Error> {
        self.skeleton().check_matches(motion.skeleton())?;
        let mut metric = Metric::new(motion, options, &survey::key_times(motion))?;
        let sample = |time: f32, pose: &mut Pose| self.sample_rows(time, &mut pose.rows, &[]);
        let shares = measure(&mut metric, &self.0.frames.times(), sample)?;
        Ok(Deviation {
            size: metric.size(),
            on_frames: shares.on_frames * options.position_tolerance,
            between_frames: shares.between_frames * options.position_tolerance,
            channels: shares.channels * options.channel_tolerance,
        })
    }
}

/// Returns the errors at and between some times, as shares of their tolerances.
pub(super) fn measure(
    metric: &mut Metric<'_>,
    times: &[f32],
    sample: impl Fn(f32, &mut Pose),
) -> Result<Deviation, Error> {
    let mut baked = metric.sample_exact(0.0)?.clone();
    let mut errors = |time: f32| {
        metric.sample_exact(time)?;
        sample(time, &mut baked);
        metric.errors(&baked)
    };
    let mut worst = Deviation::default();
    for &time in times {
        let (bones, channels) = errors(time)?;
        (worst.on_frames, worst.channels) = (worst.on_frames.max(bones), worst.channels.max(channels));
    }
    for time in times.windows(2).flat_map(|pair| probes(pair[0], pair[1])) {
        worst.between_frames = worst.between_frames.max(errors(time)?.0);
    }
    Ok(worst)
}

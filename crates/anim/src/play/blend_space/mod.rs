mod cycle;
mod triangles;

use std::sync::Arc;

use bunraku_math::glam::Vec2;
use cycle::Member;
pub(super) use cycle::Mix;
use triangles::Triangles;

use super::player::Stack;
use super::scratch::Scratch;
use super::ticks;
use crate::error::check_finite;
use crate::{Clip, Error, LoopMode, Pose, Skeleton};

/// A place in a [`BlendSpace`]: a number for one dimension, a [`Vec2`] or an array of two for two.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BlendPoint(Vec2);

impl From<f32> for BlendPoint {
    fn from(x: f32) -> Self {
        Self(Vec2::new(x, 0.0))
    }
}

impl From<Vec2> for BlendPoint {
    fn from(point: Vec2) -> Self {
        Self(point)
    }
}

impl From<[f32; 2]> for BlendPoint {
    fn from(point: [f32; 2]) -> Self {
        Self(point.into())
    }
}

impl BlendPoint {
    #[inline]
    pub(super) fn checked(self) -> Result<Self, Error> {
        if self.0.is_finite() { Ok(self) } else { Err(Error::NotFinite("a point in a blend space")) }
    }
}

/// Clips set out on a line or a plane, such as a walk and a run by their speed, and played in step as one cycle.
/// Clones share their storage.
///
/// A point blends the two or three clips around it; one outside them all counts as the nearest point inside. The
/// cycle's length is the weighted mean of theirs, each at its own speed. Clips of zero length do not count in that.
///
/// ```
/// use bunraku_anim::{BlendSpace, Bone, Clip, Motion, Skeleton, Transform};
///
/// let skeleton = Skeleton::new([Bone::new("Hips", None, Transform::IDENTITY)])?;
/// let walk = Clip::bake(&Motion::new("Walk", &skeleton, 1.0)?)?;
/// let run = Clip::bake(&Motion::new("Run", &skeleton, 0.5)?)?;
///
/// let gait = BlendSpace::new([(1.0, &walk), (5.0, &run)])?;
/// assert_eq!(gait.weights(2.0)?.collect::<Vec<_>>(), [(0, 0.75), (1, 0.25)]);
/// assert_eq!(gait.length(2.0)?, 0.875);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BlendSpace(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    members: Box<[Member]>,
    triangles: Triangles,
    has_markers: bool,
}

impl BlendSpace {
    const MAX_CLIPS: usize = 256;

    /// Returns a space whose clips are kept in step by phase: all are the same fraction of the way through.
    ///
    /// # Errors
    ///
    /// If there are no clips or over 256, their skeletons differ, a clip's speed is not positive, or a point is not
    /// finite or is given twice.
    pub fn new<'a>(clips: impl IntoIterator<Item = (impl Into<BlendPoint>, &'a Clip)>) -> Result<Self, Error> {
        Self::with_markers(clips, &[])
    }

    /// Returns a space whose clips reach the events of these names together, such as the left and the right footstep.
    /// The cycle starts at the first name.
    ///
    /// Clips may start anywhere in the cycle, and hold it any number of times. One without any of the markers, such
    /// as an idle, is kept in step by phase.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), and if no clip has an event of one of the names, or the clips' markers are not in one
    /// order.
    pub fn with_markers<'a>(
        clips: impl IntoIterator<Item = (impl Into<BlendPoint>, &'a Clip)>,
        markers: &[&str],
    ) -> Result<Self, Error> {
        let (points, clips): (Vec<BlendPoint>, Vec<&Clip>) =
            clips.into_iter().map(|(point, clip)| (point.into(), clip)).unzip();
        let first = clips.first().ok_or(Error::Invalid("a blend space needs a clip"))?;
        if clips.len() > Self::MAX_CLIPS {
            return Err(Error::TooLarge { what: "the number of clips in a blend space", limit: Self::MAX_CLIPS });
        }
        for (clip, point) in clips.iter().zip(&points) {
            first.skeleton().check_matches(clip.skeleton())?;
            point.checked()?;
            if clip.speed() <= 0.0 {
                return Err(Error::Invalid("a clip in a blend space must have a positive speed"));
            }
        }
        let triangles = Triangles::new(points.iter().map(|point| point.0))?;
        let members = cycle::members(&clips, markers)?;
        Ok(Self(Arc::new(Shared { members, triangles, has_markers: !markers.is_empty() })))
    }

    /// Returns the skeleton that is animated.
    pub fn skeleton(&self) -> &Skeleton {
        self.0.members[0].clip.skeleton()
    }

    /// Returns the clips, in the order given.
    pub fn clips(&self) -> impl ExactSizeIterator<Item = &Clip> + Clone {
        self.0.members.iter().map(|member| &member.clip)
    }

    /// Returns the index and weight of each clip that has any at a point. The weights add up to 1.
    ///
    /// # Errors
    ///
    /// If the point is not finite.
    pub fn weights(&self, point: impl Into<BlendPoint>) -> Result<impl Iterator<Item = (usize, f32)>, Error> {
        Ok(self.mix(point.into().checked()?).weights())
    }

    /// Returns the seconds that a cycle takes at a point.
    ///
    /// # Errors
    ///
    /// If the point is not finite.
    pub fn length(&self, point: impl Into<BlendPoint>) -> Result<f32, Error> {
        Ok(ticks::to_time(self.mix(point.into().checked()?).length))
    }

    /// Overwrites `pose` with the blend at a point, a fraction `phase` of the way through the cycle. The phase is
    /// clamped.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton, or the point or the phase is not finite.
    pub fn sample(&self, point: impl Into<BlendPoint>, phase: f32, pose: &mut Pose) -> Result<(), Error> {
        self.skeleton().check_matches(pose.skeleton())?;
        check_finite("the phase", phase)?;
        let mix = self.mix(point.into().checked()?);
        let position = ticks::round(f64::from(phase.clamp(0.0, 1.0)) * mix.length as f64).min(mix.length);
        Scratch::with(pose, |pose, scratch| {
            self.sample_at(&mix, position, 1.0, &mut Stack::new(pose, &mut scratch.mixing.clip, None))
        })
    }

    /// Returns whether one space is a clone of the other.
    pub fn ptr_eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Returns the loop mode that the clips agree on, or else a loop.
    pub(super) fn loop_mode(&self) -> LoopMode {
        let first = self.0.members[0].clip.loop_mode();
        let agree = !self.0.has_markers && self.clips().all(|clip| clip.loop_mode() == first);
        if agree { first } else { LoopMode::Loop }
    }

    #[inline]
    pub(super) fn has_markers(&self) -> bool {
        self.0.has_markers
    }

    /// Returns the laps that a clip makes in a cycle, or `None` if it is not in the space.
    pub(super) fn laps_of(&self, clip: &Clip) -> Option<f64> {
        self.0.members.iter().find(|member| member.clip.ptr_eq(clip)).map(|member| member.laps as f64)
    }
}

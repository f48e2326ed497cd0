//! Blend spaces: a point gives the clips their weights (`triangles`), and the clips play in sync as one cycle
//! (`cycle`). Each `member` maps a position in that cycle to a time in its clip.

mod blend;
mod cycle;
mod idles;
mod member;
mod triangles;

use std::sync::Arc;

pub(super) use blend::Blend;
use bunraku_math::glam::Vec2;
use member::Member;
pub(crate) use member::MemberSetup;
use triangles::Triangles;

use super::tasks::{Mean, Target, Tasks};
use super::ticks;
use crate::clip::{FOOTFALLS, Feet};
use crate::error::check_finite;
use crate::pose::Scratch;
use crate::{Axis, Clip, Error, LoopMode, Pose, Skeleton};

/// A gait that is slower than this, in lengths of the leg a second, marches on the spot.
const MIN_GAIT_SPEED: f64 = 0.2;

/// A place in a [`BlendSpace`]: a number for one dimension, a [`Vec2`] or an array of two for two.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BlendPoint(pub(super) Vec2);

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
#[doc(alias = "blend tree")]
pub struct BlendSpace(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    members: Box<[Member]>,
    triangles: Triangles,
    segments: usize,
    has_markers: bool,
}

impl BlendSpace {
    const MAX_CLIPS: usize = 256;

    /// Returns a space whose clips are kept in step by phase: all are the same fraction of the way through.
    ///
    /// Among loops that travel, one that stays on the spot and is over twice as long as any of them is an idle. It
    /// runs on its own clock and does not set the pace.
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
    /// as an idle, runs on its own clock and does not set the pace.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), and if no clip has an event of one of the names, or the clips' markers are not in one
    /// order.
    pub fn with_markers<'a>(
        clips: impl IntoIterator<Item = (impl Into<BlendPoint>, &'a Clip)>,
        markers: &[&str],
    ) -> Result<Self, Error> {
        let mut setups: Vec<MemberSetup> = clips.into_iter().map(MemberSetup::new).collect();
        if markers.is_empty() {
            Self::check_members(&setups)?;
            let idles = idles::find(setups.iter().map(|setup| &setup.clip));
            for (setup, is_idle) in setups.iter_mut().zip(idles) {
                setup.has_own_clock = Some(is_idle);
            }
        }
        Self::from_members(&setups, markers)
    }

    /// Returns a space whose clips are kept in step by their [footfalls](Clip::with_footfalls), which it finds and
    /// fires as events. Use it for locomotion.
    ///
    /// A clip that does not step with each foot in turn, such as an idle, runs on its own clock. The cycle's length
    /// is chosen so that the character's speed is the weighted mean of the clips' speeds.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new).
    #[doc(alias = "locomotion")]
    pub fn with_footfalls<'a>(
        clips: impl IntoIterator<Item = (impl Into<BlendPoint>, &'a Clip)>,
    ) -> Result<Self, Error> {
        let setups: Vec<MemberSetup> = clips.into_iter().map(MemberSetup::new).collect();
        let feet = Feet::find(Self::check_members(&setups)?);
        Self::by_footfalls(setups, feet.as_ref(), Axis::Y)
    }

    pub(crate) fn by_footfalls(mut setups: Vec<MemberSetup>, feet: Option<&Feet>, up: Axis) -> Result<Self, Error> {
        Self::check_members(&setups)?;
        let mut has_markers = false;
        for setup in &mut setups {
            if let Some(feet) = feet {
                let gait = feet.gait(&setup.clip, up);
                // Weighing each cycle by its speed makes the mean stride over the mean cycle the mean speed.
                (setup.clip, setup.pace_weight) = (gait.clip, gait.speed);
            }
            setup.follows_markers = member::alternates(&setup.clip, FOOTFALLS);
            has_markers |= setup.follows_markers;
            setup.has_own_clock = setup.has_own_clock.or(Some(!setup.follows_markers));
        }
        // Speed is no guide to the pace if a gait marches on the spot, nor for a clip on its own clock.
        let is_slow = |setup: &MemberSetup| setup.pace_weight.is_nan() || setup.pace_weight < MIN_GAIT_SPEED;
        let any_is_slow = setups.iter().any(|setup| setup.has_own_clock == Some(false) && is_slow(setup));
        for setup in setups.iter_mut().filter(|setup| any_is_slow || setup.has_own_clock == Some(true)) {
            setup.pace_weight = 1.0;
        }
        Self::from_members(&setups, if has_markers { &FOOTFALLS } else { &[] })
    }

    pub(crate) fn from_members(setups: &[MemberSetup], markers: &[&str]) -> Result<Self, Error> {
        Self::check_members(setups)?;
        let triangles = Triangles::new(setups.iter().map(|setup| setup.point.0))?;
        let members = member::members(setups, markers)?;
        let segments = members[0].knots.len() - 1;
        Ok(Self(Arc::new(Shared { members, triangles, segments, has_markers: !markers.is_empty() })))
    }

    /// Returns the skeleton that they share.
    fn check_members(setups: &[MemberSetup]) -> Result<&Skeleton, Error> {
        let first = setups.first().ok_or(Error::Invalid("a blend space needs a clip"))?;
        if setups.len() > Self::MAX_CLIPS {
            return Err(Error::TooLarge { what: "the number of clips in a blend space", limit: Self::MAX_CLIPS });
        }
        for MemberSetup { point, clip, .. } in setups {
            first.clip.skeleton().check_matches(clip.skeleton())?;
            point.checked()?;
            if clip.speed() <= 0.0 {
                return Err(Error::Invalid("a clip in a blend space must have a positive speed"));
            }
        }
        Ok(first.clip.skeleton())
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
        Ok(self.mix(point.into().checked()?).weights().into_iter().filter(|&(_, weight)| weight > 0.0))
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
    /// clamped. There are no clocks here, so a clip that has its own goes by the phase too.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton, or the point or the phase is not finite.
    pub fn sample(&self, point: impl Into<BlendPoint>, phase: f32, pose: &mut Pose) -> Result<(), Error> {
        self.skeleton().check_matches(pose.skeleton())?;
        check_finite("the phase", phase)?;
        let mix = self.mix(point.into().checked()?);
        let position = ticks::round(f64::from(phase.clamp(0.0, 1.0)) * mix.length as f64).min(mix.length);
        let sync = self.sync_position(&mix, position);
        Scratch::with(self.skeleton(), |scratch| {
            let mut tasks = Tasks::new(self.skeleton(), None, &mut pose.rows, &mut scratch.working);
            let mut mean = Mean::new(&mut tasks, Target::Result);
            for (member, weight) in mix.weights().into_iter().filter(|&(_, weight)| weight > 0.0) {
                let member = &self.0.members[member];
                mean.add_clip(&member.clip, ticks::to_time(member.wrap(member.at(sync))), None, weight);
            }
            tasks.run();
        });
        Ok(())
    }

    /// Returns whether one space is a clone of the other.
    pub fn ptr_eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Returns the loop mode that the clips agree on, or else a loop.
    pub(crate) fn loop_mode(&self) -> LoopMode {
        let first = self.0.members[0].clip.loop_mode();
        let agree = self.can_ping_pong() && self.clips().all(|clip| clip.loop_mode() == first);
        if agree { first } else { LoopMode::Loop }
    }

    pub(super) fn can_ping_pong(&self) -> bool {
        !self.0.has_markers && self.0.members.iter().all(|member| !member.has_own_clock)
    }

    /// Returns the laps that a clip makes in a cycle, or `None` if it is not in the space or has its own clock.
    pub(super) fn laps_of(&self, clip: &Clip) -> Option<f64> {
        let member = self.0.members.iter().find(|member| member.clip.ptr_eq(clip))?;
        (!member.has_own_clock).then_some(member.laps as f64)
    }
}

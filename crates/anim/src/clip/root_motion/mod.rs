//! Takes a clip's travel out of its poses, once, into a small track of position and heading.

mod extraction;
mod heading;
mod track;
mod travel;

use bunraku_math::glam::{DVec3, Vec3, Vec3Swizzles};
pub(crate) use track::{RootTrack, RootTracks};
pub(crate) use travel::{Travel, TravelArc};

use super::Clip;
use crate::{Error, Pose, Skeleton};

/// Takes a character's travel out of its clips, so that the pose stays on the spot and the game moves the character.
///
/// The bone is the one that carries the travel: a root made for it, or the hips of a motion capture. Axes and yaw
/// are those of model space, whatever turns or scales the bone from above. Each clip starts over the bone's rest
/// position, so clips that start in different places blend. What is travel and what is only sway is decided for each
/// clip; see [`RootPath`].
///
/// ```
/// use bunraku_anim::*;
/// use glam::Vec3;
///
/// let skeleton = Skeleton::new([Bone::new("Root", None, Transform::IDENTITY)])?;
/// let mut motion = Motion::empty("Walk", &skeleton, 1.0)?;
/// let keys = [Key::new(0.0, Vec3::ZERO), Key::new(1.0, Vec3::Z)];
/// motion.bone_mut(0)?.translation = KeyChain::from_keys(Interpolation::Linear, keys)?;
/// let walk = Clip::bake(&motion)?;
///
/// let root = RootMotion::new(&skeleton, 0)?;
/// let (mut playhead, mut pose) = (Playhead::from_clip(&walk), Pose::new(&skeleton));
/// let step = playhead.advance(2.5)?;
/// walk.sample(playhead.time(), &mut pose)?;
/// root.remove(&walk, &mut pose)?;
/// assert_eq!(root.travel(&walk, &step)?.translation.z, 2.5);
/// assert_eq!(pose.local(0).unwrap().translation, Vec3::ZERO);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct RootMotion {
    skeleton: Skeleton,
    options: RootOptions,
}

/// All that a clip's root track depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct RootOptions {
    pub(crate) bone: u32,
    pub(crate) up: Axis,
    /// In model space. `None` is the two that lie in the ground.
    pub(crate) axes: Option<[bool; 3]>,
    pub(crate) yaw: bool,
    pub(crate) path: RootPath,
    pub(crate) refaces: bool,
}

/// How much of a bone's movement over the ground [`RootMotion`] takes out as travel. The rest stays in the pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum RootPath {
    /// Decided from the clip's net travel and net turn. A bone that lies on the floor is followed exactly.
    #[default]
    Auto,
    /// None of it, as in an idle.
    InPlace,
    /// The part along the line from its start to its end, as in a walk.
    Straight,
    /// All of it, and its heading.
    Turning,
}

/// An axis of model space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[expect(missing_docs, reason = "the names say all")]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    /// Takes a vector to the space in which this axis is y.
    #[inline]
    pub(crate) fn to_ground(self, vector: Vec3) -> DVec3 {
        match self {
            Self::X => vector.zxy().as_dvec3(),
            Self::Y => vector.as_dvec3(),
            Self::Z => vector.yzx().as_dvec3(),
        }
    }

    #[inline]
    pub(crate) fn to_model(self, vector: DVec3) -> Vec3 {
        match self {
            Self::X => vector.yzx().as_vec3(),
            Self::Y => vector.as_vec3(),
            Self::Z => vector.zxy().as_vec3(),
        }
    }
}

impl RootMotion {
    /// Takes out a bone's travel over the ground and its turn, with y up.
    ///
    /// # Errors
    ///
    /// If there is no such bone.
    pub fn new(skeleton: &Skeleton, bone: usize) -> Result<Self, Error> {
        skeleton.check_bone(bone)?;
        let options =
            RootOptions { bone: bone as u32, up: Axis::Y, axes: None, yaw: true, path: RootPath::Auto, refaces: false };
        Ok(Self { skeleton: skeleton.clone(), options })
    }

    /// Takes out the travel and turn of a humanoid's hips, with y up.
    ///
    /// # Errors
    ///
    /// If no hips were found.
    pub fn from_humanoid(humanoid: &crate::Humanoid) -> Result<Self, Error> {
        Self::new(humanoid.skeleton(), humanoid.need(crate::Part::Hips)?)
    }

    /// Chooses the axis about which the character turns. The other two are the ground.
    #[must_use]
    pub fn with_up(mut self, up: Axis) -> Self {
        self.options.up = up;
        self
    }

    /// Chooses whether travel along x, y and z is taken out; at first that along the ground is. With the up axis on,
    /// a climb or a jump is travel, while the bob of a walk stays in the pose.
    #[must_use]
    pub fn with_axes(mut self, axes: [bool; 3]) -> Self {
        self.options.axes = Some(axes);
        self
    }

    /// Chooses whether the turn of a turning clip is taken out.
    #[must_use]
    pub fn with_yaw(mut self, yaw: bool) -> Self {
        self.options.yaw = yaw;
        self
    }

    /// Chooses the kind of path, which at first is [found from each clip](RootPath::Auto).
    #[must_use]
    pub fn with_path(mut self, path: RootPath) -> Self {
        self.options.path = path;
        self
    }

    /// Chooses whether a clip is turned, travel and all, to start facing as the rest pose does.
    #[must_use]
    pub fn with_refacing(mut self, refaces: bool) -> Self {
        self.options.refaces = refaces;
        self
    }

    /// Returns the bone that carries the travel.
    pub fn bone(&self) -> usize {
        self.options.bone as usize
    }

    /// Takes the travel out of a pose that was sampled from `clip`. Do it before blending.
    ///
    /// # Errors
    ///
    /// If the clip or the pose is of another skeleton.
    pub fn remove(&self, clip: &Clip, pose: &mut Pose) -> Result<(), Error> {
        self.skeleton.check_matches(pose.skeleton())?;
        self.track_of(clip)?.remove(clip, None, &mut pose.rows);
        Ok(())
    }

    pub(crate) fn track_of<'a>(&self, clip: &'a Clip) -> Result<&'a RootTrack, Error> {
        self.skeleton.check_matches(clip.skeleton())?;
        Ok(clip.0.root_tracks.get(clip, clip.0.root_motion.unwrap_or(self.options)))
    }

    pub(crate) fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    pub(crate) fn options(&self) -> RootOptions {
        self.options
    }
}

impl Clip {
    /// Returns the clip with root motion settings of its own. They are used wherever it is played, in place of an
    /// animator's. The two share their frames.
    ///
    /// # Errors
    ///
    /// If the root motion is for another skeleton.
    pub fn with_root_motion(&self, root_motion: &RootMotion) -> Result<Self, Error> {
        self.skeleton().check_matches(&root_motion.skeleton)?;
        Ok(self.with_root_options(Some(root_motion.options)))
    }

    /// The bone must exist.
    pub(crate) fn with_root_options(&self, options: Option<RootOptions>) -> Self {
        self.changed(|clip| clip.root_motion = options)
    }

    /// Returns the clip's own root motion, if it has been given any.
    pub fn root_motion(&self) -> Option<RootMotion> {
        Some(RootMotion { skeleton: self.skeleton().clone(), options: self.0.root_motion? })
    }

    /// Returns the track for the clip's own root motion, or else for `fallback`. The first call makes it.
    #[inline(always)]
    pub(crate) fn root_track(&self, fallback: Option<RootOptions>) -> Option<&RootTrack> {
        Some(self.0.root_tracks.get(self, self.0.root_motion.or(fallback)?))
    }
}

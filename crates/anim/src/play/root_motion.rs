use bunraku_math::Transform;
use bunraku_math::glam::{BVec3, DVec2, DVec3, Quat, Vec3};
use smallvec::SmallVec;

use super::sweep::Sweep;
use super::travel::{Curve, Travel};
use super::{Step, ticks};
use crate::pose::Space;
use crate::{Clip, Error, LoopMode, Pose, Skeleton};

/// Takes a character's travel out of its clips, so that the pose stays on the spot and the game moves the character.
///
/// The bone is the one that carries the travel: a root made for it, or the hips of a motion capture. Axes and yaw
/// are those of model space, whatever turns or scales the bone from above. Along x and z the bone is held over its
/// rest position, so clips that start in different places blend; height and yaw are held as the clip starts.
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
    bone: usize,
    axes: BVec3,
    yaw: bool,
    /// The bone's rest position in model space.
    rest: Vec3,
}

/// The bone's position and rotation in model space.
type Placement = (Vec3, Quat);

impl RootMotion {
    /// Takes out a bone's movement along x and z, and its turn about y.
    ///
    /// # Errors
    ///
    /// If there is no such bone.
    pub fn new(skeleton: &Skeleton, bone: usize) -> Result<Self, Error> {
        let local = skeleton.check_bone(bone)?.rest;
        let above = Space::above(skeleton, bone, |ancestor| skeleton.bones()[ancestor].rest);
        let (rest, _) = above.place(&local);
        Ok(Self { skeleton: skeleton.clone(), bone, axes: BVec3::new(true, false, true), yaw: true, rest })
    }

    /// Chooses whether movement along x, y and z is taken out. The rest stays in the pose.
    #[must_use]
    pub fn with_axes(self, axes: [bool; 3]) -> Self {
        Self { axes: axes.into(), ..self }
    }

    /// Chooses whether the turn about y is taken out. Leave it in for hips that only sway.
    #[must_use]
    pub fn with_yaw(self, yaw: bool) -> Self {
        Self { yaw, ..self }
    }

    /// Returns the bone that carries the travel.
    pub fn bone(&self) -> usize {
        self.bone
    }

    /// Returns how far a step through a clip takes the character, in its own space as it was before the step:
    /// `placement = placement * travel`.
    ///
    /// # Errors
    ///
    /// If the clip is of another skeleton.
    pub fn travel(&self, clip: &Clip, step: &Step) -> Result<Transform, Error> {
        self.skeleton.check_matches(clip.skeleton())?;
        let travel = |sweep| self.travel_over(clip, &sweep, &mut Notes { anchor: self.anchor(clip), last: None });
        Ok(step.sweep.map_or(Travel::NONE, travel).to_transform())
    }

    /// Takes the travel out of a pose that was sampled from `clip`. Do it before blending.
    ///
    /// # Errors
    ///
    /// If the clip or the pose is of another skeleton.
    pub fn remove(&self, clip: &Clip, pose: &mut Pose) -> Result<(), Error> {
        self.skeleton.check_matches(clip.skeleton())?;
        self.skeleton.check_matches(pose.skeleton())?;
        self.hold(self.anchor(clip), pose);
        Ok(())
    }

    fn hold(&self, anchor: Placement, pose: &mut Pose) {
        let above = Space::in_pose(pose, self.bone);
        let (position, rotation) = above.place(&pose.rows.local(self.bone));
        let back = self.taken(anchor, (position, rotation)).inverse();
        if let Some(local) = above.to_local(back.carry(position.as_dvec3()).as_vec3()) {
            pose.rows.set_translation(self.bone, local);
        }
        if self.yaw {
            pose.rows.set_rotation(self.bone, above.to_local_rotation(back.rotation() * rotation));
        }
    }

    pub(super) fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    fn travel_over(&self, clip: &Clip, sweep: &Sweep, notes: &mut Notes) -> Travel {
        if sweep.distance == 0 && sweep.turns == 0 {
            return Travel::NONE;
        }
        let Notes { anchor, last } = *notes;
        let at = |position: i64| match last {
            Some((known, taken)) if known == position => taken,
            _ => self.taken(anchor, self.placement(clip, ticks::to_time(position))),
        };
        let mut travel = at(sweep.from.position).inverse();
        if sweep.mode == LoopMode::Loop && sweep.turns > 0 {
            let lap = (at(sweep.from.length) * at(0).inverse()).to_curve();
            let laps = if sweep.from.forward { sweep.turns } else { -sweep.turns };
            travel = travel * Curve::default().plus(lap, laps as f64).to_travel();
        }
        travel * notes.last.insert((sweep.to.position, at(sweep.to.position))).1
    }

    /// Returns where the bone is held.
    fn anchor(&self, clip: &Clip) -> Placement {
        if !(self.yaw || self.axes.y) {
            return (self.rest, Quat::IDENTITY);
        }
        let (position, rotation) = self.placement(clip, 0.0);
        (self.rest.with_y(position.y), rotation)
    }

    fn placement(&self, clip: &Clip, time: f32) -> Placement {
        let local = |bone| clip.sample_local(time, bone).unwrap_or_default();
        Space::above(&self.skeleton, self.bone, local).place(&local(self.bone))
    }

    /// Returns the part of the way from the anchor that is taken out. It turns about the anchor.
    #[inline]
    fn taken(&self, anchor: Placement, (position, rotation): Placement) -> Travel {
        let mut taken = Travel::NONE;
        if self.yaw {
            // The twist about y. Upside down there is none to be told.
            let turn = rotation * anchor.1.conjugate();
            taken.half_turn = DVec2::new(turn.w.into(), turn.y.into()).normalize_or(DVec2::X);
        }
        let pivot = anchor.0.as_dvec3();
        let shift = DVec3::select(self.axes, position.as_dvec3() - pivot, DVec3::ZERO);
        Travel { translation: shift + (pivot - taken.turn(pivot)), ..taken }
    }
}

/// What need not be sampled from a clip again.
#[derive(Clone, Copy, Debug)]
struct Notes {
    anchor: Placement,
    /// Where the last step ended, and what was taken out there.
    last: Option<(i64, Travel)>,
}

/// Root motion that keeps notes on the latest clips, and so samples one bone once a frame and not four times.
#[derive(Clone, Debug)]
pub(super) struct RootTracker {
    pub(super) root: RootMotion,
    /// Oldest first.
    notes: SmallVec<[(Clip, Notes); Self::CLIPS]>,
}

impl RootTracker {
    const CLIPS: usize = 6;

    pub(super) fn new(root: RootMotion) -> Self {
        Self { root, notes: SmallVec::new() }
    }

    pub(super) fn travel(&mut self, clip: &Clip, sweep: &Sweep) -> Travel {
        let index = self.find(clip).unwrap_or_else(|| {
            if self.notes.len() == Self::CLIPS {
                self.notes.remove(0);
            }
            self.notes.push((clip.clone(), Notes { anchor: self.root.anchor(clip), last: None }));
            self.notes.len() - 1
        });
        self.root.travel_over(clip, sweep, &mut self.notes[index].1)
    }

    pub(super) fn remove(&self, clip: &Clip, pose: &mut Pose) {
        let anchor = self.find(clip).map_or_else(|| self.root.anchor(clip), |index| self.notes[index].1.anchor);
        self.root.hold(anchor, pose);
    }

    fn find(&self, clip: &Clip) -> Option<usize> {
        self.notes.iter().position(|(known, _)| known.ptr_eq(clip))
    }
}

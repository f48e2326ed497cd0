use bunraku_math::glam::Mat4;
use bunraku_math::{Matrices, Transform};

use super::warp::Warp;
use super::{BlendPoint, BlendSpace, EventLog, Fade, FiredEvent, Layer, LayerMode, Mixer, Playhead, ticks};
use crate::rows::checked_transform;
use crate::{BoneSubset, Clip, Error, Mask, Pose, RootMotion, Skeleton};

/// Plays clips on one character: layers and fades in, and a pose, matrices, events and travel out.
///
/// Animators share their clips and can be updated on any thread. Once warm, they allocate nothing, and neither
/// does `clone_from`, which copies one for rollback.
///
/// ```
/// use bunraku_anim::{Animator, Bone, Clip, Event, Fade, Motion, Skeleton, Transform};
///
/// let skeleton = Skeleton::new([Bone::new("Hips", None, Transform::IDENTITY)])?;
/// let mut motion = Motion::new("Walk", &skeleton, 1.0)?;
/// motion.add_event(Event::point("step", 0.01))?;
/// let walk = Clip::bake(&motion)?;
///
/// let mut hero = Animator::new(&skeleton);
/// hero.play(&walk, Fade::seconds(0.2))?;
/// hero.update(1.0 / 60.0)?;
/// assert!(hero.events().any(|event| event.name == "step"));
/// assert_eq!(hero.model_matrices().len(), 1);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias("AnimationPlayer", "AnimationMixer"))]
pub struct Animator {
    pub(crate) mixer: Mixer,
    pose: Pose,
    matrices: Matrices,
    subset: Option<BoneSubset>,
}

impl Animator {
    /// Returns an animator in the rest pose, with one layer, number 0, that plays nothing.
    pub fn new(skeleton: &Skeleton) -> Self {
        let pose = Pose::new(skeleton);
        Self { mixer: Mixer::new(skeleton), matrices: pose.to_model_matrices(), pose, subset: None }
    }

    /// Calls [`Layer::play`] on layer 0.
    ///
    /// # Errors
    ///
    /// If the clip is of another skeleton, or the fade's duration is negative or not finite.
    pub fn play(&mut self, clip: &Clip, fade: Fade) -> Result<&mut Playhead, Error> {
        self.mixer.layers[0].play(clip, fade)
    }

    /// Calls [`Layer::play_blend`] on layer 0.
    ///
    /// # Errors
    ///
    /// If the space is of another skeleton, or the fade's duration is negative or not finite.
    pub fn play_blend(&mut self, space: &BlendSpace, fade: Fade) -> Result<&mut Playhead, Error> {
        self.mixer.layers[0].play_blend(space, fade)
    }

    /// Calls [`Layer::set_blend_point`] on layer 0.
    ///
    /// # Errors
    ///
    /// If the point is not finite.
    pub fn set_blend_point(&mut self, point: impl Into<BlendPoint>) -> Result<(), Error> {
        self.mixer.layers[0].set_blend_point(point)
    }

    /// Adds a layer on top of the others, and returns its number.
    ///
    /// # Errors
    ///
    /// If the mask or the reference pose is of another skeleton.
    pub fn add_layer(&mut self, mode: LayerMode, mask: Option<Mask>) -> Result<usize, Error> {
        if let LayerMode::Additive(reference) = &mode {
            self.skeleton().check_matches(reference.skeleton())?;
        }
        let mut layer = Layer::new(self.skeleton(), mode);
        layer.set_mask(mask)?;
        self.mixer.layers.push(layer);
        Ok(self.mixer.layers.len() - 1)
    }

    /// Returns a layer.
    ///
    /// # Errors
    ///
    /// If there is no such layer.
    pub fn layer(&self, layer: usize) -> Result<&Layer, Error> {
        self.mixer.layers.get(layer).ok_or(NO_SUCH_LAYER)
    }

    /// Returns a layer to play on.
    ///
    /// # Errors
    ///
    /// If there is no such layer.
    pub fn layer_mut(&mut self, layer: usize) -> Result<&mut Layer, Error> {
        self.mixer.layers.get_mut(layer).ok_or(NO_SUCH_LAYER)
    }

    /// Chooses the travel that [`update`](Self::update) takes out of the pose and returns, for clips that have
    /// [none of their own](Clip::with_root_motion). At first there is none.
    ///
    /// # Errors
    ///
    /// If it is for another skeleton.
    pub fn set_root_motion(&mut self, root_motion: Option<RootMotion>) -> Result<(), Error> {
        if let Some(root_motion) = &root_motion {
            self.skeleton().check_matches(root_motion.skeleton())?;
        }
        self.mixer.root = root_motion.as_ref().map(RootMotion::options);
        Ok(())
    }

    /// Warps the root motion within the next span event of this name, or the one under way, so that it ends on
    /// `target`, in the character's space as it is now: `placement.try_inverse()? * goal`. `None` cancels the warp.
    ///
    /// The target stays put as the character travels. For one that moves, or if something else moves the character,
    /// give it again each frame. It is forgotten when the span ends.
    ///
    /// # Errors
    ///
    /// If the target is not finite, or has a zero rotation.
    #[doc(alias = "motion warping")]
    pub fn set_warp_target(&mut self, span: &str, target: Option<Transform>) -> Result<(), Error> {
        let target = target.map(checked_transform).transpose()?;
        let warps = &mut self.mixer.warps;
        let index = warps.iter().position(|warp| warp.span == span).unwrap_or(warps.len());
        if index == warps.len() {
            warps.push(Warp::new(span));
        }
        warps[index].set_target(target);
        Ok(())
    }

    /// Animates only some bones, as for a distant character, or all of them again. Events and travel stay the same.
    ///
    /// # Errors
    ///
    /// If the subset is of another skeleton.
    pub fn set_bone_subset(&mut self, subset: Option<&BoneSubset>) -> Result<(), Error> {
        if let Some(subset) = subset {
            self.skeleton().check_matches(subset.skeleton())?;
        }
        self.subset = subset.cloned();
        Ok(())
    }

    /// Moves on by a step in seconds, and makes the pose, the matrices and the events anew.
    ///
    /// Returns the root motion of the step, which is the caller's to apply: `placement = placement * travel`.
    ///
    /// # Errors
    ///
    /// If the step is negative or not finite.
    pub fn update(&mut self, seconds: f64) -> Result<Transform, Error> {
        let travel = self.advance(seconds)?;
        self.pose_with(|_| Ok(()))?;
        Ok(travel)
    }

    /// As [`update`](Self::update), and lets `adjust` change the pose before the matrices are made from it. This is
    /// the place for IK. It is given the step's root motion, since planting feet needs the character's new place.
    ///
    /// # Errors
    ///
    /// If the step is negative or not finite, or `adjust` fails or puts in a pose of another skeleton. In those two
    /// cases the step has been taken, and the pose is as `adjust` left it, or the rest pose.
    #[inline]
    pub fn update_with(
        &mut self,
        seconds: f64,
        adjust: impl FnOnce(&mut Pose, Transform) -> Result<(), Error>,
    ) -> Result<Transform, Error> {
        let travel = self.advance(seconds)?;
        self.pose_with(|pose| pose.with_shared_cache(|pose| adjust(pose, travel)))?;
        Ok(travel)
    }

    /// The first half of [`update`](Self::update): moves on, makes the events anew and returns the root motion, but
    /// leaves the pose and the matrices as they were. It is all that a server, or a character out of sight, needs.
    ///
    /// # Errors
    ///
    /// If the step is negative or not finite.
    pub fn advance(&mut self, seconds: f64) -> Result<Transform, Error> {
        let step = ticks::from_step(seconds)?;
        self.mixer.check_layers(self.pose.skeleton())?;
        let mut progress = self.mixer.begin();
        self.mixer.apply_changes();
        self.mixer.advance(step, &mut progress);
        Ok(self.mixer.end(&progress))
    }

    /// Makes the pose for the present time, as after [`advance`](Self::advance), and leaves the matrices as they were.
    ///
    /// # Errors
    ///
    /// If a layer of another skeleton has been swapped in through [`layer_mut`](Self::layer_mut).
    #[inline]
    pub fn update_pose(&mut self) -> Result<&Pose, Error> {
        self.mixer.check_layers(self.pose.skeleton())?;
        self.mixer.apply_changes();
        self.mixer.pose(self.subset.as_ref(), &mut self.pose.rows);
        Ok(&self.pose)
    }

    /// Lets `adjust` change the pose that was last made, and makes the matrices anew. It is for an engine that runs IK
    /// apart from the update; [`update_with`](Self::update_with) does both with less work.
    ///
    /// # Errors
    ///
    /// If `adjust` fails or puts in a pose of another skeleton. The pose is then as it left it, or the rest pose.
    pub fn adjust_pose(&mut self, adjust: impl FnOnce(&mut Pose) -> Result<(), Error>) -> Result<(), Error> {
        self.finish_pose(|pose| pose.with_shared_cache(adjust))
    }

    /// Makes the matrices from the pose as it is.
    #[inline]
    pub fn update_matrices(&mut self) -> &Matrices {
        match &self.subset {
            Some(subset) => subset.write_model_matrices(&self.pose.rows, &mut self.matrices),
            // There is a matrix for each bone.
            None => _ = self.pose.write_model_matrices(&mut self.matrices),
        }
        &self.matrices
    }

    /// The second half of an update, after a first in which the layers were checked and their changes applied.
    #[inline]
    pub(crate) fn pose_with(&mut self, adjust: impl FnOnce(&mut Pose) -> Result<(), Error>) -> Result<(), Error> {
        self.mixer.pose(self.subset.as_ref(), &mut self.pose.rows);
        self.finish_pose(adjust)
    }

    #[inline]
    fn finish_pose(&mut self, adjust: impl FnOnce(&mut Pose) -> Result<(), Error>) -> Result<(), Error> {
        let mut adjusted = adjust(&mut self.pose);
        if !self.mixer.skeleton().matches(self.pose.skeleton()) {
            self.pose = Pose::new(self.mixer.skeleton());
            adjusted = Err(Error::OtherSkeleton);
        }
        if let Some(subset) = &self.subset {
            subset.reset_excluded(&mut self.pose.rows);
        }
        self.update_matrices();
        adjusted
    }

    /// Returns the events of the last update, in order of time. They are found lazily, lap by lap.
    ///
    /// Each layer fires those of one clip, so a blend of a walk and a run gives one footstep. A layer fires none at
    /// weight 0, or while one above replaces it wholly. Every span that begins ends.
    #[inline]
    pub fn events(&self) -> impl Iterator<Item = FiredEvent<'_>> {
        self.mixer.log.events()
    }

    /// Calls `act` on each of the [events](Self::events), and lets it change the animator, as to play the next clip.
    ///
    /// # Errors
    ///
    /// The first that `act` returns. The later events are then skipped.
    #[inline]
    pub fn for_each_event(
        &mut self,
        act: impl FnMut(&mut Self, FiredEvent<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        EventLog::lend(self, |animator| &mut animator.mixer.log, act)
    }

    /// Returns the skeleton that is animated.
    #[inline]
    pub fn skeleton(&self) -> &Skeleton {
        self.pose.skeleton()
    }

    /// Returns the pose of the last update, with its float channels.
    #[inline]
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// Returns each bone's matrix in model space, as of the last update.
    #[inline]
    pub fn model_matrices(&self) -> &Matrices {
        &self.matrices
    }

    /// Returns one bone's matrix in model space as of the last update, IK included, or `None` if there is no such
    /// bone. As the local matrix of a child of the character's node, it puts that child on the bone.
    #[inline]
    pub fn socket(&self, bone: usize) -> Option<Mat4> {
        self.matrices.get(bone).copied()
    }
}

impl Clone for Animator {
    fn clone(&self) -> Self {
        let Self { mixer, pose, matrices, subset } = self;
        Self { mixer: mixer.clone(), pose: pose.clone(), matrices: matrices.clone(), subset: subset.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.mixer.clone_from(&source.mixer);
        self.pose.clone_from(&source.pose);
        self.subset.clone_from(&source.subset);
        if self.matrices.len() == source.matrices.len() {
            self.matrices.copy_from_slice(&source.matrices);
        } else {
            self.matrices = source.matrices.clone();
        }
    }
}

const NO_SUCH_LAYER: Error = Error::Invalid("the animator has no such layer");

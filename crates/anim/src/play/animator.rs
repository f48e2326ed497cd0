use bunraku_math::glam::Mat4;
use bunraku_math::{Matrices, Transform};

use super::mixer::Mixer;
use super::root_motion::RootTracker;
use super::{BlendPoint, BlendSpace, Fade, FiredEvent, Layer, LayerMode, Mask, Playhead, RootMotion, events, ticks};
use crate::{Clip, Error, Pose, Skeleton};

/// Plays clips on one character: layers and fades in, and a pose, matrices, events and travel out.
///
/// Animators share their clips and can be updated on any thread. Once warm, they allocate nothing.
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
#[derive(Clone, Debug)]
pub struct Animator {
    mixer: Mixer,
    pose: Pose,
    matrices: Matrices,
}

impl Animator {
    /// Returns an animator in the rest pose, with one layer, number 0, that plays nothing.
    pub fn new(skeleton: &Skeleton) -> Self {
        let pose = Pose::new(skeleton);
        Self { mixer: Mixer::new(skeleton), matrices: pose.to_model_matrices(), pose }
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
        let mut layer = Layer::new(self.skeleton(), mode, None);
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

    /// Chooses the travel that [`update`](Self::update) takes out of the pose and returns. At first there is none.
    ///
    /// # Errors
    ///
    /// If it is for another skeleton.
    pub fn set_root_motion(&mut self, root_motion: Option<RootMotion>) -> Result<(), Error> {
        root_motion.iter().try_for_each(|root| self.skeleton().check_matches(root.skeleton()))?;
        self.mixer.root = root_motion.map(|root| Box::new(RootTracker::new(root)));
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
        self.update_with(seconds, |_, _| Ok(()))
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
        let mut travel = Transform::IDENTITY;
        self.mixer.update(ticks::from_step(seconds)?, &mut self.pose, &mut travel)?;
        let adjusted = adjust(&mut self.pose, travel);
        self.finish()?;
        adjusted?;
        Ok(travel)
    }

    #[inline]
    fn finish(&mut self) -> Result<(), Error> {
        let skeleton = self.mixer.layers[0].skeleton();
        if !skeleton.matches(self.pose.skeleton()) {
            self.pose = Pose::new(skeleton);
            return self.pose.write_model_matrices(&mut self.matrices).and(Err(Error::OtherSkeleton));
        }
        self.pose.write_model_matrices(&mut self.matrices)
    }

    /// Returns the events of the last update, in order of time. Laps are not gone through until they are asked for.
    ///
    /// Each layer fires those of one clip, so a blend of a walk and a run gives one footstep. A layer fires none at
    /// weight 0, or while one above replaces it wholly. Every span that begins ends.
    #[inline]
    pub fn events(&self) -> impl Iterator<Item = FiredEvent<'_>> {
        events::merge(self.mixer.layers.iter().map(|layer| &layer.events))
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

const NO_SUCH_LAYER: Error = Error::Invalid("the animator has no such layer");

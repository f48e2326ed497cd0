use bunraku_math::glam::Mat4;
use bunraku_math::{Matrices, Transform};
use smallvec::{SmallVec, smallvec};

use super::scratch::{Mixing, Scratch};
use super::travel::{Curve, Travel};
use super::{BlendPoint, BlendSpace, Fade, FiredEvent, Inertia, Layer, LayerMode, Mask, Playhead, RootMotion};
use super::{events, ticks};
use crate::{Clip, Error, Pose, Skeleton};

/// How far ahead an inertial switch looks for velocities: far enough for `f32` times, and seldom past a key.
const PROBE: i64 = ticks::PER_SECOND / 4000;

/// Blended travel is summed in pieces of about this length, since the clips turn and the weights change within it.
const PIECE: i64 = ticks::PER_SECOND / 60;

/// Plays clips on one character: layers and fades in, and a pose, matrices, events and travel out.
///
/// Animators share their clips and can be updated on any thread. An update allocates nothing, but for the first on
/// a thread.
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

/// All that the pose follows from.
#[derive(Clone, Debug)]
struct Mixer {
    /// Never empty.
    layers: SmallVec<[Layer; 1]>,
    root: Option<RootMotion>,
    inertia: Inertia,
}

impl Animator {
    /// Returns an animator in the rest pose, with one layer, number 0, that plays nothing.
    pub fn new(skeleton: &Skeleton) -> Self {
        let layers = smallvec![Layer::new(skeleton, LayerMode::Override, None)];
        let pose = Pose::new(skeleton);
        Self {
            mixer: Mixer { layers, root: None, inertia: Inertia::new(skeleton) },
            matrices: pose.to_model_matrices(),
            pose,
        }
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
        self.mixer.root = root_motion;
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
        let travel = self.mixer.update(ticks::from_step(seconds)?, &mut self.pose)?;
        let adjusted = adjust(&mut self.pose, travel);
        self.finish().and(adjusted).map(|()| travel)
    }

    #[inline]
    fn finish(&mut self) -> Result<(), Error> {
        let skeleton = self.mixer.layers[0].skeleton();
        let matches = skeleton.check_matches(self.pose.skeleton());
        if matches.is_err() {
            self.pose = Pose::new(skeleton);
        }
        self.pose.write_model_matrices(&mut self.matrices).and(matches)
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

impl Mixer {
    fn update(&mut self, step: i64, pose: &mut Pose) -> Result<Transform, Error> {
        // A layer of another animator can be swapped in through `layer_mut`.
        self.layers.iter().try_for_each(|layer| pose.skeleton().check_matches(layer.skeleton()))?;
        Scratch::with(pose, |pose, scratch| {
            if let Some(duration) = self.layers.iter_mut().filter_map(Layer::prepare).max() {
                self.switch(duration, pose, scratch)?;
            }
            let travel = self.root.as_ref().map_or(Transform::IDENTITY, |root| self.travel(root, step).to_transform());
            if step > 0 {
                self.advance(step);
            }
            self.compose(0, pose, &mut scratch.mixing).map(|()| travel)
        })
    }

    #[inline]
    fn advance(&mut self, step: i64) {
        self.inertia.advance_ticks(step);
        let mut is_hidden = false;
        for (index, layer) in self.layers.iter_mut().enumerate().rev() {
            let hides = index > 0 && layer.covers(0) && layer.covers(step);
            layer.advance(step, is_hidden);
            is_hidden |= hides;
        }
    }

    /// Overwrites `pose` with the pose in `ahead` ticks.
    #[inline]
    fn compose(&self, ahead: i64, pose: &mut Pose, mixing: &mut Mixing) -> Result<(), Error> {
        let (layers, root) = (self.layers.as_slice(), self.root.as_ref());
        let lowest = layers.iter().rposition(|layer| layer.covers(ahead));
        match lowest {
            Some(lowest) => layers[lowest].sample(ahead, root, pose, &mut mixing.clip)?,
            None => pose.reset(),
        }
        for layer in &layers[lowest.map_or(0, |lowest| lowest + 1)..] {
            layer.apply(ahead, root, pose, mixing)?;
        }
        self.inertia.apply_ahead(ahead, pose);
        Ok(())
    }

    /// Measures the pose and its velocity on both sides of the layers' switches, and hands the difference to inertia.
    #[cold]
    fn switch(&mut self, duration: i64, old: &mut Pose, scratch: &mut Scratch) -> Result<(), Error> {
        let Scratch { mixing, probes: [old_next, new, new_next] } = scratch;
        self.compose(0, old, mixing)?;
        self.compose(PROBE, old_next, mixing)?;
        let seconds = ticks::to_time(duration.max(self.inertia.remaining()));
        self.inertia.advance_ticks(ticks::MAX);
        self.layers.iter_mut().for_each(Layer::switch);
        self.compose(0, new, mixing)?;
        self.compose(PROBE, new_next, mixing)?;
        self.inertia.start([old, old_next], [new, new_next], ticks::to_time(PROBE), seconds)
    }

    /// Returns the travel over the next `step` ticks.
    fn travel(&self, root: &RootMotion, step: i64) -> Travel {
        let (mut travel, mut done) = (Travel::NONE, 0);
        while done < step {
            // Pieces grow in a step of minutes, so that none takes long.
            let (left, piece) = (step - done, PIECE.max(done / 4096));
            let is_last = left < piece + piece / 2 || self.layers.iter().all(|layer| layer.travels_simply(root, done));
            let piece = if is_last { left } else { piece };
            travel = travel * self.mean_travel(root, done, piece);
            done += piece;
        }
        travel
    }

    fn mean_travel(&self, root: &RootMotion, ahead: i64, step: i64) -> Travel {
        let (mut sum, mut whole) = (Curve::default(), None);
        let mut add = |travel: Travel, weight: f32| match weight {
            1.0.. => whole = Some(travel),
            _ => sum = sum.plus(travel.to_curve(), weight.into()),
        };
        self.layers.iter().rev().fold(1.0, |left, layer| layer.travels(root, (ahead, step), left, &mut add));
        whole.unwrap_or_else(|| sum.to_travel())
    }
}

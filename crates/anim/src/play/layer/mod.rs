mod run;

use std::sync::Arc;

use smallvec::SmallVec;

use super::event_track::EventTrack;
use super::player::{Player, Source};
use super::{BlendPoint, BlendSpace, Fade, Fading, Playhead};
use crate::clip::root_motion::RootOptions;
use crate::error::checked_weight;
use crate::{Clip, Error, Mask, Pose, Skeleton};

/// The most fades that overlap. Beyond it the faintest is dropped, and inertia hides that.
pub(super) const MAX_ENTRIES: usize = 8;

/// How a [`Layer`] acts on the pose that the layers under it have made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LayerMode {
    /// Replaces it, as [`Pose::blend_masked`] does.
    Override,
    /// Replaces it with rotations taken in model space, as [`Pose::blend_in_model_space`] does.
    ModelSpace,
    /// Adds the layer's difference from this reference pose, as [`Pose::add_difference`] does. Root motion is not
    /// taken out of such a layer.
    Additive(Pose),
}

/// One level of an [`Animator`](crate::Animator). It plays one clip or blend space at a time, and fades to the next.
///
/// Its events are those of the last thing that it was told to play; in a blend space, of the heaviest clip.
///
/// ```
/// # use bunraku_anim::{Animator, Bone, Clip, Fade, LayerMode, Mask, Motion, Skeleton, Transform};
/// # let skeleton = Skeleton::new([Bone::new("Arm", None, Transform::IDENTITY)])?;
/// # let wave = Clip::bake(&Motion::new("Wave", &skeleton, 1.0)?)?;
/// let mut hero = Animator::new(&skeleton);
/// let arm = Mask::from_branch(&skeleton, skeleton.bone_named("Arm")?)?;
/// let upper = hero.add_layer(LayerMode::Override, Some(arm))?;
/// hero.layer_mut(upper)?.play(&wave, Fade::seconds(0.2))?;
/// assert!(hero.layer(upper)?.is_fading());
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Debug)]
pub struct Layer {
    /// Oldest first. Each fades in over all before it.
    pub(super) entries: SmallVec<[Entry; 2]>,
    pub(crate) weight: f32,
    pub(super) point: BlendPoint,
    /// Whether it has been told anything since its changes were last applied.
    is_changed: bool,
    /// The animator's root motion, and the bone that carries the travel of its clips, as of then.
    root: Option<RootOptions>,
    root_bone: Option<usize>,
    skeleton: Skeleton,
    mode: Mode,
    pub(crate) mask: Option<Arc<Mask>>,
    pub(super) events: EventTrack,
    /// The last pose that the game gave.
    pub(super) pose: Option<Box<Pose>>,
}

/// A [`LayerMode`] that can be copied without allocating.
#[derive(Clone, Debug)]
enum Mode {
    Override,
    ModelSpace,
    Additive(Arc<Pose>),
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) fading: Fading,
    /// `None` fades the layer out.
    pub(super) player: Option<Player>,
}

impl Layer {
    pub(crate) fn new(skeleton: &Skeleton, mode: LayerMode) -> Self {
        Self {
            entries: SmallVec::new(),
            weight: 1.0,
            point: BlendPoint::default(),
            is_changed: true,
            root: None,
            root_bone: None,
            skeleton: skeleton.clone(),
            mode: match mode {
                LayerMode::Override => Mode::Override,
                LayerMode::ModelSpace => Mode::ModelSpace,
                LayerMode::Additive(reference) => Mode::Additive(Arc::new(reference)),
            },
            mask: None,
            events: EventTrack::default(),
            pose: None,
        }
    }

    /// Fades to a clip, from its start even if it is playing already. Returns its playhead, on which to set another
    /// speed, loop mode or time.
    ///
    /// # Errors
    ///
    /// If the clip is of another skeleton, or the fade's duration is negative or not finite.
    pub fn play(&mut self, clip: &Clip, fade: Fade) -> Result<&mut Playhead, Error> {
        self.skeleton.check_matches(clip.skeleton())?;
        Ok(self.start(Player::from_clip(clip), Fading::new(fade)?))
    }

    /// Fades to a blend space, at the layer's [blend point](Self::set_blend_point). Returns its playhead, whose
    /// length is the cycle's at that point. A space with markers, or with a clip on its own clock, loops where it
    /// is told to ping-pong.
    ///
    /// # Errors
    ///
    /// If the space is of another skeleton, or the fade's duration is negative or not finite.
    pub fn play_blend(&mut self, space: &BlendSpace, fade: Fade) -> Result<&mut Playhead, Error> {
        self.skeleton.check_matches(space.skeleton())?;
        Ok(self.start(Player::from_space(space, self.point), Fading::new(fade)?))
    }

    /// Fades to a pose that the game makes, such as a ragdoll's, in the character's model space. Call it each frame
    /// with the new pose; the fade counts only when the layer was playing something else. Whatever is played next
    /// fades from the last pose that was given.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton, or the fade's duration is negative or not finite.
    #[doc(alias = "ragdoll")]
    pub fn play_pose(&mut self, pose: &Pose, fade: Fade) -> Result<(), Error> {
        self.skeleton.check_matches(pose.skeleton())?;
        let fading = Fading::new(fade)?;
        self.store_pose(pose);
        if !matches!(self.player(), Some(Player { source: Source::Pose, .. })) {
            self.start(Player::from_pose(), fading);
        }
        Ok(())
    }

    /// Fades to nothing, so that the layers under it show, or else the rest pose.
    ///
    /// # Errors
    ///
    /// If the fade's duration is negative or not finite.
    pub fn stop(&mut self, fade: Fade) -> Result<(), Error> {
        self.fade_out(Fading::new(fade)?);
        Ok(())
    }

    /// Returns the clip last told to play, or `None` if that was a blend space or a pose, or the layer is stopped.
    pub fn clip(&self) -> Option<&Clip> {
        match &self.player()?.source {
            Source::Clip(clip) => Some(clip),
            _ => None,
        }
    }

    /// Returns the blend space last told to play, or `None` if that was a clip or a pose, or the layer is stopped.
    pub fn blend_space(&self) -> Option<&BlendSpace> {
        self.player()?.space()
    }

    /// Returns the playhead of what was last told to play, or `None` if the layer has been stopped.
    pub fn playhead(&self) -> Option<&Playhead> {
        Some(&self.player()?.playhead)
    }

    /// Returns that playhead to change.
    pub fn playhead_mut(&mut self) -> Option<&mut Playhead> {
        self.is_changed = true;
        Some(&mut self.player_mut()?.playhead)
    }

    /// Returns whether a fade is under way.
    pub fn is_fading(&self) -> bool {
        self.entries.last().is_some_and(|entry| entry.fading.remaining() > 0)
    }

    /// Sets where the layer is in the blend space that it plays, and in the next. It acts at once, so move it smoothly.
    ///
    /// # Errors
    ///
    /// If the point is not finite.
    pub fn set_blend_point(&mut self, point: impl Into<BlendPoint>) -> Result<(), Error> {
        let point = point.into().checked()?;
        self.point = point;
        if let Some(player) = self.player_mut() {
            player.move_to(point);
        }
        Ok(())
    }

    /// Returns the weight, which is 1 at first.
    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// Sets the weight, which is clamped between 0 and 1. At 0 the layer's clocks run on, but it fires no events.
    ///
    /// # Errors
    ///
    /// If the weight is not finite.
    pub fn set_weight(&mut self, weight: f32) -> Result<(), Error> {
        self.weight = checked_weight(weight)?;
        Ok(())
    }

    /// Confines the layer to a mask, or frees it.
    ///
    /// # Errors
    ///
    /// If the mask is of another skeleton.
    pub fn set_mask(&mut self, mask: Option<Mask>) -> Result<(), Error> {
        if let Some(mask) = &mask {
            self.skeleton.check_matches(mask.skeleton())?;
        }
        self.mask = mask.map(Arc::new);
        Ok(())
    }

    #[inline]
    pub(crate) fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    #[inline]
    pub(crate) fn player(&self) -> Option<&Player> {
        self.entries.last()?.player.as_ref()
    }

    #[inline]
    pub(crate) fn player_mut(&mut self) -> Option<&mut Player> {
        self.entries.last_mut()?.player.as_mut()
    }

    /// Returns whether it plays nothing, and is not fading out either.
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.iter().all(|entry| entry.player.is_none())
    }

    /// Returns whether time would change nothing in it.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.is_empty() && !self.is_fading() && self.events.lead.is_none()
    }

    pub(crate) fn has_stored_pose(&self) -> bool {
        self.pose.is_some()
    }

    /// Forgets all that it plays, and the spans that are open.
    #[cfg(feature = "serde")]
    pub(super) fn clear(&mut self) {
        self.is_changed = true;
        self.entries.clear();
        self.events.clone_from(&EventTrack::default());
    }

    /// Takes a copy of the pose, for its players of the game's pose to show.
    pub(crate) fn store_pose(&mut self, pose: &Pose) {
        match &mut self.pose {
            Some(held) => Pose::clone_from(held, pose),
            None => self.pose = Some(Box::new(pose.clone())),
        }
    }

    /// Takes from the layer that it replaces the game's pose, and the spans that are open.
    pub(crate) fn inherit(&mut self, old: &Self) {
        self.events.clone_from(&old.events);
        if let Some(pose) = &old.pose {
            self.store_pose(pose);
        }
    }

    pub(super) fn reserve(&mut self, events: usize) {
        self.entries.reserve_exact((MAX_ENTRIES + 1).saturating_sub(self.entries.len()));
        self.events.reserve(events);
    }

    pub(crate) fn start(&mut self, player: Player, fading: Fading) -> &mut Playhead {
        let slot = self.push(fading);
        &mut slot.insert(player).playhead
    }

    pub(crate) fn fade_out(&mut self, fading: Fading) {
        if self.player().is_some() || fading.remaining() == 0 {
            self.push(fading);
        }
    }

    /// Adds an entry that plays nothing yet, and drops those that it makes pointless.
    fn push(&mut self, fading: Fading) -> &mut Option<Player> {
        self.is_changed = true;
        if fading.remaining() == 0 {
            self.entries.clear();
        }
        if self.entries.last().is_some_and(|entry| entry.fading.has_no_effect_yet()) {
            self.entries.pop();
        }
        let index = self.entries.len();
        if index == self.entries.inline_size() {
            self.reserve(0);
        }
        self.entries.push(Entry { fading, player: None });
        &mut self.entries[index].player
    }
}

impl Clone for Layer {
    /// Keeps the room that has been made.
    fn clone(&self) -> Self {
        let mut entries = SmallVec::with_capacity(self.entries.capacity());
        entries.clone_from(&self.entries);
        Self {
            entries,
            skeleton: self.skeleton.clone(),
            mode: self.mode.clone(),
            mask: self.mask.clone(),
            events: self.events.clone(),
            pose: self.pose.clone(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { weight, point, is_changed, root, root_bone, .. } = *source;
        (self.weight, self.point, self.is_changed) = (weight, point, is_changed);
        (self.root, self.root_bone) = (root, root_bone);
        self.entries.clone_from(&source.entries);
        self.mode.clone_from(&source.mode);
        self.mask.clone_from(&source.mask);
        self.events.clone_from(&source.events);
        match (&mut self.pose, &source.pose) {
            (Some(own), None) if self.skeleton.matches(&source.skeleton) => own.reset(),
            (own, other) => own.clone_from(other),
        }
        if !self.skeleton.shares_storage(&source.skeleton) {
            self.skeleton = source.skeleton.clone();
        }
    }
}

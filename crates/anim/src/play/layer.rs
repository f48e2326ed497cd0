use smallvec::SmallVec;

use super::events::EventTrack;
use super::fade::Fading;
use super::player::{Player, Source, Stack};
use super::root_motion::RootTracker;
use super::scratch::Mixing;
use super::travel::Travel;
use super::{BlendPoint, BlendSpace, Fade, Mask, Playhead, checked_weight, ticks};
use crate::{Clip, Error, Pose, Skeleton};

/// The most fades that overlap. Beyond it the faintest is dropped, and inertia hides that.
const MAX_ENTRIES: usize = 8;
const DROP_TICKS: i64 = ticks::PER_SECOND / 5;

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
#[derive(Clone, Debug)]
pub struct Layer {
    /// Oldest first. Each fades in over all before it.
    entries: SmallVec<[Entry; 2]>,
    weight: f32,
    point: BlendPoint,
    skeleton: Skeleton,
    mode: LayerMode,
    mask: Option<Mask>,
    pub(super) events: EventTrack,
}

#[derive(Clone, Debug)]
struct Entry {
    fading: Fading,
    /// `None` fades the layer out.
    player: Option<Player>,
}

impl Layer {
    pub(super) fn new(skeleton: &Skeleton, mode: LayerMode, mask: Option<Mask>) -> Self {
        Self {
            entries: SmallVec::new(),
            weight: 1.0,
            point: BlendPoint::default(),
            skeleton: skeleton.clone(),
            mode,
            mask,
            events: EventTrack::default(),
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
        self.start(Player::from_clip(clip), clip.events().len(), fade)
    }

    /// Fades to a blend space, at the layer's [blend point](Self::set_blend_point). Returns its playhead, whose
    /// length is the cycle's at that point. A space with markers loops where it is told to ping-pong.
    ///
    /// # Errors
    ///
    /// If the space is of another skeleton, or the fade's duration is negative or not finite.
    pub fn play_blend(&mut self, space: &BlendSpace, fade: Fade) -> Result<&mut Playhead, Error> {
        self.skeleton.check_matches(space.skeleton())?;
        let events = space.clips().map(|clip| clip.events().len()).max().unwrap_or(0);
        self.start(Player::from_space(space, self.point), events, fade)
    }

    /// Fades to nothing, so that the layers under it show, or else the rest pose.
    ///
    /// # Errors
    ///
    /// If the fade's duration is negative or not finite.
    pub fn stop(&mut self, fade: Fade) -> Result<(), Error> {
        let fading = Fading::new(fade)?;
        if self.player().is_some() || fading.remaining() == 0 {
            self.push(fading);
        }
        Ok(())
    }

    /// Returns the clip last told to play, or `None` if that was a blend space or the layer has been stopped.
    pub fn clip(&self) -> Option<&Clip> {
        match &self.player()?.source {
            Source::Clip(clip) => Some(clip),
            Source::Space(..) => None,
        }
    }

    /// Returns the blend space last told to play, or `None` if that was a clip or the layer has been stopped.
    pub fn blend_space(&self) -> Option<&BlendSpace> {
        self.player()?.source.space()
    }

    /// Returns the playhead of what was last told to play, or `None` if the layer has been stopped.
    pub fn playhead(&self) -> Option<&Playhead> {
        Some(&self.player()?.playhead)
    }

    /// Returns that playhead to change.
    pub fn playhead_mut(&mut self) -> Option<&mut Playhead> {
        Some(&mut self.player_mut()?.playhead)
    }

    /// Returns whether a fade is under way.
    pub fn is_fading(&self) -> bool {
        self.fade_remaining() > 0
    }

    /// Sets where the layer is in the blend space that it plays, and in the next. It acts at once, so move it smoothly.
    ///
    /// # Errors
    ///
    /// If the point is not finite.
    pub fn set_blend_point(&mut self, point: impl Into<BlendPoint>) -> Result<(), Error> {
        let point = point.into().checked()?;
        if std::mem::replace(&mut self.point, point) != point
            && let Some(player) = self.player_mut()
        {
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
        mask.iter().try_for_each(|mask| self.skeleton.check_matches(mask.skeleton()))?;
        self.mask = mask;
        Ok(())
    }

    fn player(&self) -> Option<&Player> {
        self.entries.last()?.player.as_ref()
    }

    #[inline]
    fn player_mut(&mut self) -> Option<&mut Player> {
        self.entries.last_mut()?.player.as_mut()
    }

    fn start(&mut self, player: Player, events: usize, fade: Fade) -> Result<&mut Playhead, Error> {
        let fading = Fading::new(fade)?;
        self.events.reserve(events);
        Ok(&mut self.push(fading).insert(player).playhead)
    }

    fn push(&mut self, fading: Fading) -> &mut Option<Player> {
        self.player_mut().into_iter().for_each(Player::conform);
        if fading.remaining() == 0 {
            self.entries.clear();
        }
        if self.entries.last().is_some_and(|entry| entry.fading.is_unseen()) {
            self.entries.pop();
        }
        let index = self.entries.len();
        if index == self.entries.inline_size() {
            self.entries.reserve_exact(MAX_ENTRIES + 1 - index);
        }
        self.entries.push(Entry { fading, player: None });
        &mut self.entries[index].player
    }
}

/// What the animator drives. `ahead` is a number of ticks from now.
impl Layer {
    /// Readies the layer for an update, and returns the duration of the inertial switch that it needs, if any.
    #[inline(always)]
    pub(super) fn prepare(&mut self) -> Option<i64> {
        self.events.clear();
        let entries = self.entries.as_mut_slice();
        let is_crowded = entries.len() > MAX_ENTRIES;
        let newest = entries.last_mut()?;
        if let Some(player) = &mut newest.player {
            player.conform();
        }
        newest.fading.pending_switch().or(is_crowded.then_some(DROP_TICKS))
    }

    /// Makes the changes that would jump but for inertia.
    pub(super) fn switch(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.fading.switch());
        if self.entries.len() > MAX_ENTRIES {
            let shares = self.shares(|fading| fading.pose_weight(0)).zip((0..self.entries.len()).rev());
            let between = shares.skip(1).filter(|&(_, index)| index > 0);
            if let Some((_, faintest)) = between.min_by(|(a, _), (b, _)| a.1.total_cmp(&b.1)) {
                self.entries.remove(faintest);
            }
        }
    }

    /// The step must be positive.
    #[inline(always)]
    pub(super) fn advance(&mut self, step: i64, is_hidden: bool) {
        let Some((newest, older)) = self.entries.split_last_mut() else { return };
        newest.fading.advance(step);
        let is_audible = self.weight > 0.0 && !is_hidden;
        match &mut newest.player {
            Some(player) => {
                let from = player.playhead.glide(step);
                if !(from.is_some() && is_audible && self.events.glide(player)) {
                    let sweep = from
                        .map(|from| player.playhead.sweep_from(from))
                        .or_else(|| player.playhead.advance_ticks(step));
                    self.events
                        .record(sweep.as_ref().filter(|_| is_audible).and_then(|sweep| player.lead(step, sweep)));
                }
            }
            None => self.events.record(None),
        }

        let mut spent = 0;
        for (index, entry) in older.iter_mut().enumerate() {
            entry.fading.advance(step);
            if let Some(player) = &mut entry.player
                && player.playhead.glide(step).is_none()
            {
                player.playhead.advance_ticks(step);
            }
            spent = if entry.fading.remaining() == 0 { index } else { spent };
        }
        spent = if newest.fading.remaining() == 0 { older.len() } else { spent };
        if spent > 0 {
            self.entries.drain(..spent);
        }
    }

    /// Returns whether nothing under the layer shows.
    #[inline(always)]
    pub(super) fn covers(&self, ahead: i64) -> bool {
        self.weight == 1.0 && self.mask.is_none() && !self.is_additive() && self.presence(ahead) == 1.0
    }

    /// Overwrites `pose` with the layer's own, which it must have.
    #[inline(always)]
    pub(super) fn sample(
        &self,
        ahead: i64,
        root: Option<&RootTracker>,
        pose: &mut Pose,
        spare: &mut Pose,
    ) -> Result<(), Error> {
        // In model space the root's yaw shows in the bones below it, even where it is masked out itself.
        let shows = |root: &&RootTracker| self.grip(root) > 0.0 || matches!(self.mode, LayerMode::ModelSpace);
        let mut stack = Stack::new(pose, spare, root.filter(shows));
        let first = self.entries.iter().rposition(|entry| entry.fading.pose_weight(ahead) == 1.0).unwrap_or(0);
        for entry in &self.entries[first..] {
            let weight = entry.fading.pose_weight(ahead);
            stack.weight *= 1.0 - weight;
            if let Some(player) = entry.player.as_ref().filter(|_| weight > 0.0) {
                player.sample(ahead, weight, &mut stack)?;
            }
        }
        Ok(())
    }

    /// Acts on the pose of the layers under it.
    pub(super) fn apply(
        &self,
        ahead: i64,
        root: Option<&RootTracker>,
        pose: &mut Pose,
        mixing: &mut Mixing,
    ) -> Result<(), Error> {
        let weight = self.weight * self.presence(ahead);
        if weight == 0.0 {
            return Ok(());
        }
        self.sample(ahead, root, &mut mixing.layer, &mut mixing.clip)?;
        match (&self.mode, self.mask.as_ref()) {
            (LayerMode::Override, None) => pose.blend(&mixing.layer, weight),
            (LayerMode::Override, Some(mask)) => pose.blend_masked(&mixing.layer, weight, mask),
            (LayerMode::ModelSpace, mask) => pose.blend_in_model_space(&mixing.layer, weight, mask),
            (LayerMode::Additive(reference), mask) => pose.add_difference(&mixing.layer, reference, weight, mask),
        }
    }

    /// Gives the travel and weight of each clip, over `step` ticks from `ahead`, if `left` of the weight is the
    /// layer's to give. Returns what is left for the layers under it.
    #[inline]
    pub(super) fn travels(
        &self,
        root: &mut RootTracker,
        (ahead, step): (i64, i64),
        left: f32,
        visit: &mut impl FnMut(Travel, f32),
    ) -> f32 {
        let (grip, mut taken) = (self.grip(root), 0.0);
        for (entry, share) in self.shares(|fading| fading.weight(ahead + step / 2)) {
            if let Some(player) = entry.player.as_ref().filter(|_| left * grip * share > 0.0) {
                player.travels(root, ahead, step, |travel, weight| visit(travel, left * grip * share * weight));
                taken += grip * share;
            }
        }
        left * (1.0 - taken).max(0.0)
    }

    /// Returns whether its travel from `ahead` on is that of one clip or of none, and replaces or leaves what is under.
    pub(super) fn travels_simply(&self, root: &RootTracker, ahead: i64) -> bool {
        let grip = self.grip(root);
        grip == 0.0
            || (ahead >= self.fade_remaining() && self.player().is_none_or(|one| grip == 1.0 && !one.is_blend()))
    }

    #[inline]
    pub(super) fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Returns the layer's weight on the bone that carries the travel.
    #[inline]
    fn grip(&self, root: &RootTracker) -> f32 {
        let masked = self.mask.as_ref().and_then(|mask| mask.bone(root.root.bone())).unwrap_or(1.0);
        if self.is_additive() { 0.0 } else { self.weight * masked }
    }

    #[inline]
    fn is_additive(&self) -> bool {
        matches!(self.mode, LayerMode::Additive(_))
    }

    fn fade_remaining(&self) -> i64 {
        self.entries.last().map_or(0, |entry| entry.fading.remaining())
    }

    /// Returns how far the layer has faded in from nothing.
    #[inline(always)]
    fn presence(&self, ahead: i64) -> f32 {
        let mut presence = 0.0;
        for entry in self.entries.as_slice() {
            presence += (f32::from(entry.player.is_some()) - presence) * entry.fading.pose_weight(ahead);
        }
        presence
    }

    /// Returns each entry, newest first, with the weight that the newer ones leave it.
    #[inline]
    fn shares(&self, weight: impl Fn(&Fading) -> f32) -> impl Iterator<Item = (&Entry, f32)> {
        self.entries.iter().rev().scan(1.0, move |left, entry| {
            let share = *left * weight(&entry.fading);
            *left -= share;
            Some((entry, share))
        })
    }
}

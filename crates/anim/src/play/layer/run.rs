//! A layer's part in the two passes. `ahead` is a number of ticks from now.

use super::{Entry, Layer, MAX_ENTRIES, Mode};
use crate::LoopMode;
use crate::clip::root_motion::RootOptions;
use crate::play::event_log::Recorder;
use crate::play::fade::Fading;
use crate::play::player::{Player, Source};
use crate::play::root_motion::{Share, TravelSum};
use crate::play::tasks::{Mean, Target, Task, Tasks};
use crate::play::ticks;
use crate::pose::blend::Weights;

/// How long inertia takes to hide a fade that was dropped.
const DROP_TICKS: i64 = ticks::PER_SECOND / 5;

impl Layer {
    #[inline(always)]
    pub(in crate::play) fn has_changes(&self, root: Option<RootOptions>) -> bool {
        self.is_changed || self.root != root
    }

    /// Readies what it has been told to play. Returns the most events that any of its clips has.
    pub(in crate::play) fn apply_changes(&mut self, root: Option<RootOptions>) -> usize {
        (self.is_changed, self.root, self.root_bone) = (false, root, None);
        let (count, mut events) = (self.entries.len(), 0);
        for (index, entry) in self.entries.iter_mut().enumerate() {
            let Some(player) = &mut entry.player else { continue };
            player.conform_playhead();
            // What is over or on its way out keeps its root motion, or the pose would jump by all that was taken out.
            let is_over = index + 1 < count || player.playhead.is_finished();
            if !(is_over && player.root.is_some() && root.is_some()) {
                player.root = root;
            }
            for clip in player.clips() {
                events = events.max(clip.events().len());
                if let Some(track) = clip.root_track(player.root) {
                    self.root_bone = Some(track.bone());
                }
            }
        }
        self.events.reserve(events);
        events
    }

    /// Returns the duration of the inertial switch that it needs, if any.
    pub(in crate::play) fn pending_switch(&self) -> Option<i64> {
        let is_crowded = self.entries.len() > MAX_ENTRIES;
        self.entries.last()?.fading.pending_switch().or(is_crowded.then_some(DROP_TICKS))
    }

    /// Makes the changes that inertialization hides: inertial switches, and dropping the faintest of too many fades.
    pub(in crate::play) fn switch(&mut self) {
        for entry in self.entries.iter_mut() {
            entry.fading.switch();
        }
        if self.entries.len() <= MAX_ENTRIES {
            return;
        }
        let newest = self.entries.len() - 1;
        let (mut left, mut faintest) = (1.0 - self.entries[newest].fading.pose_weight(0), (1, f32::INFINITY));
        for index in (1..newest).rev() {
            let share = left * self.entries[index].fading.pose_weight(0);
            left -= share;
            if share < faintest.1 {
                faintest = (index, share);
            }
        }
        self.entries.remove(faintest.0);
    }

    /// Returns `step`, or less if a fade ends sooner.
    #[inline(always)]
    pub(in crate::play) fn until_a_fade_ends(&self, step: i64) -> i64 {
        self.entries.iter().map(|entry| entry.fading.remaining()).filter(|&left| left > 0).fold(step, i64::min)
    }

    /// The step must be positive.
    #[inline(always)]
    pub(in crate::play) fn advance(&mut self, step: i64, is_hidden: bool, recorder: &mut Recorder<'_>) {
        let Some((newest, older)) = self.entries.split_last_mut() else {
            return self.events.end_open_spans(recorder);
        };
        newest.fading.advance(step);
        match &mut newest.player {
            Some(player) if self.weight > 0.0 && !is_hidden => self.events.advance(player, step, recorder),
            silent => {
                self.events.end_open_spans(recorder);
                if let Some(player) = silent {
                    player.advance(step);
                }
            }
        }
        if older.is_empty() {
            return;
        }
        for entry in older {
            entry.fading.advance(step);
            if let Some(player) = &mut entry.player {
                player.advance(step);
            }
        }
        if let Some(whole) = self.entries.iter().rposition(|entry| entry.fading.remaining() == 0) {
            self.entries.drain(..whole);
        }
    }

    /// Returns whether nothing under the layer shows until its next fade ends.
    #[inline(always)]
    pub(in crate::play) fn hides_events(&self) -> bool {
        let mut playing = self.entries.iter().rev().take_while(|entry| entry.player.is_some());
        playing.any(|entry| entry.fading.is_fully_in()) && self.replaces()
    }

    /// Returns whether nothing under the layer shows in `ahead` ticks.
    #[inline(always)]
    pub(in crate::play) fn covers(&self, ahead: i64) -> bool {
        self.fade_weight(ahead) == 1.0 && self.replaces()
    }

    /// Returns whether it overrides every bone at full weight, once it has faded in.
    #[inline(always)]
    fn replaces(&self) -> bool {
        self.weight == 1.0 && self.mask.is_none() && !matches!(self.mode, Mode::Additive(_))
    }

    /// Lists the layer's own pose, which it must have.
    #[inline(always)]
    pub(in crate::play) fn list_own_pose<'a>(&'a self, ahead: i64, target: Target, tasks: &mut Tasks<'a>) {
        // In model space the root's yaw shows in the bones below it, even where it is masked out itself.
        let removes_root = self.may_travel() && (self.root_weight() > 0.0 || matches!(self.mode, Mode::ModelSpace));
        let mut mean = Mean::new(tasks, target);
        let first = self.entries.iter().rposition(|entry| entry.fading.pose_weight(ahead) == 1.0).unwrap_or(0);
        for entry in &self.entries[first..] {
            let weight = entry.fading.pose_weight(ahead);
            mean.total *= 1.0 - weight;
            match &entry.player {
                Some(Player { source: Source::Pose, .. }) if weight > 0.0 => {
                    mean.add_pose(self.pose.as_ref().map_or(self.skeleton.rest_rows(), |pose| &pose.rows), weight);
                }
                Some(player) if weight > 0.0 => player.list_tasks(ahead, weight, removes_root, &mut mean),
                _ => {}
            }
        }
    }

    /// Lists what it does to the pose of the layers under it.
    #[inline(always)]
    pub(in crate::play) fn list_tasks<'a>(&'a self, ahead: i64, tasks: &mut Tasks<'a>) {
        let overall = self.weight * self.fade_weight(ahead);
        if overall > 0.0 {
            self.list_blend(ahead, Weights { overall, mask: self.mask.as_deref() }, tasks);
        }
    }

    fn list_blend<'a>(&'a self, ahead: i64, weights: Weights<'a>, tasks: &mut Tasks<'a>) {
        self.list_own_pose(ahead, Target::Layer, tasks);
        tasks.push(match &self.mode {
            Mode::Override => Task::Blend(weights),
            Mode::ModelSpace => Task::BlendInModelSpace(weights),
            Mode::Additive(reference) => Task::Add { reference: &reference.rows, weights },
        });
    }

    #[inline(always)]
    pub(in crate::play) fn may_travel(&self) -> bool {
        self.root_bone.is_some()
    }

    /// Adds its travel over `step` ticks from `ahead`, if `left` of the weight is the layer's to give. Returns what is
    /// left for the layers under it.
    #[inline(always)]
    pub(in crate::play) fn add_travel(&self, ahead: i64, step: i64, left: f32, sum: &mut TravelSum) -> f32 {
        if self.entries.is_empty() {
            return left;
        }
        let whole = left * self.root_weight();
        let (mut unfaded, mut taken, mut covering) = (1.0, 0.0, None);
        for entry in self.entries.iter().rev().filter(|_| whole > 0.0) {
            let share = unfaded * entry.fading.weight(ahead + step / 2);
            unfaded -= share;
            sum.needs_substeps |= entry.fading.remaining() > 0;
            if let Some(player) = &entry.player {
                let makeup = if share < 1.0 && entry.keeps_its_travel(covering) { 1.0 - share } else { 0.0 };
                let is_once = player.playhead.loop_mode() == LoopMode::Once;
                sum.add(player, ahead, step, Share { weight: whole * share, makeup: whole * makeup, is_once });
                taken += whole * share;
            }
            covering = Some(&entry.fading);
        }
        (left - taken).max(0.0)
    }

    /// Returns the layer's weight on the bone that carries the travel.
    #[inline(always)]
    fn root_weight(&self) -> f32 {
        match (&self.mode, &self.mask) {
            (Mode::Additive(_), _) => 0.0,
            (_, None) => self.weight,
            (_, Some(mask)) => {
                let bone = self.root_bone.or(self.root.map(|root| root.bone as usize));
                self.weight * bone.and_then(|bone| mask.bone(bone)).unwrap_or(0.0)
            }
        }
    }

    /// Returns how far the layer has faded in from nothing.
    #[inline(always)]
    fn fade_weight(&self, ahead: i64) -> f32 {
        let mut fade_weight = 0.0;
        for entry in self.entries.as_slice() {
            fade_weight += (f32::from(entry.player.is_some()) - fade_weight) * entry.fading.pose_weight(ahead);
        }
        fade_weight
    }
}

impl Entry {
    /// Returns whether fades take nothing from its travel. That holds for a one-shot, unless the `covering` fade cuts
    /// it off with more than that fade's length still to play.
    fn keeps_its_travel(&self, covering: Option<&Fading>) -> bool {
        let Some(Player { playhead, .. }) = &self.player else { return false };
        let ends_soon = |fading: &Fading| playhead.ticks_to_finish(fading.remaining() + fading.duration).is_some();
        playhead.loop_mode() == LoopMode::Once && covering.is_none_or(ends_soon)
    }
}

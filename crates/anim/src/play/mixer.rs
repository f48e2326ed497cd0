//! From an animator's layers to its travel, events and pose.

use smallvec::{SmallVec, smallvec};

use super::event_log::{EventLog, Recorder};
use super::root_motion::TravelSum;
use super::tasks::{Target, Task, Tasks};
use super::warp::{self, Warp};
use super::{Inertia, Layer, LayerMode, ticks};
use crate::clip::root_motion::{RootOptions, Travel};
use crate::pose::{BoneSubset, Scratch, Working};
use crate::rows::Rows;
use crate::{Axis, Error, Skeleton, Transform};

/// How far ahead an inertial switch looks for velocities: far enough for `f32` times, and seldom past a key.
const PROBE: i64 = ticks::PER_SECOND / 4000;

/// Travel is summed in substeps of about this length while weights change or blended clips turn.
const SUBSTEP: i64 = ticks::PER_SECOND / 60;
/// A long step has longer substeps, so that it costs no more.
const MAX_SUBSTEPS: i64 = 32;

/// All that the pose follows from.
#[derive(Debug)]
pub(crate) struct Mixer {
    /// Never empty.
    pub(crate) layers: SmallVec<[Layer; 1]>,
    /// Whether the top layer is known to play nothing, and so is not looked at.
    pub(crate) is_top_idle: bool,
    pub(crate) root: Option<RootOptions>,
    /// The up axis of the last root track that was played.
    pub(super) up: Axis,
    pub(super) warps: Vec<Warp>,
    /// Made at the first switch. It is twice the size of the pose, and would spread a crowd's hot memory out.
    pub(super) inertia: Option<Box<Inertia>>,
    /// Whether that may be running. Asking it would cost each frame a cache miss.
    pub(super) has_inertia: bool,
    pub(crate) log: EventLog,
}

/// How far an update has come.
pub(crate) struct Progress {
    elapsed: i64,
    travel: Option<Travel>,
}

impl Progress {
    #[inline(always)]
    fn add(&mut self, travel: Travel) {
        self.travel = Some(self.travel.map_or(travel, |so_far| so_far * travel));
    }
}

impl Mixer {
    pub(super) fn new(skeleton: &Skeleton) -> Self {
        Self {
            layers: smallvec![Layer::new(skeleton, LayerMode::Override)],
            is_top_idle: false,
            root: None,
            up: Axis::Y,
            warps: Vec::new(),
            inertia: None,
            has_inertia: false,
            log: EventLog::default(),
        }
    }

    #[inline]
    pub(super) fn skeleton(&self) -> &Skeleton {
        self.layers[0].skeleton()
    }

    #[inline(always)]
    fn active_layers(&self) -> &[Layer] {
        &self.layers[..self.layers.len() - usize::from(self.is_top_idle)]
    }

    /// Makes room now for all that fades and clips of up to this many events can need.
    pub(crate) fn reserve(&mut self, events: usize) {
        self.inertia = Some(self.take_inertia());
        for layer in self.layers.iter_mut() {
            layer.reserve(events);
        }
        self.log.reserve(events, self.layers.len());
    }

    /// Forgets the events of the last update.
    #[inline(always)]
    pub(crate) fn begin(&mut self) -> Progress {
        self.log.begin_update();
        Progress { elapsed: 0, travel: None }
    }

    /// A layer of another animator can be swapped in through `layer_mut`.
    #[inline(always)]
    pub(super) fn check_layers(&self, skeleton: &Skeleton) -> Result<(), Error> {
        self.layers.iter().try_for_each(|layer| skeleton.check_matches(layer.skeleton()))
    }

    /// Carries out what the layers have been told since they last ran or were posed.
    #[inline(always)]
    pub(crate) fn apply_changes(&mut self) {
        if self.active_layers().iter().any(|layer| layer.has_changes(self.root)) {
            self.apply_layer_changes();
        }
    }

    fn apply_layer_changes(&mut self) {
        let (mut switch, count) = (None, self.layers.len());
        for layer in self.layers.iter_mut().filter(|layer| layer.has_changes(self.root)) {
            self.log.reserve(layer.apply_changes(self.root), count);
            switch = switch.max(layer.pending_switch());
        }
        if let Some(duration) = switch {
            self.inertialize(duration, |mixer| mixer.layers.iter_mut().for_each(Layer::switch));
        }
    }

    /// Measures the pose and its velocity on both sides of a change, and hands the difference to inertia.
    #[cold]
    pub(crate) fn inertialize(&mut self, duration: i64, change: impl FnOnce(&mut Self)) {
        let skeleton = self.skeleton().clone();
        Scratch::with(&skeleton, |scratch| {
            let ([old, old_next, new, new_next], working) = scratch.probes();
            self.probe(0, old, working);
            self.probe(PROBE, old_next, working);
            let mut inertia = self.take_inertia();
            change(self);
            self.probe(0, new, working);
            self.probe(PROBE, new_next, working);
            let duration = duration.max(inertia.remaining());
            inertia.start_rows([old, old_next], [new, new_next], ticks::to_time(PROBE), duration);
            (self.inertia, self.has_inertia) = (Some(inertia), true);
        });
    }

    fn take_inertia(&mut self) -> Box<Inertia> {
        self.inertia.take().unwrap_or_else(|| Box::new(Inertia::new(self.skeleton())))
    }

    /// The first pass. The step is cut wherever a fade ends, so that in each part the same layers show throughout.
    #[inline(always)]
    pub(crate) fn advance(&mut self, mut step: i64, progress: &mut Progress) {
        while step > 0 {
            let (mut part, mut travels) = (step, false);
            let active = self.active_layers().len();
            for layer in self.active_layers() {
                part = layer.until_a_fade_ends(part);
                travels |= layer.may_travel();
            }
            if !self.warps.is_empty() {
                progress.add(self.warped_travel(&mut part));
            } else if travels {
                progress.add(self.travel(part));
            }
            if self.has_inertia
                && let Some(inertia) = &mut self.inertia
            {
                inertia.advance_ticks(part);
                self.has_inertia = !inertia.is_finished();
            }
            let mut is_hidden = false;
            for (index, layer) in self.layers[..active].iter_mut().enumerate().rev() {
                let hides = index > 0 && layer.hides_events();
                layer.advance(
                    part,
                    is_hidden,
                    &mut Recorder { log: &mut self.log, layer: index, tick: progress.elapsed },
                );
                is_hidden |= hides;
            }
            progress.elapsed += part;
            step -= part;
        }
    }

    /// Returns the root motion of a whole update.
    #[inline(always)]
    pub(crate) fn end(&self, progress: &Progress) -> Transform {
        progress.travel.map_or(Transform::IDENTITY, |travel| travel.to_transform(self.up))
    }

    /// May shorten the step.
    #[inline(never)]
    fn warped_travel(&mut self, step: &mut i64) -> Travel {
        let remaining = warp::plan(&mut self.warps, &self.layers, step);
        let travel = self.travel(*step);
        warp::apply(&mut self.warps, remaining, travel, *step, self.up)
    }

    /// Returns the travel over the next `step` ticks, in which no fade ends.
    #[inline(always)]
    fn travel(&mut self, step: i64) -> Travel {
        let (whole, needs_substeps) = self.travel_of_substep(0, step);
        if !needs_substeps || step < SUBSTEP + SUBSTEP / 2 {
            return whole;
        }
        self.travel_in_substeps(step)
    }

    #[inline(never)]
    fn travel_in_substeps(&mut self, step: i64) -> Travel {
        let substeps = ((step + SUBSTEP / 2) / SUBSTEP).min(MAX_SUBSTEPS);
        let (mut travel, mut done) = (Travel::NONE, 0);
        for left in (1..=substeps).rev() {
            let substep = (step - done) / left;
            travel = travel * self.travel_of_substep(done, substep).0;
            done += substep;
        }
        travel
    }

    #[inline(always)]
    fn travel_of_substep(&mut self, ahead: i64, step: i64) -> (Travel, bool) {
        let (mut sum, mut left) = (TravelSum::new(self.up), 1.0);
        for layer in self.active_layers().iter().rev() {
            left = layer.add_travel(ahead, step, left, &mut sum);
        }
        self.up = sum.up;
        (sum.total(), sum.needs_substeps)
    }

    /// The second pass.
    pub(super) fn pose(&self, subset: Option<&BoneSubset>, result: &mut Rows) {
        Scratch::with(self.skeleton(), |scratch| self.pose_ahead(0, subset, result, &mut scratch.working));
        if let Some(subset) = subset {
            subset.reset_excluded(result);
        }
    }

    #[inline(never)]
    fn probe(&self, ahead: i64, result: &mut Rows, working: &mut Working) {
        self.pose_ahead(ahead, None, result, working);
    }

    /// Overwrites `result` with the pose in `ahead` ticks.
    #[inline(always)]
    fn pose_ahead(&self, ahead: i64, subset: Option<&BoneSubset>, result: &mut Rows, working: &mut Working) {
        let (layers, skeleton) = (self.active_layers(), self.skeleton());
        let mut tasks = Tasks::new(skeleton, subset, result, working);
        // Layers under one that covers them are not sampled.
        let mut above = layers.len();
        while above > 0 && !layers[above - 1].covers(ahead) {
            above -= 1;
        }
        match layers[..above].last() {
            Some(lowest) => lowest.list_own_pose(ahead, Target::Result, &mut tasks),
            None => tasks.push(Task::Copy { pose: skeleton.rest_rows(), weight: 1.0, target: Target::Result }),
        }
        for layer in &layers[above..] {
            layer.list_tasks(ahead, &mut tasks);
        }
        if let Some(inertia) = self.inertia.as_deref().filter(|inertia| self.has_inertia && ahead < inertia.remaining())
        {
            tasks.push(Task::Inertia { inertia, ahead });
        }
        tasks.run();
    }

    /// Has the next update end the open spans of a layer that is taken away.
    pub(crate) fn end_spans_of(&mut self, layer: usize) {
        self.log.fire_next_update(layer, |recorder| self.layers[layer].events.clone().end_open_spans(recorder));
    }
}

impl Clone for Mixer {
    fn clone(&self) -> Self {
        Self {
            layers: self.layers.clone(),
            warps: self.warps.clone(),
            inertia: self.inertia.clone(),
            log: self.log.clone(),
            ..*self
        }
    }

    /// Keeps all room that has been made, also where the source has made none.
    fn clone_from(&mut self, source: &Self) {
        let is_same_skeleton = self.skeleton().matches(source.skeleton());
        self.layers.clone_from(&source.layers);
        self.log.clone_from(&source.log);
        (self.root, self.up) = (source.root, source.up);
        (self.is_top_idle, self.has_inertia) = (source.is_top_idle, source.has_inertia);
        match (&mut self.inertia, &source.inertia) {
            (Some(own), None) if is_same_skeleton => own.advance_ticks(ticks::MAX),
            (own, other) => own.clone_from(other),
        }
        let shared = self.warps.len().min(source.warps.len());
        self.warps[..shared].clone_from_slice(&source.warps[..shared]);
        for warp in self.warps[shared..].iter_mut() {
            warp.set_target(None);
        }
        self.warps.extend_from_slice(&source.warps[shared..]);
    }
}

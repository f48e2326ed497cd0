//! From an animator's layers to its pose and travel.

use bunraku_math::Transform;
use smallvec::{SmallVec, smallvec};

use super::root_motion::RootTracker;
use super::scratch::{Mixing, Scratch};
use super::travel::{Curve, Travel};
use super::{Inertia, Layer, LayerMode, ticks};
use crate::{Error, Pose, Skeleton};

/// How far ahead an inertial switch looks for velocities: far enough for `f32` times, and seldom past a key.
const PROBE: i64 = ticks::PER_SECOND / 4000;

/// Blended travel is summed in pieces of about this length, since the clips turn and the weights change within it.
const PIECE: i64 = ticks::PER_SECOND / 60;

/// All that the pose follows from.
#[derive(Clone, Debug)]
pub(super) struct Mixer {
    /// Never empty.
    pub(super) layers: SmallVec<[Layer; 1]>,
    pub(super) root: Option<Box<RootTracker>>,
    /// Made at the first switch. It is twice the size of the pose, and would spread a crowd's hot memory out.
    inertia: Option<Box<Inertia>>,
}

impl Mixer {
    pub(super) fn new(skeleton: &Skeleton) -> Self {
        Self { layers: smallvec![Layer::new(skeleton, LayerMode::Override, None)], root: None, inertia: None }
    }

    /// Leaves `travel` alone if there is no root motion.
    pub(super) fn update(&mut self, step: i64, pose: &mut Pose, travel: &mut Transform) -> Result<(), Error> {
        let mut switch = None;
        for layer in self.layers.as_mut_slice() {
            // A layer of another animator can be swapped in through `layer_mut`.
            pose.skeleton().check_matches(layer.skeleton())?;
            switch = switch.max(layer.prepare());
        }
        if let Some(duration) = switch {
            Scratch::with(pose, |pose, scratch| self.switch(duration, pose, scratch))?;
        }
        if let Some(root) = &mut self.root {
            *travel = travel_of(&self.layers, root, step).to_transform();
        }
        if step > 0 {
            self.advance(step);
        }
        Scratch::with(pose, |pose, scratch| self.compose(0, pose, &mut scratch.mixing))
    }

    #[inline(always)]
    fn advance(&mut self, step: i64) {
        if let Some(inertia) = &mut self.inertia {
            inertia.advance_ticks(step);
        }
        let mut is_hidden = false;
        for (index, layer) in self.layers.iter_mut().enumerate().rev() {
            let hides = index > 0 && layer.covers(0) && layer.covers(step);
            layer.advance(step, is_hidden);
            is_hidden |= hides;
        }
    }

    /// Overwrites `pose` with the pose in `ahead` ticks.
    #[inline(always)]
    fn compose(&self, ahead: i64, pose: &mut Pose, mixing: &mut Mixing) -> Result<(), Error> {
        let (layers, root) = (self.layers.as_slice(), self.root.as_deref());
        // Layers under one that covers them are not sampled.
        let mut above = layers.len();
        while above > 0 && !layers[above - 1].covers(ahead) {
            above -= 1;
        }
        match layers[..above].last() {
            Some(lowest) => lowest.sample(ahead, root, pose, &mut mixing.clip)?,
            None => pose.reset(),
        }
        for layer in &layers[above..] {
            layer.apply(ahead, root, pose, mixing)?;
        }
        if let Some(inertia) = &self.inertia {
            inertia.apply_ahead(ahead, pose);
        }
        Ok(())
    }

    /// Measures the pose and its velocity on both sides of the layers' switches, and hands the difference to inertia.
    #[cold]
    fn switch(&mut self, duration: i64, old: &mut Pose, scratch: &mut Scratch) -> Result<(), Error> {
        let Scratch { mixing, probes: [old_next, new, new_next] } = scratch;
        self.probe([old, old_next], mixing)?;
        let mut inertia = self.inertia.take().unwrap_or_else(|| Box::new(Inertia::new(old.skeleton())));
        let seconds = ticks::to_time(duration.max(inertia.remaining()));
        self.layers.iter_mut().for_each(Layer::switch);
        self.probe([new, new_next], mixing)?;
        inertia.start([old, old_next], [new, new_next], ticks::to_time(PROBE), seconds)?;
        self.inertia = Some(inertia);
        Ok(())
    }

    fn probe(&self, poses: [&mut Pose; 2], mixing: &mut Mixing) -> Result<(), Error> {
        [0, PROBE].into_iter().zip(poses).try_for_each(|(ahead, pose)| self.compose(ahead, pose, mixing))
    }
}

/// Returns the travel over the next `step` ticks.
#[inline(never)]
fn travel_of(layers: &[Layer], root: &mut RootTracker, step: i64) -> Travel {
    let (mut travel, mut done) = (Travel::NONE, 0);
    while done < step {
        // Pieces grow in a step of minutes, so that none takes long.
        let (left, piece) = (step - done, PIECE.max(done / 4096));
        let is_last = left < piece + piece / 2 || layers.iter().all(|layer| layer.travels_simply(root, done));
        let piece = if is_last { left } else { piece };
        travel = travel * mean_travel(layers, root, done, piece);
        done += piece;
    }
    travel
}

fn mean_travel(layers: &[Layer], root: &mut RootTracker, ahead: i64, step: i64) -> Travel {
    let (mut sum, mut whole) = (Curve::default(), None);
    let mut add = |travel: Travel, weight: f32| match weight {
        1.0.. => whole = Some(travel),
        _ => sum = sum.plus(travel.to_curve(), weight.into()),
    };
    layers.iter().rev().fold(1.0, |left, layer| layer.travels(root, (ahead, step), left, &mut add));
    whole.unwrap_or_else(|| sum.to_travel())
}

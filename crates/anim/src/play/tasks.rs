//! The second pass of an update: a flat list of work on poses.

use smallvec::SmallVec;

use super::Inertia;
use crate::clip::root_motion::RootTrack;
use crate::pose::blend::{self, Weights};
use crate::pose::{BoneSubset, Working};
use crate::rows::Rows;
use crate::{Clip, Skeleton};

/// The pose that a task makes.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Result,
    /// That of one layer, before it acts on the result.
    Layer,
}

/// A weight is the task's share in what the target holds afterwards, so 1 overwrites it.
#[derive(Clone, Copy)]
pub(super) enum Task<'a> {
    Sample {
        clip: &'a Clip,
        time: f32,
        root: Option<&'a RootTrack>,
        weight: f32,
        target: Target,
    },
    Copy {
        pose: &'a Rows,
        weight: f32,
        target: Target,
    },
    /// These three take the layer's pose into the result.
    Blend(Weights<'a>),
    BlendInModelSpace(Weights<'a>),
    Add {
        reference: &'a Rows,
        weights: Weights<'a>,
    },
    Inertia {
        inertia: &'a Inertia,
        ahead: i64,
    },
}

/// Tasks, and the poses that they run over. A full list is run and begun again, so that it never allocates.
pub(super) struct Tasks<'a> {
    list: SmallVec<[Task<'a>; 8]>,
    skeleton: &'a Skeleton,
    subset: Option<&'a BoneSubset>,
    result: &'a mut Rows,
    working: &'a mut Working,
}

impl<'a> Tasks<'a> {
    #[inline(always)]
    pub(super) fn new(
        skeleton: &'a Skeleton,
        subset: Option<&'a BoneSubset>,
        result: &'a mut Rows,
        working: &'a mut Working,
    ) -> Self {
        Self { list: SmallVec::new(), skeleton, subset, result, working }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, task: Task<'a>) {
        if self.list.len() == self.list.inline_size() {
            self.run();
        }
        self.list.push(task);
    }

    pub(super) fn run(&mut self) {
        let Working { poses: [layer, sampled], rotations } = &mut *self.working;
        let (result, subset) = (&mut *self.result, self.subset);
        let unneeded = subset.map_or(&[][..], BoneSubset::unneeded_rows);
        let mix = |rows: &mut Rows, other: &Rows, weight: f32| match subset {
            None => blend::uniform(rows, other, weight),
            Some(subset) => subset.blend(rows, other, weight),
        };
        for &task in &self.list {
            match task {
                Task::Sample { clip, time, root, weight, target } => {
                    let target = target.choose(result, layer);
                    let rows = if weight < 1.0 { &mut *sampled } else { &mut *target };
                    clip.sample_rows(time, rows, unneeded);
                    if let Some(root) = root {
                        root.remove(clip, Some(time), rows);
                    }
                    if weight < 1.0 {
                        mix(target, sampled, weight);
                    }
                }
                Task::Copy { pose, weight: 1.0.., target } => target.choose(result, layer).clone_from(pose),
                Task::Copy { pose, weight, target } => mix(target.choose(result, layer), pose, weight),
                Task::Blend(Weights { overall, mask: None }) => mix(result, layer, overall),
                Task::Blend(weights) => blend::masked(result, layer, weights),
                Task::BlendInModelSpace(weights) => {
                    blend::in_model_space(self.skeleton, result, layer, weights, rotations);
                }
                Task::Add { reference, weights } => blend::add(result, layer, reference, weights),
                Task::Inertia { inertia, ahead } => inertia.apply_ahead(ahead, result),
            }
        }
        self.list.clear();
    }
}

impl Target {
    #[inline(always)]
    fn choose<'a>(self, result: &'a mut Rows, layer: &'a mut Rows) -> &'a mut Rows {
        match self {
            Self::Result => result,
            Self::Layer => layer,
        }
    }
}

/// Lists the weighted mean of any number of poses.
pub(super) struct Mean<'t, 'a> {
    tasks: &'t mut Tasks<'a>,
    target: Target,
    /// The weight of all that has been added. While it is zero, the target holds anything.
    pub(super) total: f32,
}

impl<'t, 'a> Mean<'t, 'a> {
    #[inline(always)]
    pub(super) fn new(tasks: &'t mut Tasks<'a>, target: Target) -> Self {
        Self { tasks, target, total: 0.0 }
    }

    #[inline(always)]
    pub(super) fn add_clip(&mut self, clip: &'a Clip, time: f32, root: Option<&'a RootTrack>, weight: f32) {
        let weight = self.share(weight);
        self.tasks.push(Task::Sample { clip, time, root, weight, target: self.target });
    }

    pub(super) fn add_pose(&mut self, pose: &'a Rows, weight: f32) {
        let weight = self.share(weight);
        self.tasks.push(Task::Copy { pose, weight, target: self.target });
    }

    #[inline(always)]
    fn share(&mut self, weight: f32) -> f32 {
        let is_first = self.total == 0.0;
        self.total += weight;
        if is_first { 1.0 } else { weight / self.total }
    }
}

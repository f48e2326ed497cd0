use bunraku_anim::{Clip, LoopMode, Model, Motion, Pose, Vertices};
use bunraku_math::Matrices;
use bunraku_math::glam::{Mat4, Quat};

use super::snapshot::{self, Snapshot};
use crate::Error;
use crate::bounds::Bounds;
use crate::stage::{Link, drawn_meshes};

#[derive(Clone, Copy, Debug)]
pub(super) enum Action<'a> {
    Rest,
    Motion(&'a Motion),
    Clip(&'a Clip),
    /// With the seconds that they take.
    Snapshots(&'a [Snapshot], f32),
}

impl Action<'_> {
    pub(super) fn length(self) -> f32 {
        match self {
            Self::Rest => 0.0,
            Self::Motion(motion) => motion.length(),
            Self::Clip(clip) => clip.length(),
            Self::Snapshots(_, length) => length,
        }
    }

    pub(super) fn speed(self) -> f32 {
        match self {
            Self::Motion(motion) => motion.speed(),
            Self::Clip(clip) => clip.speed(),
            Self::Rest | Self::Snapshots(..) => 1.0,
        }
    }

    pub(super) fn loops(self) -> bool {
        match self {
            Self::Motion(motion) => motion.loop_mode() == LoopMode::Loop,
            Self::Clip(clip) => clip.loop_mode() == LoopMode::Loop,
            Self::Rest | Self::Snapshots(..) => false,
        }
    }
}

/// What is filmed. A moment is given as a fraction of the action's length.
#[derive(Debug)]
pub(super) struct Subject<'a> {
    pub(super) model: &'a Model,
    pub(super) action: Action<'a>,
    pub(super) upright: Quat,
    /// The bones to draw, or `None` to draw the meshes.
    pub(super) links: Option<Vec<Link>>,
}

impl Subject<'_> {
    /// Returns the pose, and its matrices once the figure is stood upright and then turned.
    pub(super) fn pose(&self, fraction: f32, turn: Quat) -> Result<(Pose, Matrices), Error> {
        let mut pose = Pose::new(self.model.skeleton());
        let mut world = Mat4::from_quat(turn * self.upright);
        match self.action {
            Action::Rest => {}
            Action::Motion(motion) => motion.sample(fraction * motion.length(), &mut pose)?,
            Action::Clip(clip) => clip.sample(fraction * clip.length(), &mut pose)?,
            Action::Snapshots(snapshots, _) => world *= snapshot::sample(snapshots, fraction, &mut pose)?,
        }
        let mut matrices = pose.to_model_matrices();
        for matrix in matrices.iter_mut() {
            *matrix = world * *matrix;
        }
        Ok((pose, matrices))
    }

    /// Returns the box round the figure once it is turned.
    pub(super) fn bounds(&self, fraction: f32, turn: Quat) -> Result<Option<Bounds>, Error> {
        let (pose, matrices) = self.pose(fraction, turn)?;
        if let Some(links) = &self.links {
            return Ok(Bounds::of(links.iter().flat_map(|link| link.ends(&matrices))));
        }
        let (mut vertices, mut corners) = (Vertices::default(), Vec::new());
        for mesh in drawn_meshes(self.model) {
            mesh.deform(&matrices, pose.channels(), &mut vertices)?;
            corners.extend(Bounds::of(vertices.positions().iter().copied()).iter().flat_map(|all| [all.low, all.high]));
        }
        Ok(Bounds::of(corners))
    }

    /// Leaves out what is no part of a body, if there is one: lone nodes such as cameras, and all that stays behind
    /// when it travels.
    pub(super) fn body_links(&self, fractions: impl Iterator<Item = f32>) -> Result<Vec<Link>, Error> {
        let skeleton = self.model.skeleton();
        let (all, (_, start)) = (Link::all(skeleton), self.pose(0.0, Quat::IDENTITY)?);
        // A link whose length changes by more than this part is no rigid bone.
        const STRETCH: f32 = 0.01;
        let (mut moves, mut stretches) = (vec![false; start.len()], vec![false; start.len()]);
        let length = |matrices: &[Mat4], link: Link| {
            let [from, to] = link.ends(matrices);
            from.distance(to)
        };
        for fraction in fractions {
            let (_, matrices) = self.pose(fraction, Quat::IDENTITY)?;
            for (bone, moves) in moves.iter_mut().enumerate() {
                *moves |= matrices[bone] != start[bone];
            }
            for &link in &all {
                stretches[link.child] |=
                    (length(&matrices, link) - length(&start, link)).abs() > STRETCH * length(&start, link);
            }
        }
        let travels = all.iter().any(|link| !moves[link.parent] && stretches[link.child]);
        let in_body = |link: &Link| link.parent != link.child && (moves[link.parent] || !travels);
        let body: Vec<_> = all.iter().copied().filter(in_body).collect();
        Ok(if body.is_empty() { all } else { body })
    }
}

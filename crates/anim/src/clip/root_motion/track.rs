//! A clip's travel by time.

use std::sync::OnceLock;

use bunraku_math::glam::{Affine3A, DVec3, Mat3, Vec3, Vec4};

use super::extraction::{Extraction, Trajectory, sample_in_model};
use super::heading::Heading;
use super::{Axis, RootOptions, Travel, TravelArc};
use crate::Clip;
use crate::clip::timeline::Timeline;
use crate::pose::Space;
use crate::rows::Rows;

/// A clip's tracks, one for each set of options that it has been played with. It is a linked list that only grows, so
/// reading takes no lock.
#[derive(Debug, Default)]
pub(crate) struct RootTracks(OnceLock<Box<(RootTrack, RootTracks)>>);

impl RootTracks {
    #[inline(always)]
    pub(super) fn get(&self, clip: &Clip, options: RootOptions) -> &RootTrack {
        let mut tracks = self;
        loop {
            let (track, others) =
                &**tracks.0.get_or_init(|| Box::new((RootTrack::new(clip, options), Self::default())));
            if track.options == options {
                return track;
            }
            tracks = others;
        }
    }
}

/// A clip that is made from another may move otherwise, so it starts with no tracks.
impl Clone for RootTracks {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Debug)]
pub(crate) struct RootTrack {
    options: RootOptions,
    /// The fast path, for a clip that is not turned and whose bone has a still parent: this takes the travel out of
    /// the bone's local translation.
    removal: Option<Affine3A>,
    moves: bool,
    turns: bool,
    timeline: Timeline,
    /// The sum so far of each step's [`TravelArc`]: its path, and half its angle. Differences of it can be blended.
    arcs: Box<[Vec4]>,
    /// The shift so far in ground space, for a track that turns.
    shifts: Box<[Vec3]>,
    extraction: Extraction,
}

impl RootTrack {
    #[cold]
    fn new(clip: &Clip, options: RootOptions) -> Self {
        let (trajectory, up) = (Trajectory::of(clip, options.bone as usize), options.up);
        let extraction = Extraction::new(clip, &trajectory, options);
        let headings = extraction.heading.unwrapped(&trajectory.times, &trajectory.rotations, up);
        let shifts: Vec<DVec3> = trajectory.positions.iter().map(|&at| extraction.shift(up.to_ground(at))).collect();

        let (mut path, mut last) = (DVec3::ZERO, extraction.travel(shifts[0], headings[0]));
        let mut arcs = Vec::with_capacity(shifts.len());
        for (&shift, &heading) in shifts.iter().zip(&headings) {
            let travel = extraction.travel(shift, heading);
            path += (last.inverse() * travel).to_arc().path;
            arcs.push(path.extend(heading / 2.0).as_vec4());
            last = travel;
        }

        let turns = !matches!(extraction.heading, Heading::Fixed(_));
        let removal = match (extraction.heading, trajectory.still_parent) {
            (Heading::Fixed(0.0), Some(parent)) => local_removal(&extraction, parent, up),
            _ => None,
        };
        Self {
            options,
            removal,
            moves: arcs.iter().any(|arc| *arc != arcs[0]),
            turns,
            timeline: Timeline::new(trajectory.times),
            arcs: arcs.into(),
            shifts: if turns { shifts.iter().map(|shift| shift.as_vec3()).collect() } else { Box::default() },
            extraction,
        }
    }

    #[inline]
    pub(crate) fn bone(&self) -> usize {
        self.options.bone as usize
    }

    #[inline]
    pub(crate) fn up(&self) -> Axis {
        self.options.up
    }

    #[inline]
    pub(crate) fn moves(&self) -> bool {
        self.moves
    }

    #[inline]
    pub(crate) fn turns(&self) -> bool {
        self.turns
    }

    /// Returns the travel from one time to another, in the form that can be blended.
    #[inline(always)]
    pub(crate) fn arc_between(&self, from: f32, to: f32) -> TravelArc {
        let (from, to) = (self.timeline.locate(from), self.timeline.locate(to));
        // Keys are subtracted first, so that a short step far along the way keeps its digits.
        let keys = self.arcs[to.from] - self.arcs[from.from];
        let past_to = (self.arcs[to.to] - self.arcs[to.from]) * to.fraction;
        let past_from = (self.arcs[from.to] - self.arcs[from.from]) * from.fraction;
        let arc = (keys + (past_to - past_from)).as_dvec4();
        TravelArc { path: arc.truncate(), half_angle: arc.w }
    }

    fn arc(&self, time: f32) -> TravelArc {
        let pair = self.timeline.locate(time);
        let [from, to] = [pair.from, pair.to].map(|key| self.arcs[key].as_dvec4());
        let arc = from + (to - from) * f64::from(pair.fraction);
        TravelArc { path: arc.truncate(), half_angle: arc.w }
    }

    /// Returns exactly what is taken out at a time.
    #[inline]
    pub(crate) fn travel(&self, time: f32) -> Travel {
        let arc = self.arc(time);
        if !self.turns {
            return Travel { translation: arc.path, ..Travel::NONE };
        }
        let pair = self.timeline.locate(time);
        let [from, to] = [pair.from, pair.to].map(|key| self.shifts[key].as_dvec3());
        self.extraction.travel(from + (to - from) * f64::from(pair.fraction), 2.0 * arc.half_angle)
    }

    /// Takes the travel out of a pose of the clip, whose time may not be known.
    #[inline(always)]
    pub(crate) fn remove(&self, clip: &Clip, time: Option<f32>, rows: &mut Rows) {
        match &self.removal {
            Some(removal) => rows.set_translation(self.bone(), removal.transform_point3(rows.translation(self.bone()))),
            None => self.remove_in_model_space(clip, time, rows),
        }
    }

    fn remove_in_model_space(&self, clip: &Clip, time: Option<f32>, rows: &mut Rows) {
        let (bone, up, heading) = (self.bone(), self.up(), self.extraction.heading);
        let parent = Space::above(clip.skeleton(), bone, |ancestor| rows.local(ancestor));
        let (position, rotation) = parent.in_model(&rows.local(bone));
        let time = match (time, heading) {
            // This heading goes by time, so the time of the nearest pose is looked for.
            (None, Heading::Spread { .. }) => {
                let distance = |time: f32| {
                    let (_, there, turned) = sample_in_model(clip, bone, time);
                    there.distance(position) + turned.angle_between(rotation)
                };
                let times = self.timeline.times().iter().copied();
                times.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0.0)
            }
            _ => time.unwrap_or(0.0),
        };
        let (position, heading) = (up.to_ground(position), heading.at(time, rotation, up));
        let back = self.extraction.travel(self.extraction.shift(position), heading).inverse();
        if let Some(local) = parent.to_local(up.to_model(back.transform_point(position))) {
            rows.set_translation(bone, local);
        }
        if heading != 0.0 {
            rows.set_rotation(bone, parent.to_local_rotation(back.rotation(up) * rotation));
        }
    }
}

/// Returns `None` if the parent's space is flat.
fn local_removal(extraction: &Extraction, parent: Space, up: Axis) -> Option<Affine3A> {
    let [x, y, z] = Vec3::AXES.map(|axis| axis - up.to_model(extraction.follow * up.to_ground(axis)));
    let in_model = Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), -up.to_model(extraction.offset));
    parent.matrix.matrix3.try_inverse()?;
    Some(parent.matrix.inverse() * in_model * parent.matrix).filter(Affine3A::is_finite)
}

//! A clip's travel by time.

use std::sync::OnceLock;

use bunraku_math::glam::{Affine3A, DVec3, Mat3, Vec3, Vec4};

use super::extraction::{Course, Extraction, place};
use super::heading::Heading;
use super::{Axis, Curve, RootOptions, Travel};
use crate::Clip;
use crate::clip::timeline::Timeline;
use crate::pose::Space;
use crate::rows::Rows;

/// A clip's tracks, one for each set of options that it has been played with. Reading takes no lock.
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
    /// Takes the bone's local translation to where it is held, if nothing more has to be done.
    hold: Option<Affine3A>,
    moves: bool,
    turns: bool,
    timeline: Timeline,
    /// The travel so far as the traveller sees it: the way, and half the heading. Differences of it can be blended.
    curves: Box<[Vec4]>,
    /// The shift so far in ground space, for a track that turns.
    shifts: Box<[Vec3]>,
    extraction: Extraction,
}

impl RootTrack {
    #[cold]
    fn new(clip: &Clip, options: RootOptions) -> Self {
        let (course, up) = (Course::of(clip, options.bone as usize), options.up);
        let extraction = Extraction::new(clip, &course, options);
        let headings = extraction.heading.unwound(&course.times, &course.rotations, up);
        let shifts: Vec<DVec3> = course.positions.iter().map(|&at| extraction.shift(up.to_ground(at))).collect();

        let (mut way, mut last) = (DVec3::ZERO, extraction.travel(shifts[0], headings[0]));
        let mut curves = Vec::with_capacity(shifts.len());
        for (&shift, &heading) in shifts.iter().zip(&headings) {
            let travel = extraction.travel(shift, heading);
            way += (last.inverse() * travel).to_curve().way;
            curves.push(way.extend(heading / 2.0).as_vec4());
            last = travel;
        }

        let turns = !matches!(extraction.heading, Heading::Fixed(_));
        let is_unturned = matches!(extraction.heading, Heading::Fixed(0.0));
        Self {
            options,
            hold: course.still_parent.filter(|_| is_unturned).and_then(|parent| hold(&extraction, parent, up)),
            moves: curves.iter().any(|curve| *curve != curves[0]),
            turns,
            timeline: Timeline::new(course.times),
            curves: curves.into(),
            shifts: shifts.iter().filter(|_| turns).map(|shift| shift.as_vec3()).collect(),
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
    pub(crate) fn curve_between(&self, from: f32, to: f32) -> Curve {
        let (from, to) = (self.timeline.locate(from), self.timeline.locate(to));
        // Keys are subtracted first, so that a short step far along the way keeps its digits.
        let keys = self.curves[to.from] - self.curves[from.from];
        let past_to = (self.curves[to.to] - self.curves[to.from]) * to.fraction;
        let past_from = (self.curves[from.to] - self.curves[from.from]) * from.fraction;
        let curve = (keys + (past_to - past_from)).as_dvec4();
        Curve { way: curve.truncate(), half_angle: curve.w }
    }

    fn curve(&self, time: f32) -> Curve {
        let place = self.timeline.locate(time);
        let [from, to] = [place.from, place.to].map(|key| self.curves[key].as_dvec4());
        let curve = from + (to - from) * f64::from(place.fraction);
        Curve { way: curve.truncate(), half_angle: curve.w }
    }

    /// Returns exactly what is taken out at a time.
    #[inline]
    pub(crate) fn travel(&self, time: f32) -> Travel {
        let curve = self.curve(time);
        if !self.turns {
            return Travel { translation: curve.way, ..Travel::NONE };
        }
        let place = self.timeline.locate(time);
        let [from, to] = [place.from, place.to].map(|key| self.shifts[key].as_dvec3());
        self.extraction.travel(from + (to - from) * f64::from(place.fraction), 2.0 * curve.half_angle)
    }

    /// Takes the travel out of a pose of the clip, whose time may not be known.
    #[inline(always)]
    pub(crate) fn remove(&self, clip: &Clip, time: Option<f32>, rows: &mut Rows) {
        match &self.hold {
            Some(hold) => rows.set_translation(self.bone(), hold.transform_point3(rows.translation(self.bone()))),
            None => self.remove_in_model_space(clip, time, rows),
        }
    }

    fn remove_in_model_space(&self, clip: &Clip, time: Option<f32>, rows: &mut Rows) {
        let (bone, up, heading) = (self.bone(), self.up(), self.extraction.heading);
        let parent = Space::above(clip.skeleton(), bone, |ancestor| rows.local(ancestor));
        let (position, rotation) = parent.place(&rows.local(bone));
        let time = match (time, heading) {
            (None, Heading::Spread { .. }) => {
                let distance = |time: f32| {
                    let (_, there, turned) = place(clip, bone, time);
                    there.distance(position) + turned.angle_between(rotation)
                };
                let times = self.timeline.times().iter().copied();
                times.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0.0)
            }
            _ => time.unwrap_or(0.0),
        };
        let (position, heading) = (up.to_ground(position), heading.at(time, rotation, up));
        let back = self.extraction.travel(self.extraction.shift(position), heading).inverse();
        if let Some(local) = parent.to_local(up.to_model(back.carry(position))) {
            rows.set_translation(bone, local);
        }
        if heading != 0.0 {
            rows.set_rotation(bone, parent.to_local_rotation(back.rotation(up) * rotation));
        }
    }
}

/// Returns `None` if the parent's space is flat.
fn hold(extraction: &Extraction, parent: Space, up: Axis) -> Option<Affine3A> {
    let [x, y, z] = Vec3::AXES.map(|axis| axis - up.to_model(extraction.follow * up.to_ground(axis)));
    let in_model = Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), -up.to_model(extraction.offset));
    parent.matrix.matrix3.try_inverse()?;
    Some(parent.matrix.inverse() * in_model * parent.matrix).filter(Affine3A::is_finite)
}

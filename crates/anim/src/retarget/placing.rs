//! Where the target's bones go in model space, for those that their parents do not put in the right place.

use bunraku_math::glam::{Mat3A, Mat4, Vec3};

use super::drive::Drives;
use super::facing::Fit;
use super::figures::Figures;
use super::reference::{Footing, Reference};
use super::scope::Scope;
use super::source::Source;
use crate::humanoid::{Body, quantile};
use crate::{Error, Pose, Transform};

/// How many times a motion is sampled to find its floor.
const FLOOR_SAMPLES: usize = 200;
/// The floor is the height that the lowest foot is under for this share of the time. The very lowest is noise in a
/// capture, or a calibration frame.
const FLOOR_SHARE: f64 = 0.101;

#[derive(Clone, Copy)]
enum Place {
    /// Where its local translation puts it.
    InParent,
    /// It travels as this source bone does. No pair lies above it, and no travel may be lost.
    Free(usize),
    /// It travels over the ground as the hips do.
    UnderHips,
    /// Mounted on a bone that need not be its parent, plus however far its source is from the source's mount.
    On { own: Mount, source: Option<Mount> },
}

/// Where a bone is in another's space in the reference pose.
#[derive(Clone, Copy)]
struct Mount {
    bone: usize,
    carrier: usize,
    offset: Vec3,
}

impl Mount {
    fn new(rig: &Reference, bone: usize, carrier: usize) -> Option<Self> {
        let offset = rig.matrices[carrier].inverse().transform_point3(rig.position(bone));
        offset.is_finite().then_some(Self { bone, carrier, offset })
    }

    fn point(self, matrices: &[Mat4]) -> Vec3 {
        matrices[self.carrier].transform_point3(self.offset)
    }
}

/// Keeps the target's lowest foot as far off the ground as the source's, to scale.
struct Ground {
    source_soles: [Vec<(usize, f32)>; 2],
    target_soles: [Vec<(usize, f32)>; 2],
    /// How far the source's floor is from where its reference pose has it.
    floor: f32,
}

pub(super) struct Placer<'a> {
    figures: &'a Figures,
    fit: &'a Fit,
    places: Vec<Place>,
    /// Whether each bone moves with the hips.
    is_in_body: Vec<bool>,
    ground: Option<Ground>,
    /// The target in model space. Only the bones that were last located are up to date.
    matrices: Vec<Mat4>,
    /// How far the body was last raised from where the source's hips put it.
    pub(super) rise: f32,
}

impl<'a> Placer<'a> {
    pub(super) fn new(
        figures: &'a Figures,
        fit: &'a Fit,
        drives: &Drives,
        source: &mut Source<'_>,
        travel_on_root: bool,
    ) -> Self {
        let Figures { target, hierarchy, .. } = figures;
        let bones = target.skeleton().bones();
        let spine = figures.column.get(1).copied().filter(|_| figures.hips_follow_pelvis);
        let (mut places, mut has_pair_above) = (vec![Place::InParent; bones.len()], vec![false; bones.len()]);
        for &bone in &hierarchy.order {
            let (carrier, own_source) = (hierarchy.carriers[bone], drives.matched_source(bone));
            let carrier_source = carrier.and_then(|carrier| drives.matched_source(carrier));
            has_pair_above[bone] = carrier_source.is_some() || carrier.is_some_and(|carrier| has_pair_above[carrier]);
            let is_loose = carrier != bones[bone].parent || Some(bone) == spine;
            if travel_on_root && Some(bone) == figures.root && hip_joints(&target.body).is_some() {
                places[bone] = Place::UnderHips;
            } else if let Some(source) = own_source.filter(|_| !has_pair_above[bone]) {
                places[bone] = Place::Free(source);
            } else if let Some(own) = carrier.filter(|_| is_loose).and_then(|on| Mount::new(target, bone, on)) {
                let source =
                    own_source.zip(carrier_source).and_then(|(bone, on)| Mount::new(&figures.source, bone, on));
                places[bone] = Place::On { own, source };
            }
        }
        let is_in_body = target.body.hips.map_or(vec![false; bones.len()], |hips| hierarchy.branch(hips));
        let ground = find_ground(source, target, fit);
        Self { figures, fit, places, is_in_body, ground, matrices: target.matrices.to_vec(), rise: 0.0 }
    }

    /// Returns whether a bone's translation is worked out in model space.
    pub(super) fn places(&self, bone: usize) -> bool {
        !matches!(self.places[bone], Place::InParent) || Some(bone) == self.figures.target.body.hips
    }

    /// Returns whether a bone's place depends on where the hips go.
    pub(super) fn needs_body(&self, bone: usize) -> bool {
        self.is_in_body[bone] || matches!(self.places[bone], Place::UnderHips)
    }

    /// Returns where a bone was last located.
    pub(super) fn position(&self, bone: usize) -> Vec3 {
        self.matrices[bone].w_axis.truncate()
    }

    /// Sets the translations of the scope's placed bones. Their rotations and scales must be in `pose` already.
    /// Without a `rise`, the body rises until its lowest foot is right.
    pub(super) fn place(
        &mut self,
        source: &Source<'_>,
        scope: &Scope,
        rise: Option<f32>,
        pose: &mut Pose,
    ) -> Result<(), Error> {
        if scope.located.is_empty() {
            return Ok(());
        }
        let bones = self.figures.target.skeleton().bones();
        // Rotation and scale are inherited from the parent, but position from the carrier.
        for &bone in &scope.target {
            self.matrices[bone] = self.parent_matrix(bone) * pose.rows.local(bone).to_mat4();
        }
        for &bone in &scope.located {
            self.matrices[bone].w_axis = self.point(bone, source, pose).extend(1.0);
        }
        if scope.places_body {
            self.move_body(scope, self.hips_shortfall(source));
            self.rise = rise.unwrap_or_else(|| self.lift_shortfall(source, &[0, 1]));
            self.move_body(scope, self.figures.target.up * self.rise);
        }
        for &bone in scope.located.iter().filter(|&&bone| self.places(bone)) {
            let parent = bones[bone].parent.map_or(Vec3::ZERO, |parent| self.position(parent));
            // Under a collapsed parent it stays.
            if let Some(inverse) = Mat3A::from_mat4(self.parent_matrix(bone)).try_inverse() {
                let translation = inverse * (self.position(bone) - parent);
                pose.set_local(bone, Transform { translation, ..pose.rows.local(bone) })?;
            }
        }
        Ok(())
    }

    /// Returns how far the lowest of some feet has to rise to be as high as the source's, to scale.
    pub(super) fn lift_shortfall(&self, source: &Source<'_>, sides: &[usize]) -> f32 {
        let Some(ground) = &self.ground else { return 0.0 };
        let wanted =
            lift(&ground.source_soles, sides, source.reference.up, |bone| source.position(bone)) - ground.floor;
        wanted * self.fit.scale - lift(&ground.target_soles, sides, self.figures.target.up, |bone| self.position(bone))
    }

    fn parent_matrix(&self, bone: usize) -> Mat4 {
        self.figures.target.skeleton().bones()[bone].parent.map_or(Mat4::IDENTITY, |parent| self.matrices[parent])
    }

    fn point(&self, bone: usize, source: &Source<'_>, pose: &Pose) -> Vec3 {
        let target = &self.figures.target;
        match self.places[bone] {
            Place::InParent => self.parent_matrix(bone).transform_point3(pose.rows.local(bone).translation),
            Place::Free(from) => target.position(bone) + self.fit.carry(source.travel(from)),
            Place::UnderHips => target.position(bone) + self.hips_travel(source).reject_from_normalized(target.up),
            Place::On { own, source: mount } => {
                let gap = mount.map_or(Vec3::ZERO, |mount| source.position(mount.bone) - mount.point(&source.matrices));
                own.point(&self.matrices) + self.fit.carry(gap)
            }
        }
    }

    fn hips_travel(&self, source: &Source<'_>) -> Vec3 {
        let joints = hip_joints(&source.reference.body);
        joints.map_or(Vec3::ZERO, |[left, right]| self.fit.carry(source.travel(left).midpoint(source.travel(right))))
    }

    fn hips_shortfall(&self, source: &Source<'_>) -> Vec3 {
        let target = &self.figures.target;
        let Some(joints) = hip_joints(&target.body) else { return Vec3::ZERO };
        let [left, right] = joints.map(|bone| self.position(bone) - target.position(bone));
        self.hips_travel(source) - left.midpoint(right)
    }

    fn move_body(&mut self, scope: &Scope, vector: Vec3) {
        for &bone in scope.located.iter().filter(|&&bone| self.is_in_body[bone]) {
            self.matrices[bone].w_axis += vector.extend(0.0);
        }
    }
}

/// It is the hip joints that follow the source's: rigs differ in how far above them the hips bone lies.
fn hip_joints(body: &Body) -> Option<[usize; 2]> {
    let hips = body.hips?;
    Some(body.legs[0][0].zip(body.legs[1][0]).map_or([hips; 2], Into::into))
}

/// A source that does not stand on the ground for reference is taken to touch it at times in the motion.
fn find_ground(source: &mut Source<'_>, target: &Reference, fit: &Fit) -> Option<Ground> {
    let (motion, reference) = (source.motion, source.reference);
    let hangs = |rig: &Reference| rig.footing() == Footing::HipsAtOrigin;
    let already_right = fit.same_shape && hangs(reference) == hangs(target);
    if already_right || reference.leg_length().and(target.leg_length()).is_none() {
        return None;
    }
    let mut ground = Ground { source_soles: reference.soles(), target_soles: target.soles(), floor: 0.0 };
    if reference.footing() != Footing::Ground {
        let mut lifts = Vec::with_capacity(FLOOR_SAMPLES);
        for step in 0..FLOOR_SAMPLES {
            let time = motion.length() * (step as f32 + 0.5) / FLOOR_SAMPLES as f32;
            source.sample(time, motion.skeleton().parents_first());
            lifts.push(f64::from(lift(&ground.source_soles, &[0, 1], reference.up, |bone| source.position(bone))));
        }
        ground.floor = quantile(lifts.into_iter(), FLOOR_SHARE) as f32;
    }
    Some(ground)
}

/// Returns how far the lowest joint of some feet is above where it stands.
fn lift(soles: &[Vec<(usize, f32)>; 2], sides: &[usize], up: Vec3, locate: impl Fn(usize) -> Vec3) -> f32 {
    let joints = sides.iter().flat_map(|&side| &soles[side]);
    joints.map(|&(bone, height)| locate(bone).dot(up) - height).fold(f32::INFINITY, f32::min)
}

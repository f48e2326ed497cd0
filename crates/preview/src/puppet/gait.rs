//! Postures, and the cycle of postures that walking and running share.
//!
//! The feet are given their paths and the legs are solved to reach them, so a planted foot stays where it is.

use std::f32::consts::{PI, TAU};

use bunraku_math::glam::{Mat3, Quat, Vec3, vec3};
use bunraku_math::{Ease, Euler, EulerOrder, Mirror};

use super::rig::*;

/// The puppet at one moment, relative to its root.
pub(super) struct Posture {
    /// Each bone's angles from rest. Positive x leans the trunk forwards, and swings a limb back.
    pub(super) degrees: [Vec3; BONE_COUNT],
    pub(super) hips: Vec3,
}

impl Posture {
    /// Starts from rest, with the hips shifted and turned.
    pub(super) fn new(shift: Vec3, hips_degrees: Vec3) -> Self {
        let mut degrees = [Vec3::ZERO; BONE_COUNT];
        degrees[HIPS] = hips_degrees;
        Self { degrees, hips: offset(HIPS) + shift }
    }

    /// Sets a bone's angles, given as they would be on the left.
    pub(super) fn set(&mut self, side: Side, bone: usize, degrees: Vec3) {
        self.degrees[side.bone(bone)] =
            if side == Side::Left { degrees } else { Mirror::X.euler(euler(degrees)).degrees };
    }

    /// Bends a leg, knee forwards, to put its foot in place.
    pub(super) fn place_foot(&mut self, side: Side, foot: Foot) {
        let hips = euler(self.degrees[HIPS]).to_quat();
        let reach = self.hips + hips * side.point(offset(THIGH)) - side.point(foot.ankle);
        let half_bend = (reach.length() / (2.0 * LEG_SEGMENT)).min(1.0).acos();
        let up = reach.normalize();
        let front = Vec3::X.cross(up).normalize();
        let thigh = Quat::from_mat3(&Mat3::from_cols(up.cross(front), up, front)) * Quat::from_rotation_x(-half_bend);
        let shin = thigh * Quat::from_rotation_x(2.0 * half_bend);
        let angles = |parent: Quat, bone: Quat| Euler::IDENTITY.nearest(parent.conjugate() * bone).degrees;
        self.degrees[side.bone(THIGH)] = angles(hips, thigh);
        self.degrees[side.bone(SHIN)] = Vec3::X * (2.0 * half_bend).to_degrees();
        self.degrees[side.bone(FOOT)] = angles(shin, pitch(foot.pitch_degrees));
        self.degrees[side.bone(TOE)] = Vec3::X * foot.toe_degrees;
    }
}

/// Where a foot is, as it would be on the left.
#[derive(Clone, Copy)]
pub(super) struct Foot {
    ankle: Vec3,
    /// Positive with the heel up.
    pitch_degrees: f32,
    toe_degrees: f32,
}

impl Foot {
    /// A foot on the ground whose ankle is over `(x, z)` when it lies flat. It tips back on its heel, or forwards on
    /// its toes, which stay flat.
    pub(super) fn planted(x: f32, z: f32, pitch_degrees: f32) -> Self {
        let height = offset(HIPS).y + offset(THIGH).y - 2.0 * LEG_SEGMENT;
        let pivot = if pitch_degrees < 0.0 { vec3(0.0, -height, -0.045) } else { offset(TOE) };
        let ankle = vec3(x, height, z) + pivot - pitch(pitch_degrees) * pivot;
        Self { ankle, pitch_degrees, toe_degrees: -pitch_degrees.max(0.0) }
    }
}

/// A way of going. Phases are fractions of the cycle from the left heel strike, lengths metres, and angles degrees.
pub(super) struct Gait {
    pub(super) seconds: f32,
    /// The travel in one cycle.
    pub(super) stride: f32,
    /// How far to the side and ahead of the root a foot lands.
    pub(super) landing: [f32; 2],
    /// The phases at which the foot lies flat, its heel rises, and its toes leave the ground.
    pub(super) stance: [f32; 3],
    /// The foot's pitch as it lands, and as it leaves.
    pub(super) pitch: [f32; 2],
    /// How high the swinging foot is lifted.
    pub(super) lift: f32,
    /// The hips' mean drop from rest, their bob about that, and the phase at which they are lowest.
    pub(super) hips: [f32; 3],
    pub(super) sway: f32,
    pub(super) lean: f32,
    pub(super) twist: f32,
    pub(super) arm_swing: f32,
    pub(super) elbow_bend: f32,
}

impl Gait {
    pub(super) fn posture(&self, phase: f32) -> Posture {
        let (sin, cos) = (phase * TAU).sin_cos();
        let [drop, bob, lowest] = self.hips;
        let dip = ((phase - lowest) * 2.0 * TAU).cos();
        let shift = vec3(self.sway * sin, -drop - bob * dip, 0.0);
        let mut posture = Posture::new(shift, vec3(self.lean * 0.4, -self.twist * cos, 2.0 * sin));
        // The shoulders turn against the hips, and the head keeps looking ahead.
        posture.degrees[SPINE] = vec3(self.lean * 0.4, self.twist * cos, -1.5 * sin);
        posture.degrees[CHEST] = vec3(self.lean * 0.2 + 0.6 * dip, self.twist * cos, -sin);
        posture.degrees[NECK] = vec3(-self.lean * 0.3, -self.twist * 0.5 * cos, 0.5 * sin);
        posture.degrees[HEAD] = vec3(-self.lean * 0.4 - 0.6 * dip, -self.twist * 0.5 * cos, 0.0);
        for (side, phase) in [(Side::Left, phase), (Side::Right, phase + 0.5)] {
            // Each joint of the arm trails the one above it.
            let back = |lag: f32| ((phase - lag) * TAU).cos();
            posture.set(side, SHOULDER, Vec3::Y * 3.0 * back(0.0));
            posture.set(side, UPPER_ARM, vec3(self.arm_swing * back(-0.02) + self.elbow_bend * 0.05, 0.0, 0.0));
            posture.set(side, FOREARM, Vec3::X * (11.0 * back(0.04) - self.elbow_bend));
            posture.set(side, HAND, vec3(5.0 * back(0.12), 0.0, -6.0));
            posture.place_foot(side, self.foot(phase.fract()));
        }
        posture
    }

    fn foot(&self, phase: f32) -> Foot {
        let ([x, z], [flat, heel_off, toe_off], [landing_pitch, leaving_pitch]) =
            (self.landing, self.stance, self.pitch);
        // Over the ground, the foot waits and then goes a whole stride; the root goes on steadily.
        let z = z - self.stride * phase;
        if phase <= toe_off {
            let lowering = landing_pitch * (1.0 - Ease::SineOut.apply(phase / flat));
            let rising = leaving_pitch * Ease::QuadIn.apply((phase - heel_off) / (toe_off - heel_off));
            return Foot::planted(x, z, lowering + rising);
        }
        let swing = (phase - toe_off) / (1.0 - toe_off);
        let (from, to) = (Foot::planted(x, z, leaving_pitch), Foot::planted(x, z + self.stride, landing_pitch));
        let progress = Ease::SmoothStep.apply(swing);
        // An arch that peaks early, as the heel kicks up behind.
        let arch = (PI * swing * (1.5 - 0.5 * swing)).sin();
        Foot {
            ankle: from.ankle.lerp(to.ankle, progress) + Vec3::Y * self.lift * arch,
            pitch_degrees: leaving_pitch
                + (landing_pitch - leaving_pitch) * progress
                + 140.0 * self.lift * arch * (1.0 - swing),
            toe_degrees: from.toe_degrees * (1.0 - Ease::SmoothStep.apply(swing / 0.7)),
        }
    }
}

fn euler(degrees: Vec3) -> Euler {
    Euler::from_degrees(degrees, EulerOrder::default())
}

fn pitch(degrees: f32) -> Quat {
    Quat::from_rotation_x(degrees.to_radians())
}

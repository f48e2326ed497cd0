use bunraku_anim::glam::{Quat, Vec3, vec3};
use bunraku_anim::*;
use proptest::prelude::*;

use crate::playing::*;

const CONE: JointLimit = JointLimit::Cone { swing_degrees: 35.0, twist_degrees: 10.0 };

/// Bone 0 is an ancestor, the joints follow, and the last bone is the end.
#[derive(Clone, Debug)]
struct Rig {
    skeleton: Skeleton,
    joints: Vec<(usize, JointLimit)>,
}

impl Rig {
    fn new(locals: impl IntoIterator<Item = Transform>, limits: impl IntoIterator<Item = JointLimit>) -> Self {
        let bones = locals.into_iter().enumerate().map(|(bone, local)| Bone::new("", bone.checked_sub(1), local));
        Self { skeleton: Skeleton::new(bones).unwrap(), joints: (1..).zip(limits).collect() }
    }

    /// A unit long, from the origin along y.
    fn straight(joints: usize, limit: JointLimit) -> Self {
        let local = |bone| Transform::from_translation(if bone < 2 { Vec3::ZERO } else { Vec3::Y / joints as f32 });
        Self::new((0..joints + 2).map(local), vec![limit; joints])
    }

    fn end(&self) -> usize {
        self.joints.len() + 1
    }

    fn solver(&self) -> ChainIk {
        ChainIk::new(&self.skeleton, &self.joints, self.end()).unwrap()
    }

    fn points(&self, pose: &Pose) -> Vec<Vec3> {
        (1..=self.end()).map(|bone| position(pose, bone)).collect()
    }

    fn length(&self) -> f32 {
        self.points(&Pose::new(&self.skeleton)).windows(2).map(|bone| bone[0].distance(bone[1])).sum()
    }

    fn frame(&self, solver: &mut ChainIk, target: Vec3, seconds: f64) -> Vec<Vec3> {
        let mut pose = Pose::new(&self.skeleton);
        solver.solve(&mut pose, target, seconds, 1.0).unwrap();
        self.points(&pose)
    }

    fn along(&self, bone: usize) -> Vec3 {
        let bones = self.skeleton.bones();
        (bones[bone].rest.scale * bones[bone + 1].rest.translation).normalize()
    }

    /// Returns a pose within the limits, from numbers between -1 and 1.
    fn allowed(&self, numbers: &[Vec3]) -> Pose {
        let mut pose = Pose::new(&self.skeleton);
        for (&(bone, limit), number) in self.joints.iter().zip(numbers) {
            let along = self.along(bone);
            let cone = |swing: f32, twist: f32| {
                let side = Quat::from_axis_angle(along, 3.2 * number.x) * along.any_orthonormal_vector();
                Quat::from_axis_angle(side, (swing * number.y).to_radians())
                    * Quat::from_axis_angle(along, (twist * number.z).to_radians())
            };
            let turn = match limit {
                JointLimit::Cone { swing_degrees, twist_degrees } => cone(swing_degrees, twist_degrees),
                JointLimit::Hinge { axis, min_degrees: min, max_degrees: max } => {
                    Quat::from_axis_angle(axis, (min + (max - min) * (0.5 + 0.5 * number.x)).to_radians())
                }
                _ => cone(180.0, 180.0),
            };
            let rest = pose.local(bone).unwrap();
            pose.set_local(bone, Transform { rotation: rest.rotation * turn, ..rest }).unwrap();
        }
        pose
    }

    /// Returns the most degrees by which a joint is past its limits.
    fn excess(&self, pose: &Pose) -> f32 {
        let excess = |&(bone, limit): &(usize, JointLimit)| {
            let turn = self.skeleton.bones()[bone].rest.rotation.conjugate() * pose.local(bone).unwrap().rotation;
            let swing = |axis: Vec3| (turn * axis).cross(axis).length().atan2((turn * axis).dot(axis)).to_degrees();
            let twist = |axis: Vec3| (2.0 * (turn.xyz().dot(axis) / turn.w).atan()).to_degrees();
            match limit {
                JointLimit::Cone { swing_degrees, twist_degrees } => {
                    (swing(self.along(bone)) - swing_degrees).max(twist(self.along(bone)).abs() - twist_degrees)
                }
                JointLimit::Hinge { axis, min_degrees, max_degrees } => {
                    swing(axis).max(min_degrees - twist(axis)).max(twist(axis) - max_degrees)
                }
                _ => 0.0,
            }
        };
        self.joints.iter().map(excess).fold(0.0, f32::max)
    }
}

fn limit() -> impl Strategy<Value = JointLimit> {
    let hinge = (rotations(), -120.0..20.0f32, 0.0..140.0f32);
    prop_oneof![
        1 => Just(JointLimit::Free),
        3 => (0.0..100.0f32, 0.0..60.0f32).prop_map(|(swing_degrees, twist_degrees)| JointLimit::Cone { swing_degrees, twist_degrees }),
        3 => hinge.prop_map(|(way, min, range)| JointLimit::Hinge { axis: way * Vec3::X, min_degrees: min, max_degrees: min + range }),
    ]
}

/// Crooked, with one to nine joints of any limits, under an ancestor that is scaled unevenly and may be mirrored.
fn any_rig() -> impl Strategy<Value = Rig> {
    let local = || {
        (vectors(0.1), 0.2..0.5f32, vectors(0.5), 0.8..1.2f32).prop_map(|(off, length, turn, size)| Transform {
            translation: off + Vec3::Y * length,
            rotation: Quat::from_scaled_axis(turn),
            scale: Vec3::splat(size),
        })
    };
    (prop::collection::vec((local(), limit()), 1..10), local(), rotations(), vectors(0.4), any::<bool>()).prop_map(
        |(joints, end, rotation, power, mirror)| {
            let scale = power.exp() * vec3(if mirror { -1.0 } else { 1.0 }, 1.0, 1.0);
            let locals = [Transform { translation: Vec3::ONE, rotation, scale }].into_iter();
            Rig::new(locals.chain(joints.iter().map(|joint| joint.0)).chain([end]), joints.iter().map(|joint| joint.1))
        },
    )
}

fn numbers() -> impl Strategy<Value = Vec<Vec3>> {
    prop::collection::vec(vectors(1.0), 9)
}

fn apart(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn limits_hold_for_any_targets_even_if_the_pose_breaks_them(
        rig in any_rig(), turn in rotations(), start in vectors(3.0), moves in prop::collection::vec(vectors(0.2), 6),
    ) {
        let (mut solver, mut target) = (rig.solver(), start);
        for step in moves {
            let mut pose = Pose::new(&rig.skeleton);
            pose.set_local(1, Transform { rotation: turn, ..pose.local(1).unwrap() }).unwrap();
            target += step;
            solver.solve(&mut pose, target, FRAME, 1.0).unwrap();
            prop_assert!(rig.excess(&pose) < 0.05, "{} degrees over", rig.excess(&pose));
        }
    }

    #[test]
    fn a_target_that_the_limits_allow_is_reached_in_one_call(rig in any_rig(), numbers in numbers()) {
        let target = position(&rig.allowed(&numbers), rig.end());
        let miss = rig.frame(&mut rig.solver(), target, FRAME)[rig.end() - 1].distance(target) / rig.length();
        prop_assert!(miss < 1e-3, "missed by {miss}");
    }

    #[test]
    fn a_moving_target_is_reached_soon_after_it_stops(rig in any_rig(), from in numbers(), to in numbers()) {
        let ([from, to], mut solver) = ([from, to].map(|numbers| position(&rig.allowed(&numbers), rig.end())), rig.solver());
        let frames = (0..120).map(|step| rig.frame(&mut solver, from.lerp(to, (step as f32 / 30.0).min(1.0)), FRAME));
        let miss = frames.last().unwrap()[rig.end() - 1].distance(to) / rig.length();
        prop_assert!(miss < 1e-3, "missed by {miss}");
    }

    #[test]
    fn a_target_that_moves_a_little_moves_the_chain_a_little(rig in any_rig(), start in vectors(2.0), way in rotations()) {
        let (mut solver, step) = (rig.solver(), way * Vec3::X * 0.002 * rig.length());
        let mut last = rig.frame(&mut solver, start + Vec3::ONE, 0.001);
        for frame in 1..40 {
            let points = rig.frame(&mut solver, start + Vec3::ONE + step * frame as f32, 0.001);
            prop_assert!(apart(&last, &points) < 15.0 * step.length(), "{}", apart(&last, &points) / step.length());
            last = points;
        }
    }

    #[test]
    fn a_chain_that_is_there_already_and_a_weight_of_zero_change_nothing(rig in any_rig(), numbers in numbers()) {
        let posed = rig.allowed(&numbers);
        let mut pose = posed.clone();
        rig.solver().solve(&mut pose, Vec3::ZERO, FRAME, 0.0).unwrap();
        prop_assert_eq!(&pose, &posed);
        rig.solver().solve(&mut pose, position(&posed, rig.end()), FRAME, 1.0).unwrap();
        prop_assert!(apart(&rig.points(&pose), &rig.points(&posed)) < 1e-3 * rig.length());
    }
}

#[test]
fn a_tail_follows_a_circling_target_smoothly_and_does_not_wind_up() {
    let rig = Rig::straight(8, CONE);
    let mut solver = rig.solver();
    let target =
        |frame: usize| Quat::from_rotation_y(frame as f32 * std::f32::consts::TAU / 120.0) * vec3(0.5, 0.6, 0.0);
    let frames: Vec<_> = (0..1200).map(|frame| rig.frame(&mut solver, target(frame), FRAME)).collect();
    for (index, pair) in frames.windows(2).enumerate() {
        assert!(pair[0][8].distance(target(index)) < 1e-3);
        assert!(apart(&pair[0], &pair[1]) < 1.2 * target(0).distance(target(1)));
    }
    assert!(apart(&frames[359], &frames[1199]) < 1e-3, "{}", apart(&frames[359], &frames[1199]));
}

#[test]
fn a_still_target_in_or_out_of_reach_leaves_the_chain_still() {
    let rig = Rig::straight(8, CONE);
    for target in [vec3(0.4, 0.5, 0.2), Vec3::Y * 0.8, Vec3::ZERO, vec3(3.0, 1.0, 0.0), Vec3::NEG_Y * 2.0] {
        let mut solver = rig.solver();
        let first = rig.frame(&mut solver, target, FRAME);
        let drift = (0..100).map(|_| apart(&first, &rig.frame(&mut solver, target, FRAME))).fold(0.0, f32::max);
        assert!(drift < 2e-3, "{drift} for {target}");
    }
}

#[test]
fn a_long_chain_points_at_a_far_target_and_curls_to_one_on_its_own_line() {
    let rig = Rig::straight(60, JointLimit::Free);
    for (target, expected) in [(Vec3::X * 3e38, Vec3::X), (Vec3::Y * 0.5, Vec3::Y * 0.5)] {
        let end = rig.frame(&mut rig.solver(), target, FRAME)[60];
        assert!(end.distance(expected) < 0.01, "{end}");
    }
}

#[test]
fn half_the_weight_makes_half_of_each_turn_and_bones_between_joints_stay() {
    let rig = Rig::straight(4, JointLimit::Free);
    let mut pose = Pose::new(&rig.skeleton);
    ChainIk::new(&rig.skeleton, &[(1, JointLimit::Free)], 5).unwrap().solve(&mut pose, Vec3::X, FRAME, 0.5).unwrap();
    assert!(position(&pose, 5).distance(vec3(1.0, 1.0, 0.0).normalize()) < 1e-3);
}

#[test]
fn bad_chains_and_numbers_are_refused() {
    let rig = Rig::straight(2, CONE);
    let hinge = |axis, min_degrees| JointLimit::Hinge { axis, min_degrees, max_degrees: 10.0 };
    let cone = JointLimit::Cone { swing_degrees: f32::NAN, twist_degrees: 0.0 };
    for joints in [&[][..], &[(3, CONE)], &[(1, cone)], &[(1, hinge(Vec3::ZERO, 0.0))], &[(1, hinge(Vec3::X, 20.0))]] {
        assert!(ChainIk::new(&rig.skeleton, joints, 3).is_err());
    }
    let mut pose = Pose::new(&rig.skeleton);
    assert!(rig.solver().solve(&mut pose, Vec3::NAN, FRAME, 1.0).is_err());
    assert!(rig.solver().solve(&mut pose, Vec3::X, -1.0, 1.0).is_err());
    assert_eq!(rig.solver().solve(&mut Pose::new(&biped()), Vec3::X, FRAME, 1.0), Err(Error::OtherSkeleton));

    let point = Rig::new([Transform::IDENTITY; 4], [CONE; 2]);
    assert_eq!(point.frame(&mut point.solver(), Vec3::X, FRAME), [Vec3::ZERO; 3]);
}

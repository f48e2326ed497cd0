//! Every solver in one frame of an animator.

use bunraku_anim::glam::{Quat, Vec3, vec3};
use bunraku_anim::*;

use crate::playing::*;

#[derive(Clone)]
struct Solvers {
    feet: FootPlanter,
    look: LookAt,
    chain: ChainIk,
    springs: SpringBones,
    reach: TwoBoneIk,
    twist: TwistBone,
}

impl Solvers {
    fn new() -> Self {
        let (skeleton, [hip, knee, ankle]) = (biped(), LEGS[1]);
        let antenna = SpringChain::from_branch(&skeleton, HEAD, Spring::new(80.0, 4.0).with_radius(0.05)).unwrap();
        let settings = SpringSettings::new([antenna], [Collider::sphere(SPINE, vec3(0.0, 0.8, -0.2), 0.1)]);
        let neck = [LookJoint::new(SPINE, 1.0, 30.0, 20.0), LookJoint::new(HEAD, 1.0, 60.0, 40.0)];
        let hinge = JointLimit::Hinge { axis: Vec3::X, min_degrees: 0.0, max_degrees: 120.0 };
        Self {
            feet: FootPlanter::new(&skeleton, HIPS, &LEGS).unwrap(),
            look: LookAt::new(&skeleton, &neck, Vec3::Z, Vec3::Y).unwrap().with_damping(0.2).unwrap(),
            chain: ChainIk::new(&skeleton, &[(hip, JointLimit::Free), (knee, hinge)], ankle).unwrap(),
            springs: SpringBones::new(&skeleton, &settings).unwrap(),
            reach: TwoBoneIk::new(&skeleton, LEGS[0]).unwrap(),
            twist: TwistBone::new(&skeleton, knee, ankle, 0.5).unwrap(),
        }
    }

    fn copy(&mut self, source: &Self) {
        self.feet.clone_from(&source.feet);
        self.look.clone_from(&source.look);
        self.chain.clone_from(&source.chain);
        self.springs.clone_from(&source.springs);
    }

    /// Climbs stairs.
    fn frame(&mut self, animator: &mut Animator, place: &mut Transform) {
        let height = |point: Vec3| 0.17 * (point.z / 0.3).floor();
        let adjust = |pose: &mut Pose, travel| {
            *place = *place * travel;
            place.translation.y = height(place.translation);
            let target = Quat::from_rotation_y(place.translation.z) * vec3(0.3, 0.5, 0.0);
            self.feet.plant(pose, *place, FRAME, |point| Some(Ground::new(height(point), Vec3::Y)))?;
            self.look.solve(pose, Some(target * 4.0), FRAME, 1.0)?;
            self.chain.solve(pose, target, FRAME, 0.5)?;
            self.reach.solve_with_rotation(pose, target, Quat::IDENTITY, None, 0.5)?;
            self.twist.solve(pose, 1.0)?;
            self.springs.update(pose, *place, FRAME)
        };
        animator.update_with(FRAME, adjust).unwrap();
    }
}

fn walker() -> Animator {
    let mut animator = Animator::new(&biped());
    animator.set_root_motion(Some(RootMotion::new(&biped(), ROOT).unwrap())).unwrap();
    animator.play(&gait(1.1, 1.1, 0.6), Fade::NONE).unwrap();
    animator.update(FRAME).unwrap();
    animator
}

#[test]
fn frames_and_copies_allocate_nothing() {
    let (mut animator, mut place, mut solvers, mut saved) =
        (walker(), Transform::IDENTITY, Solvers::new(), Solvers::new());
    let counted = allocation_counter::measure(|| {
        for _ in 0..300 {
            solvers.frame(&mut animator, &mut place);
            saved.copy(&solvers);
        }
    });
    assert!(counted.count_total == 0 && place.translation.y > 2.0);
}

#[test]
fn a_copy_plays_on_exactly_as_the_original_does() {
    let (mut animator, mut place, mut solvers) = (walker(), Transform::IDENTITY, Solvers::new());
    (0..77).for_each(|_| solvers.frame(&mut animator, &mut place));
    let mut copied = Solvers::new();
    copied.copy(&solvers);
    let [cloned, copied, original, fresh] = [solvers.clone(), copied, solvers, Solvers::new()].map(|mut solvers| {
        let (mut animator, mut place) = (animator.clone(), place);
        let frame = |_| {
            solvers.frame(&mut animator, &mut place);
            numbers(animator.pose())
        };
        (0..60).map(frame).collect::<Vec<_>>()
    });
    assert!(cloned == original && copied == original && fresh != original);
}

#[test]
fn adjusting_after_an_update_gives_what_adjusting_within_it_does() {
    let (mut within, mut after) = (walker(), walker());
    let reach = |pose: &mut Pose| TwoBoneIk::new(&biped(), LEGS[0])?.solve(pose, vec3(0.3, 0.5, 0.2), None, 1.0);
    within.update_with(FRAME, |pose, _| reach(pose)).unwrap();
    after.update(FRAME).unwrap();
    assert_ne!(after.model_matrices(), within.model_matrices());
    after.adjust_pose(reach).unwrap();
    assert_eq!(after.model_matrices(), within.model_matrices());
}

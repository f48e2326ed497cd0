//! What each solver adds to a frame, for 200 puppets that have five strands of eight bones on their heads.
//!
//! `cargo bench -p bunraku-benches --bench ik`

use std::hint::black_box;
use std::time::Instant;

use bunraku_anim::glam::{Quat, Vec3, vec3};
use bunraku_anim::*;

type Result<T = ()> = std::result::Result<T, Error>;

const CHARACTERS: usize = 200;
const STEP: f64 = 1.0 / 60.0;
const STRANDS: usize = 5;
const LINKS: usize = 8;

/// A name, and a frame of the whole crowd.
type Side = (&'static str, Box<dyn FnMut() -> Result>);

/// Each character samples the walk, lets its own copy of `solver` adjust the pose, and makes model matrices. `adjust`
/// is given the character's time and its place.
fn side<T: Clone + 'static>(
    name: &'static str,
    walk: &Clip,
    solver: T,
    adjust: impl Fn(&mut T, &mut Pose, f32, Transform) -> Result + 'static,
) -> Side {
    let (walk, mut pose) = (walk.clone(), Pose::new(walk.skeleton()));
    let mut matrices = pose.to_model_matrices();
    let mut crowd: Vec<_> = (0..CHARACTERS).map(|index| (solver.clone(), index as f32 * 0.618)).collect();
    let frame = move || {
        for (solver, time) in &mut crowd {
            *time += STEP as f32;
            walk.sample(*time % walk.length(), &mut pose)?;
            pose.set_local(0, Transform::IDENTITY)?;
            adjust(solver, &mut pose, *time, Transform::from_translation(Vec3::Z * 1.2 * *time))?;
            pose.write_model_matrices(black_box(&mut matrices))?;
        }
        Ok(())
    };
    (name, Box::new(frame))
}

fn sides() -> Result<Vec<Side>> {
    let puppet = bunraku_preview::puppet();
    let (mut bones, head) = (puppet.skeleton().bones().to_vec(), puppet.skeleton().bone_named("Head")?);
    let first = bones.len();
    for strand in 0..STRANDS {
        let root = Quat::from_rotation_y(strand as f32 * 0.6 - 1.2) * vec3(0.0, 0.15, -0.11);
        bones.push(Bone::new("", Some(head), Transform::from_translation(root)));
        for _ in 1..LINKS {
            bones.push(Bone::new("", Some(bones.len() - 1), Transform::from_translation(Vec3::NEG_Y * 0.06)));
        }
    }
    let skeleton = Skeleton::new(bones)?;
    let walk = &Clip::bake(&BoneMap::by_name(puppet.skeleton(), &skeleton).bind(puppet.motion_named("walk")?)?)?;
    let bone = |name: &str| skeleton.bone_named(name);
    let three = |names: [&str; 3]| Ok::<_, Error>([bone(names[0])?, bone(names[1])?, bone(names[2])?]);

    let legs = [three(["Thigh[L]", "Shin[L]", "Foot[L]"])?, three(["Thigh[R]", "Shin[R]", "Foot[R]"])?];
    let feet = FootPlanter::new(&skeleton, bone("Hips")?, &legs)?;
    let stand = |ground: fn(f32) -> f32| {
        move |feet: &mut FootPlanter, pose: &mut Pose, _, mut place: Transform| {
            place.translation.y = ground(place.translation.z);
            feet.plant(pose, place, STEP, |point| Some(Ground::new(ground(point.z), Vec3::Y)))
        }
    };
    let arm = three(["UpperArm[L]", "Forearm[L]", "Hand[L]"])?;
    let neck = three(["Chest", "Neck", "Head"])?.map(|bone| LookJoint::new(bone, 1.0, 30.0, 20.0));
    let cone = JointLimit::Cone { swing_degrees: 35.0, twist_degrees: 10.0 };
    let tentacle: Vec<_> = (first..first + LINKS - 1).map(|bone| (bone, cone)).collect();
    let tentacle = ChainIk::new(&skeleton, &tentacle, first + LINKS - 1)?;
    let circle = |time: f32, radius: f32| Quat::from_rotation_y(2.0 * time) * Vec3::X * radius;

    let hair = Spring::new(60.0, 6.0).with_drag(1.0).with_gravity(Vec3::NEG_Y * 9.8).with_radius(0.02);
    let strands = (0..STRANDS).map(|strand| SpringChain::from_branch(&skeleton, first + strand * LINKS, hair));
    let mut settings = SpringSettings::new(strands.collect::<Result<Vec<_>>>()?, []);
    let free = SpringBones::new(&skeleton, &settings)?;
    settings.colliders = vec![
        Collider::sphere(head, Vec3::Y * 0.08, 0.1),
        Collider::capsule(bone("Chest")?, Vec3::Y * 0.08, Vec3::NEG_Y * 0.25, 0.125),
        Collider::capsule(bone("Chest")?, vec3(-0.17, 0.15, 0.0), vec3(0.17, 0.15, 0.0), 0.06),
    ];
    let swing = |springs: &mut SpringBones, pose: &mut Pose, _, place| springs.update(pose, place, STEP);

    Ok(vec![
        side("a sample and model matrices", walk, (), |(), _, _, _| Ok(())),
        side("two feet on a slope", walk, feet.clone(), stand(|z| 0.01 * z)),
        side("two feet on stairs", walk, feet, stand(|z| 0.17 * (z / 0.3).floor())),
        side("an arm and its hand", walk, TwoBoneIk::new(&skeleton, arm)?, move |arm, pose, time, _| {
            arm.solve_with_rotation(pose, vec3(0.2, 1.2, 0.3) + circle(time, 0.1), Quat::IDENTITY, None, 1.0)
        }),
        side("a twist bone", walk, TwistBone::new(&skeleton, arm[1], arm[2], 0.5)?, |twist, pose, _, _| {
            twist.solve(pose, 1.0)
        }),
        side(
            "a look with three joints",
            walk,
            LookAt::new(&skeleton, &neck, Vec3::Z, Vec3::Y)?,
            move |look, pose, time, _| look.solve(pose, Some(Vec3::Y * 1.6 + circle(time, 2.0)), STEP, 1.0),
        ),
        side("a chain of seven cones, within reach", walk, tentacle.clone(), move |chain, pose, time, _| {
            chain.solve(pose, vec3(0.1, 1.33, 0.0) + circle(time, 0.15), STEP, 1.0)
        }),
        side("the same, held back by its limits", walk, tentacle, move |chain, pose, time, _| {
            chain.solve(pose, vec3(0.1, 1.9, 0.0) + circle(time, 0.05), STEP, 1.0)
        }),
        side("40 spring joints", walk, free, swing),
        side("the same, lying on three colliders", walk, SpringBones::new(&skeleton, &settings)?, swing),
    ])
}

/// Returns the nanoseconds a character of each side's fastest frame, as they take turns.
fn race(sides: &mut [Side]) -> Result<Vec<f64>> {
    let mut least = vec![f64::INFINITY; sides.len()];
    for _ in 0..30 {
        for (least, (_, frame)) in least.iter_mut().zip(&mut *sides) {
            for _ in 0..4 {
                let start = Instant::now();
                frame()?;
                *least = least.min(start.elapsed().as_secs_f64() * 1e9 / CHARACTERS as f64);
            }
        }
    }
    Ok(least)
}

fn main() -> Result {
    let mut sides = sides()?;
    let runs = (0..5).map(|_| race(&mut sides)).collect::<Result<Vec<_>>>()?;
    let median = |value: &dyn Fn(&[f64]) -> f64| {
        let mut values: Vec<f64> = runs.iter().map(|run| value(run)).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    println!("{:6.0} ns   1.00  {}; the others add:", median(&|run| run[0]), sides[0].0);
    for (index, (name, _)) in sides.iter().enumerate().skip(1) {
        println!(
            "{:6.0} ns {:6.2}  {name}",
            median(&|run| run[index] - run[0]),
            median(&|run| run[index] / run[0] - 1.0)
        );
    }
    Ok(())
}

use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::{Animator, Clip, Fade, FootPlanter, Ground, Pose, RootMotion, Transform};
use bunraku_preview::puppet;

const RISE: f32 = 0.17;
const TREAD: f32 = 0.3;

/// The puppet's way over a flight that starts a little ahead of it.
#[derive(Clone, Copy, Debug)]
struct Climb {
    motion: &'static str,
    rise: f32,
    first_edge: f32,
    heading_degrees: f32,
    /// Whether the game places it on a ramp through the steps, or on each in turn.
    is_on_ramp: bool,
    rate: u32,
    /// A frame in which the game moves it ahead without a reset, and how far.
    snap: (u32, f32),
}

/// Counts of feet in frames, and distances in metres.
#[derive(Debug, Default)]
struct Record {
    feet: usize,
    inside: usize,
    planted: usize,
    hovering: usize,
    /// The most that the pelvis, a knee, an ankle, and the stiller end of a planted foot move in a frame.
    pelvis: f32,
    knee: f32,
    ankle: f32,
    slide: f32,
    /// The most that a leg is folded: 0 is straight, and 1 has the ankle at the hip.
    fold: f32,
    /// The most that the pelvis is raised or lowered.
    shift: f32,
}

impl Climb {
    fn record(self) -> Record {
        let model = puppet();
        let (skeleton, mut record) = (model.skeleton(), Record::default());
        let bone = |name: &str| skeleton.bone_named(name).unwrap();
        let legs = ["L", "R"].map(|side| ["Thigh", "Shin", "Foot"].map(|part| bone(&format!("{part}[{side}]"))));
        let mut feet = FootPlanter::new(skeleton, bone("Hips"), &legs).unwrap();
        let mut hero = Animator::new(skeleton);
        hero.set_root_motion(Some(RootMotion::new(skeleton, bone("Root")).unwrap())).unwrap();
        hero.play(&Clip::bake(model.motion_named(self.motion).unwrap()).unwrap(), Fade::NONE).unwrap();

        let steps = |point: Vec3| (point.z - self.first_edge) / TREAD;
        let height = |point: Vec3| self.rise * steps(point).ceil().max(0.0);
        let rest = Pose::new(skeleton).to_model_matrices();
        let (mut place, step) = (
            Transform::from_rotation(Quat::from_rotation_y(self.heading_degrees.to_radians())),
            1.0 / f64::from(self.rate),
        );
        let (mut last, mut last_joints) = (None, None);
        for frame in 0..6 * self.rate {
            let stand = |pose: &mut Pose, travel| {
                place = place * travel;
                place.translation.z += if frame == self.snap.0 { self.snap.1 } else { 0.0 };
                let ramp = self.rise * (steps(place.translation) + 0.5).max(0.0);
                place.translation.y = if self.is_on_ramp { ramp } else { height(place.translation) };
                let hips = |pose: &mut Pose| pose.model_transform(bone("Hips")).unwrap().translation.y;
                let unplanted = hips(pose);
                feet.plant(pose, place, step, |point| Some(Ground::new(height(point), Vec3::Y)))?;
                record.shift = record.shift.max((hips(pose) - unplanted).abs());
                Ok(())
            };
            hero.update_with(step, stand).unwrap();
            let at = |bone: usize, point| place.transform_point(hero.model_matrices()[bone].transform_point3(point));
            let sole = |bone: usize, ahead: f32| at(bone, Vec3::new(0.0, -rest[bone].w_axis.y, ahead));
            // The ankle, and the sole at the heel, the ball and the tip.
            let points = |ankle: usize| {
                [at(ankle, Vec3::ZERO), sole(ankle, -0.045), sole(ankle + 1, 0.0), sole(ankle + 1, 0.05)]
            };
            let now = (at(bone("Hips"), Vec3::ZERO), [0, 1].map(|leg| (points(legs[leg][2]), feet.is_planted(leg))));

            let joints = legs.map(|leg| leg.map(|bone| at(bone, Vec3::ZERO)));
            for ([hip, knee, ankle], earlier) in joints.into_iter().zip(last_joints.replace(joints).unwrap_or(joints)) {
                record.knee = record.knee.max(knee.distance(earlier[1]));
                record.fold = record.fold.max(1.0 - hip.distance(ankle) / (hip.distance(knee) + knee.distance(ankle)));
            }

            let before = last.replace(now).unwrap_or(now);
            record.pelvis = record.pelvis.max(now.0.distance(before.0));
            for ((points, is_planted), (earlier, was_planted)) in now.1.into_iter().zip(before.1) {
                let lowest = points[1..].iter().map(|&point| point.y - height(point)).fold(f32::MAX, f32::min);
                let moved = |point: usize| points[point].distance(earlier[point]);
                record.feet += 1;
                record.inside += usize::from(lowest < -0.02);
                record.planted += usize::from(is_planted);
                record.hovering += usize::from(is_planted && lowest > 0.03);
                record.ankle = record.ankle.max(moved(0));
                record.slide = record.slide.max(if is_planted && was_planted { moved(1).min(moved(2)) } else { 0.0 });
            }
        }
        record
    }
}

fn flights(motion: &'static str) -> impl Iterator<Item = Climb> {
    (0..16u8).map(move |case| Climb {
        motion,
        rise: if case % 2 == 0 { RISE } else { -RISE },
        first_edge: 1.0 + 0.137 * f32::from(case),
        heading_degrees: if case % 8 < 6 { 0.0 } else { 35.0 },
        is_on_ramp: case % 4 > 1,
        rate: 60,
        snap: (0, 0.0),
    })
}

#[test]
fn feet_stay_out_of_the_steps_and_stand_on_them_up_and_down_at_a_walk_and_a_run() {
    for climb in
        flights("walk").chain(flights("run")).flat_map(|climb| [30, 60, 144].map(|rate| Climb { rate, ..climb }))
    {
        let (record, level) = (climb.record(), Climb { rise: 0.0, ..climb }.record());
        assert!(record.inside * 100 <= record.feet, "{climb:?}: {record:?}");
        assert!(
            record.planted * 10 > level.planted * 7 && record.hovering * 10 < record.planted,
            "{climb:?}: {record:?}"
        );
        assert!(
            record.ankle < 2.0 * level.ankle && record.slide < level.slide + 0.01,
            "{climb:?}: {record:?}, {level:?}"
        );
        assert!(record.knee < 3.0 * level.knee && record.fold < 0.75, "{climb:?}: {record:?}, {level:?}");
    }
}

#[test]
fn at_a_walk_the_pelvis_moves_under_4_cm_in_a_frame() {
    for climb in flights("walk") {
        assert!(climb.record().pelvis < 0.04, "{climb:?}: {:?}", climb.record());
    }
}

#[test]
fn a_snap_of_the_placement_without_a_reset_does_not_throw_the_pelvis() {
    for (case, climb) in (0..).zip(flights("walk").chain(flights("run"))) {
        for way in [0.5, 2.0, 20.0] {
            let record = Climb { snap: (5 + 3 * case, way), ..climb }.record();
            assert!(record.shift < 0.6, "{climb:?}, {way}: {record:?}");
        }
    }
}

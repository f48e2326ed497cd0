use bunraku_anim::glam::Vec3;
use bunraku_anim::{Channel, Error, EulerOrder, Event, Interpolation, Key, KeyChain};
use bunraku_anim::{Model, Motion, MotionId, Skeleton, Symmetry, Track};
use proptest::prelude::*;

use crate::random::{Dice, INTERPOLATIONS, pose_at, seeded};
use crate::rig;

fn state(model: &Model) -> (u64, Skeleton, Vec<(MotionId, Motion)>) {
    (model.revision(), model.skeleton().clone(), model.motions().map(|(id, motion)| (id, motion.clone())).collect())
}

/// Some of these fail: there is no bone 5, and times may be negative.
fn edit_motion(motion: &mut Motion, other: &Motion, dice: &mut Dice) -> Result<(), Error> {
    let (bone, time) = (dice.below(6), dice.below(12) as f32 / 8.0 - 0.125);
    let selection = motion.select(dice.below(3)..=bone, dice.number(-0.5, 0.6)..dice.number(0.3, 1.5));
    match dice.below(19) {
        0 => motion.add_angles(bone, time, dice.vector(90.0)),
        1 => motion.add_translation(bone, time, dice.vector(1.0)),
        2 => motion.set_scale(bone, time, dice.vector(2.0)),
        3 => motion.set_channel(bone % 2, time, 0.5),
        4 => motion.move_keys(&selection, time - 0.5).map(drop),
        5 => motion.scale_keys(&selection, time, dice.pick(&[-1.0, 1e-5, 0.5, 2.0])).map(drop),
        6 => motion.paste(&other.copy(&other.select(0..=bone, 0.2..)), time).map(drop),
        7 => motion.paste(&motion.copy_symmetric(&selection, &Symmetry::new(motion.skeleton()))?, time).map(drop),
        8 => {
            let clipboard = motion.cut(&selection);
            motion.paste(&clipboard, time).map(drop)
        }
        9 => motion.set_interpolation(Track::of_bone(bone), dice.pick(&INTERPOLATIONS)),
        10 => motion.convert_to_euler(bone, dice.pick(&EulerOrder::ALL), 2.0),
        11 => motion.convert_to_quaternion(bone, 2.0),
        12 => motion.unwrap_angles(bone),
        13 => motion.trim(time / 4.0..=dice.number(0.2, 1.5)),
        14 => motion.reverse(),
        15 => motion.reduce_keys(0.2).map(drop),
        16 => motion.add_event(Event::point("step.L", time)).and_then(|_| motion.set_speed(time)),
        17 => motion.remove_event(0).and_then(|_| motion.set_length(time)),
        _ => Symmetry::new(motion.skeleton()).mirror_motion(motion).map(|mirrored| *motion = mirrored),
    }
}

fn edit_model(model: &mut Model, dice: &mut Dice) -> Result<(), Error> {
    let ids: Vec<MotionId> = model.motions().map(|(id, _)| id).collect();
    let (id, other) = (dice.pick(&ids), model.motion(dice.pick(&ids))?.clone());
    match dice.below(20) {
        0 => model.create_motion("new", dice.number(-0.2, 1.0)).map(drop),
        1 => model.duplicate_motion(id, "copy").map(drop),
        2 if ids.len() > 1 => model.remove_motion(id).map(drop),
        3 => model.rename_motion(id, "renamed"),
        4 => model.add_channel(Channel::new("noise", 1.0)).map(drop),
        _ => model.edit(id, |motion| edit_motion(motion, &other, dice)),
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_edits_keep_chains_sorted_and_undo_exactly(seed: u64, group_sizes in prop::collection::vec(1..4, 0..20)) {
        let mut dice = Dice(seed);
        let mut model = Model::new(rig());
        model.add_motion(dice.motion(&rig(), 0..5))?;
        model.clear_history();
        let mut states = vec![state(&model)];
        for size in group_sizes {
            model.begin_group();
            for _ in 0..size {
                let before = state(&model);
                prop_assert!(edit_model(&mut model, &mut dice).is_ok() || state(&model) == before);
            }
            model.end_group();
            for (_, motion) in model.motions() {
                prop_assert!(Track::all(motion.skeleton()).all(|track| motion.key_times(track, ..).is_sorted()));
                prop_assert!(motion.events().is_sorted_by_key(|event| event.time));
            }
            states.push(state(&model));
        }
        states.dedup_by_key(|state| state.0);
        for earlier in states.iter().rev().skip(1) {
            prop_assert!(model.undo() && state(&model) == *earlier);
        }
        prop_assert!(!model.undo());
        for later in &states[1..] {
            prop_assert!(model.redo() && state(&model) == *later);
        }
        prop_assert!(!model.redo());
    }
}

#[test]
fn ids_outlast_undo_and_are_never_reused() {
    let (mut model, mut stranger) = (Model::new(rig()), Model::new(rig()));
    let [first, second] = ["first", "second"].map(|name| model.create_motion(name, 1.0).unwrap());
    model.remove_motion(first).unwrap();
    assert_eq!(model.motion(first), Err(Error::NoSuchMotion));
    model.undo();
    assert_eq!(model.motions().map(|(id, _)| id).collect::<Vec<_>>(), [first, second]);
    model.undo();
    assert_ne!(model.create_motion("third", 1.0), Ok(second));
    assert!(!model.can_redo() && model.motion(stranger.create_motion("", 1.0).unwrap()).is_err());
}

#[test]
fn a_cancelled_group_leaves_no_trace() {
    let mut model = Model::new(rig());
    let id = model.create_motion("", 1.0).unwrap();
    model.rename_motion(id, "undone").unwrap();
    model.undo();
    let before = state(&model);
    model.begin_group();
    model.edit(id, |motion| motion.add_angles(0, 0.5, Vec3::X)).unwrap();
    model.remove_motion(id).unwrap();
    model.cancel_group();
    assert!(state(&model) == before && model.can_redo());
}

#[test]
fn an_added_channel_can_be_keyed_in_old_motions() {
    let mut model = Model::new(rig());
    let id = model.create_motion("", 1.0).unwrap();
    let channel = model.add_channel(Channel::new("loudness", 2.0)).unwrap();
    model.edit(id, |motion| motion.set_channel(channel, 1.0, 4.0)).unwrap();
    assert_eq!(pose_at(model.motion(id).unwrap(), 0.5).channels(), [0.25, 3.0]);
}

#[test]
fn undo_takes_memory_in_proportion_to_the_edit() {
    let mut motion = Motion::new("", &rig(), 1000.0).unwrap();
    let keys = (0..50_000).map(|index| Key::new(index as f32 / 50.0, Vec3::ZERO));
    motion.bone_mut(0).unwrap().translation = KeyChain::from_keys(Interpolation::Linear, keys).unwrap();
    let mut model = Model::new(rig());
    let id = model.add_motion(motion).unwrap();
    let drag = |model: &mut Model| {
        model.begin_group();
        for time in [0.0, 999.98].repeat(10) {
            model.edit(id, |motion| motion.add_translation(0, time, Vec3::X)).unwrap();
        }
        model.end_group();
    };
    drag(&mut model);
    let kept = allocation_counter::measure(|| drag(&mut model)).bytes_current;
    assert!(kept < 2000, "{kept} bytes for a change to two keys");
}

use bunraku_anim::Mirror;
use eframe::egui::{Key, Modifiers};

use crate::{CONTROL, User};

#[test]
fn half_a_cycle_and_its_symmetric_copy_make_a_walk_that_survives_saving() {
    let mut user = User::new();
    user.menu(&["Motion", "New motion"]);
    assert_eq!(user.key_times("Thigh[L]"), [0.0]);

    // Both sides over half the cycle, which ends at rest as it began.
    user.go_to("Thigh[L]", 0.2);
    (0..6).for_each(|_| user.click("Angle X -"));
    user.click("Angle Y +");
    user.go_to("Thigh[R]", 0.3);
    user.set_number("Angle X", "20");
    user.go_to("Hips", 0.25);
    user.click("Translation X +");
    for bone in ["Thigh[L]", "Thigh[R]", "Hips"] {
        user.go_to(bone, 0.5);
        user.click("Key at rest");
    }
    assert_eq!(user.editor().motion().angles(user.bone("Thigh[L]"), 0.2).unwrap().degrees, [-30.0, 5.0, 0.0].into());

    user.press(CONTROL, Key::A);
    user.press(CONTROL, Key::B);
    user.set_number("Time", "0.5");
    user.press(CONTROL, Key::V);
    assert_eq!(user.key_times("Thigh[L]"), [0.0, 0.2, 0.5, 0.8, 1.0]);

    let bones = user.editor().model().skeleton().bones().to_vec();
    for time in (0..=20).map(|step| step as f32 / 40.0) {
        let [first, second] = [time, time + 0.5].map(|time| user.pose(time).to_model_matrices());
        for (bone, name) in bones.iter().map(|bone| &bone.name).enumerate() {
            let other = if name.ends_with("[L]") { name.replace("[L]", "[R]") } else { name.replace("[R]", "[L]") };
            let wanted = Mirror::X.point(first[user.bone(&other)].w_axis.truncate());
            assert!(second[bone].w_axis.truncate().abs_diff_eq(wanted, 1e-5), "{name} at {time}");
        }
    }

    let walk = user.editor().motion().clone();
    user.drag(Modifiers::NONE, user.cell("Thigh[L]", 0.6), user.cell("Shin[L]", 0.9));
    user.drag(CONTROL, user.cell("Thigh[L]", 0.8), user.cell("Thigh[L]", 0.7));
    assert_eq!(user.key_times("Thigh[L]"), [0.0, 0.2, 0.5, 0.7, 1.0]);
    let moved = user.editor().motion().clone();
    user.press(CONTROL, Key::Z);
    assert_eq!(user.editor().motion(), &walk);
    user.press(CONTROL | Modifiers::SHIFT, Key::Z);
    assert_eq!(user.editor().motion(), &moved);
    user.click("Undo");

    let folder = tempfile::tempdir().unwrap();
    user.press(CONTROL, Key::S);
    user.enter_path(&folder.path().join("walk"));

    let mut later = User::new();
    later.press(CONTROL, Key::O);
    later.enter_path(&folder.path().join("walk.glb"));
    later.menu(&["Motion", "motion"]);
    assert_eq!(later.key_times("Thigh[L]"), user.key_times("Thigh[L]"));
    for time in (0..=30).map(|step| step as f32 / 30.0) {
        assert_eq!(later.pose(time).locals().collect::<Vec<_>>(), user.pose(time).locals().collect::<Vec<_>>());
    }
}

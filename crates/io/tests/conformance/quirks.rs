//! Small files, each with one thing that real exporters write.

use bunraku_io::anim::glam::Vec3;

use crate::harness::{folder, list, motion_at, number, numbers, pose_at, read_json};

#[test]
fn each_quirk_is_read_right_or_refused_with_its_cause() {
    let Some(folder) = folder("quirks") else { return };
    let cases = read_json(&folder.join("cases.json"));
    assert!(!list(&cases).is_empty(), "{} holds no cases", folder.display());
    for case in list(&cases) {
        match bunraku_io::open(folder.join(case["file"].as_str().unwrap())) {
            Ok(document) => {
                assert!(case["error"].is_null(), "not refused: {case}");
                let model = document.model();
                let bone = model.skeleton().bone_named(case["bone"].as_str().unwrap()).unwrap();
                let found = pose_at(motion_at(model, 0), number(&case["time"])).model_matrix(bone).unwrap().w_axis;
                let expected = Vec3::from_slice(&numbers(&case["position"]));
                assert!(found.truncate().abs_diff_eq(expected, 1e-3), "{found}, not {case}");
            }
            Err(error) => {
                // The file's name must not supply the word.
                let message = format!("{} {}", error.place().unwrap_or_default(), error.reason()).to_lowercase();
                let mut words = list(&case["error"]).iter().chain(list(&case["or_error"]));
                assert!(words.any(|word| message.contains(word.as_str().unwrap())), "{error}, for {case}");
            }
        }
    }
}

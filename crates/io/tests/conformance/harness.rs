//! Finds the corpus's cases, and holds a model against their answers.

use std::io::Write;
use std::path::{Path, PathBuf};

use bunraku_io::Document;
use bunraku_io::anim::glam::{Mat4, Vec3};
use bunraku_io::anim::{Clip, Model, Motion, Pose, Skeleton};
use serde_json::Value;

/// The greatest error of an exact pose.
pub(crate) const EXACT: f32 = 1e-4;
/// The greatest error of a pose from a clip.
pub(crate) const BAKED: f32 = 2e-3;

/// Returns a folder of the corpus, or says that the test was skipped.
pub(crate) fn folder(name: &str) -> Option<PathBuf> {
    let corpus = std::env::var_os("BUNRAKU_CORPUS");
    if corpus.is_none() {
        // The test runner hides what `eprintln!` prints.
        let _ = writeln!(std::io::stderr(), "skipped the corpus's {name} folder: BUNRAKU_CORPUS is not set");
    }
    Some(Path::new(&corpus?).join(name))
}

pub(crate) fn read_json(path: &Path) -> Value {
    let bytes = std::fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    serde_json::from_slice(&bytes).unwrap()
}

/// Returns every file in a folder of the corpus that has answers. There are none only if the test is skipped.
pub(crate) fn cases(name: &str) -> Vec<Case> {
    let Some(folder) = folder(name) else { return Vec::new() };
    let entries = std::fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let case = |answers: PathBuf| {
        let path = answers.to_str()?.strip_suffix(".expected.json")?.into();
        Some(Case { path, answers: read_json(&answers), left_handed: name == "x" })
    };
    let mut cases: Vec<Case> = entries.filter_map(|entry| case(entry.unwrap().path())).collect();
    assert!(!cases.is_empty(), "{} holds no cases", folder.display());
    cases.sort_by(|first, second| first.path.cmp(&second.path));
    cases
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

pub(crate) fn numbers(value: &Value) -> Vec<f32> {
    list(value).iter().map(number).collect()
}

pub(crate) fn index(value: &Value) -> Option<usize> {
    value.as_u64().map(|index| index as usize)
}

pub(crate) fn motion_at(model: &Model, index: usize) -> &Motion {
    model.motions().nth(index).expect("a motion is missing").1
}

pub(crate) fn pose_at(motion: &Motion, time: f32) -> Pose {
    let mut pose = Pose::new(motion.skeleton());
    motion.sample(time, &mut pose).unwrap();
    pose
}

/// A file and its answers.
#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) path: PathBuf,
    pub(crate) answers: Value,
    left_handed: bool,
}

impl Case {
    pub(crate) fn open(&self) -> Document {
        bunraku_io::open(&self.path).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Checks the rest pose, and each answered motion's length, matrices and morph weights, exact and baked.
    ///
    /// A bone is found by its node, or by its name where the answer has no node.
    pub(crate) fn check(&self, model: &Model) {
        let file = self.path.display();
        let limit = self.answers["tolerance"].as_f64().map_or(EXACT, |limit| limit as f32);
        assert_eq!(Some(model.motions().len()), index(&self.answers["motion_count"]), "{file}: motions");
        self.check_pose(&Pose::new(model.skeleton()), &self.answers["rest"], limit, "at rest");
        for answer in list(&self.answers["motions"]) {
            let motion = motion_at(model, index(&answer["index"]).unwrap());
            let (name, length, duration) = (motion.name(), motion.length(), number(&answer["duration"]));
            assert!((length - duration).abs() <= 1e-5 * duration, "{file}: {name:?} lasts {length}, not {duration}");
            let clip = Clip::bake(motion).unwrap_or_else(|error| panic!("{file}: {name:?}: {error}"));
            let mut baked = Pose::new(model.skeleton());
            for frame in list(&answer["frames"]) {
                let time = number(&frame["time"]);
                self.check_pose(&pose_at(motion, time), &frame["bones"], limit, &format!("{name:?} at {time}"));
                clip.sample(time, &mut baked).unwrap();
                self.check_pose(&baked, &frame["bones"], BAKED, &format!("{name:?} baked, at {time}"));
            }
        }
    }

    fn check_pose(&self, pose: &Pose, answers: &Value, limit: f32, when: &str) {
        let (skeleton, matrices) = (pose.skeleton(), pose.to_model_matrices());
        for answer in list(answers) {
            let place = format!("{}: {when}: bone {} {}", self.path.display(), answer["node"], answer["name"]);
            let bone = find_bone(skeleton, answer).unwrap_or_else(|| panic!("{place} is missing"));
            let error = self.matrix_error(matrices[bone], &answer["world"]);
            assert!(error <= limit, "{place} is off by {error}");

            let channels = skeleton.channels().iter().zip(pose.channels());
            let mut weights = channels.filter(|(channel, _)| channel.bone == Some(bone)).map(|(_, weight)| *weight);
            for expected in numbers(&answer["weights"]) {
                let weight = weights.next().unwrap_or_else(|| panic!("{place} lacks a morph weight"));
                assert!((weight - expected).abs() <= limit, "{place} has the weight {weight}, not {expected}");
            }
        }
    }

    /// An axis's error counts against its length, and the translation's against the model's extent.
    fn matrix_error(&self, found: Mat4, answer: &Value) -> f32 {
        assert!(found.is_finite(), "{}: {found}", self.path.display());
        let mirror = Mat4::from_scale(Vec3::new(1.0, 1.0, if self.left_handed { -1.0 } else { 1.0 }));
        let expected = mirror * Mat4::from_cols_slice(&numbers(answer)) * mirror;
        let error = |column: usize| (found.col(column) - expected.col(column)).abs().max_element();
        let axes = if self.answers["compare"] == "translation" { 0..0 } else { 0..3 };
        let axis_error = |axis: usize| {
            let length = expected.col(axis).length();
            error(axis) / if length > 0.0 { length } else { 1.0 }
        };
        axes.map(axis_error).fold(error(3) / self.extent(), f32::max)
    }

    pub(crate) fn extent(&self) -> f32 {
        number(&self.answers["extent"])
    }
}

fn find_bone(skeleton: &Skeleton, answer: &Value) -> Option<usize> {
    match index(&answer["node"]) {
        Some(node) => skeleton.bones().iter().position(|bone| bone.node == Some(node)),
        None => skeleton.bone_named(answer["name"].as_str()?).ok(),
    }
}

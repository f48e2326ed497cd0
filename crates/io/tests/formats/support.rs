//! Reading, writing and damaging files in memory.

use bunraku_io::anim::glam::Vec3;
use bunraku_io::anim::{BakeOptions, Clip, Model, Motion, Pose};
use bunraku_io::{Document, Error, Format, ReadOptions, Warning, WriteOptions};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::compare::matrices;

pub(crate) fn read_with(bytes: impl AsRef<[u8]>, change: impl FnOnce(&mut ReadOptions)) -> Result<Document, Error> {
    let mut options = ReadOptions::default();
    change(&mut options);
    Document::from_bytes_with(bytes.as_ref(), &options, |name| panic!("{name} was asked for"))
}

#[track_caller]
pub(crate) fn read(bytes: impl AsRef<[u8]>) -> Document {
    read_with(bytes, |_| {}).unwrap()
}

#[track_caller]
pub(crate) fn assert_refused(bytes: impl AsRef<[u8]>, words: &str) {
    let message = read_with(bytes, |_| {}).map(drop).unwrap_err().to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

#[track_caller]
pub(crate) fn assert_warns(warnings: &[Warning], words: &str) {
    assert!(warnings.iter().any(|warning| warning.to_string().contains(words)), "{warnings:?} lacks {words:?}");
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-4), "{found} is not {expected:?}");
}

pub(crate) fn first_motion(model: &Model) -> &Motion {
    model.motions().next().unwrap().1
}

/// Returns where a bone is in the first motion.
pub(crate) fn place(document: &Document, bone: &str, time: f32) -> Vec3 {
    let model = document.model();
    matrices(first_motion(model), time)[model.skeleton().bone_named(bone).unwrap()].w_axis.truncate()
}

pub(crate) fn names(model: &Model) -> Vec<&str> {
    model.skeleton().bones().iter().map(|bone| bone.name.as_str()).collect()
}

/// A file that was written, and what was read from it.
pub(crate) struct Written {
    pub(crate) text: String,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) model: Model,
}

#[track_caller]
pub(crate) fn write(model: &Model, format: Format) -> Written {
    write_with(model, format, &WriteOptions::default())
}

#[track_caller]
pub(crate) fn write_with(model: &Model, format: Format, options: &WriteOptions) -> Written {
    let (bytes, warnings) = Document::from(model.clone()).to_bytes(format, options).unwrap();
    let document = read(&bytes);
    assert_eq!(document.warnings(), []);
    Written { text: String::from_utf8(bytes).unwrap(), warnings, model: document.into_model() }
}

/// Returns a text as other editors and systems save it.
pub(crate) fn resaved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    vec![
        marked.clone().into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \n\n\t").into(),
        format!("\n\n{}", text.trim_end()).into(),
        format!("{text}\x1a").into(),
        format!("{text}\0\0\0").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::SHIFT_JIS.encode(text).0.into_owned(),
    ]
}

#[track_caller]
pub(crate) fn assert_same(found: &Document, expected: &Document) {
    let (found, expected) = (found.model(), expected.model());
    assert_eq!(found.skeleton(), expected.skeleton());
    assert_eq!(found.meshes(), expected.meshes());
    assert!(found.motions().map(|(_, motion)| motion).eq(expected.motions().map(|(_, motion)| motion)));
}

/// Reads every cut of a file and many damaged copies. What is read is baked and sampled; nothing may panic.
pub(crate) fn survives_damage(file: &[u8], format: Format) {
    const WORDS: [&str; 14] =
        ["", "{", "}", "\n", "\"", ",", "-", "0", "4000000000", "1e9", "3e38", "1e-40", "nan", "左"];
    let read_and_play = |bytes: &[u8]| {
        let Ok(document) = read_with(bytes, |options| options.format = Some(format)) else { return false };
        let mut options = BakeOptions::default();
        options.max_bytes = 1 << 12;
        for (_, motion) in document.model().motions() {
            let mut pose = Pose::new(motion.skeleton());
            motion.sample(0.3, &mut pose).unwrap();
            if let Ok(clip) = Clip::bake_with(motion, &options) {
                clip.sample(0.3, &mut pose).unwrap();
            }
        }
        true
    };
    assert!(read_and_play(file));
    (0..file.len()).for_each(|length| _ = read_and_play(&file[..length]));

    let insert = prop_oneof![select(&WORDS[..]).prop_map(Vec::from), any::<[u8; 1]>().prop_map(Vec::from)];
    let edits = prop::collection::vec((any::<Index>(), 0..4_usize, insert), 1..4);
    let config = Config { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&edits, |edits| {
        let mut bytes = file.to_vec();
        for (index, removed, inserted) in edits {
            let start = index.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + removed), inserted);
        }
        read_and_play(&bytes);
        Ok(())
    });
    outcome.unwrap();
}

//! What a bone's name says about its place in a body.

use crate::Skeleton;
use crate::words::{lowercase_words, without_namespace};

/// What a name calls a bone. `Arm`, `Leg`, `Shoulder` and `Hip` mean different bones in different namings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Word {
    Root,
    Hip,
    Spine,
    Neck,
    Head,
    Clavicle,
    Shoulder,
    Arm,
    UpperArm,
    Forearm,
    Hand,
    Palm,
    /// From 0 for the thumb.
    Finger(u8),
    /// `Finger3`, with its first digit. Some rigs count from 0 and some from 1.
    Digit(u8),
    Leg,
    Thigh,
    Shin,
    Foot,
    Toe,
}

const WORDS: &[(Word, &[&str])] = &[
    (Word::Root, &["root", "reference", "master", "全ての親"]),
    (Word::Hip, &["hip", "hips", "pelvis", "腰", "下半身"]),
    (Word::Spine, &["spine", "chest", "torso", "abdomen", "waist", "lowerback", "upperback", "thorax", "上半身"]),
    (Word::Neck, &["neck", "lowerneck", "upperneck", "首"]),
    (Word::Head, &["head", "頭"]),
    (Word::Clavicle, &["clavicle", "collar", "collarbone", "scapula"]),
    (Word::Shoulder, &["shoulder", "shldr", "肩"]),
    (Word::Arm, &["arm"]),
    (Word::UpperArm, &["upperarm", "uparm", "armupper", "humerus", "bicep", "biceps", "腕"]),
    (Word::Forearm, &["forearm", "lowerarm", "lowarm", "armlower", "elbow", "radius", "ひじ"]),
    (Word::Hand, &["hand", "wrist", "手首"]),
    (Word::Palm, &["palm"]),
    (Word::Finger(0), &["thumb", "親指"]),
    (Word::Finger(1), &["index", "人指", "人差指"]),
    (Word::Finger(2), &["middle", "mid", "中指"]),
    (Word::Finger(3), &["ring", "薬指"]),
    (Word::Finger(4), &["pinky", "little", "小指"]),
    (Word::Leg, &["leg"]),
    (Word::Thigh, &["thigh", "upleg", "upperleg", "legupper", "femur", "足"]),
    (Word::Shin, &["shin", "calf", "lowerleg", "lowleg", "leglower", "knee", "tibia", "ひざ"]),
    (Word::Foot, &["foot", "ankle", "足首"]),
    (Word::Toe, &["toe", "toes", "toebase", "ball", "forefoot", "つま先", "足先"]),
];

/// What else a name says that a bone is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    Plain,
    /// Inside the hand, before a finger's knuckle.
    Palm,
    Twist,
    /// It only marks the end of a chain.
    Tip,
    /// What IK reaches for.
    Target,
    Control,
}

/// The first that fits counts.
const KINDS: &[(Kind, &[&str])] = &[
    (Kind::Tip, &["end", "nub", "tip", "top"]),
    (Kind::Control, &["pole", "fk", "mch", "tweak"]),
    (Kind::Target, &["ik", "ｉｋ", "target"]),
    (Kind::Control, &["ctrl", "control"]),
    (Kind::Twist, &["twist", "roll", "腕捩", "手捩"]),
    (Kind::Palm, &["metacarpal", "carpal", "meta", "palm", "base", "root", "in"]),
];

/// Marks that may end a longer word.
const RUN_IN_KINDS: [(Kind, &str); 2] = [(Kind::Twist, "twist"), (Kind::Tip, "先")];

/// A word that more than this share of the bones have is the rig's own, as `Base` is in `CC_Base_L_Mid1`.
const PREFIX_SHARE: f32 = 0.6;

const SIDES: [&[&str]; 2] = [&["left", "l", "左"], &["right", "r", "右"]];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Label {
    pub(crate) word: Option<Word>,
    /// 0 for left and 1 for right.
    pub(crate) side: Option<usize>,
    pub(crate) kind: Kind,
    /// Words that are not numbers. A helper has more than the bone that it helps.
    pub(crate) word_count: usize,
    /// Rigify's mark for the bones that move the mesh.
    pub(crate) deforms: bool,
}

impl Label {
    pub(crate) fn of_all(skeleton: &Skeleton) -> Vec<Self> {
        let names = skeleton.bones().iter().map(|bone| lowercase_words(without_namespace(&bone.name)));
        let names: Vec<Vec<String>> = names.collect();
        let is_everywhere = |mark: &&str| {
            let count = names.iter().filter(|words| words.iter().any(|word| word == mark)).count();
            count as f32 > PREFIX_SHARE * names.len() as f32
        };
        let prefixes: Vec<&str> = KINDS.iter().flat_map(|(_, marks)| *marks).copied().filter(is_everywhere).collect();
        names.into_iter().map(|words| Self::of(words, &prefixes)).collect()
    }

    /// `prefixes` are words that say nothing of a bone's kind in this rig.
    fn of(mut words: Vec<String>, prefixes: &[&str]) -> Self {
        let side_of = |word: &String| SIDES.iter().position(|marks| marks.contains(&word.as_str()));
        let side = words.iter().rev().find_map(side_of);
        words.retain(|word| side_of(word).is_none());
        let has = |marks: &[&str]| {
            words.iter().any(|word| marks.contains(&word.as_str()) && !prefixes.contains(&word.as_str()))
        };

        // The last word counts, as in `LeftHandIndex1`, and two together before one, as in `LeftForeArm`.
        let named = (0..words.len()).rev().find_map(|last| {
            let joined = last.checked_sub(1).map(|before| words[before..=last].concat());
            joined.iter().chain([&words[last]]).find_map(|text| read_word(text, side))
        });
        let (word, side) = match (named, numbered_finger(&words)) {
            (None | Some((Word::Hand | Word::Arm, _)), Some(digit)) => (Some(Word::Digit(digit)), side),
            (Some((word, side)), _) => (Some(word), side),
            (None, None) => (None, side),
        };
        let ends_in = |mark: &str| words.iter().any(|word| word.ends_with(mark) && read_word(word, None).is_none());
        let run_in = || RUN_IN_KINDS.iter().find(|(_, mark)| ends_in(mark)).map(|(kind, _)| *kind);
        let kind =
            KINDS.iter().find(|(_, marks)| has(marks)).map(|(kind, _)| *kind).or_else(run_in).unwrap_or_default();
        let is_palm = matches!(word, Some(Word::Finger(_))) || has(&["metacarpal"]);
        let kind = if kind == Kind::Palm && !is_palm { Kind::Plain } else { kind };
        let word_count = words.iter().filter(|word| !word.starts_with(char::is_numeric)).count();
        Self { word, side, kind, word_count, deforms: has(&["def"]) }
    }

    pub(crate) fn is_trunk(&self) -> bool {
        self.side.is_none() && matches!(self.word, Some(Word::Hip | Word::Spine | Word::Neck | Word::Head))
    }
}

/// Also reads a side that is run into the word, as in `lfemur` and `Lefthand`.
fn read_word(text: &str, side: Option<usize>) -> Option<(Word, Option<usize>)> {
    let word = |text: &str| Some(WORDS.iter().find(|(_, all)| all.contains(&text))?.0);
    let sided = |side: usize| SIDES[side].iter().find_map(|mark| Some((word(text.strip_prefix(mark)?)?, Some(side))));
    word(text).map(|word| (word, side)).or_else(|| sided(0)).or_else(|| sided(1))
}

/// 3ds Max has `Finger1`, `Finger11` and `Finger12` for one finger, and MakeHuman `finger2-1` to `finger2-3`.
fn numbered_finger(words: &[String]) -> Option<u8> {
    let number = &words.windows(2).find(|pair| pair[0] == "finger" || pair[0] == "digit")?[1];
    number.chars().next()?.to_digit(10).map(|digit| digit as u8)
}

//! What a bone's name says about its place in a body.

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
    /// From 0 for the thumb.
    Finger(u8),
    Leg,
    Thigh,
    Shin,
    Foot,
    Toe,
}

const WORDS: &[(Word, &[&str])] = &[
    (Word::Root, &["root", "reference", "master", "全ての親"]),
    (Word::Hip, &["hip", "hips", "pelvis", "腰"]),
    (Word::Spine, &["spine", "chest", "torso", "abdomen", "waist", "lowerback", "upperback", "thorax", "上半身"]),
    (Word::Neck, &["neck", "lowerneck", "upperneck", "首"]),
    (Word::Head, &["head", "頭"]),
    (Word::Clavicle, &["clavicle", "collar", "scapula"]),
    (Word::Shoulder, &["shoulder", "shldr", "肩"]),
    (Word::Arm, &["arm"]),
    (Word::UpperArm, &["upperarm", "uparm", "armupper", "humerus", "腕"]),
    (Word::Forearm, &["forearm", "lowerarm", "lowarm", "armlower", "elbow", "radius", "ひじ"]),
    (Word::Hand, &["hand", "wrist", "手首"]),
    (Word::Finger(0), &["thumb", "親指"]),
    (Word::Finger(1), &["index", "人指"]),
    (Word::Finger(2), &["middle", "mid", "中指"]),
    (Word::Finger(3), &["ring", "薬指"]),
    (Word::Finger(4), &["pinky", "little", "小指"]),
    (Word::Leg, &["leg"]),
    (Word::Thigh, &["thigh", "upleg", "upperleg", "legupper", "femur", "足"]),
    (Word::Shin, &["shin", "calf", "lowerleg", "lowleg", "leglower", "knee", "tibia", "ひざ"]),
    (Word::Foot, &["foot", "ankle", "足首"]),
    (Word::Toe, &["toe", "toes", "toebase", "ball", "forefoot", "つま先"]),
];

/// Parts of a name that mark a control, a helper or the tip of a chain.
const NOT_BODY: &[&str] = &[
    "ik",
    "fk",
    "ctrl",
    "control",
    "mch",
    "pole",
    "target",
    "twist",
    "roll",
    "tweak",
    "end",
    "nub",
    "tip",
    "top",
    "metacarpal",
];

const SIDES: [&[&str]; 2] = [&["left", "l", "左"], &["right", "r", "右"]];

/// A word and its side: 0 for left and 1 for right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    pub(crate) word: Word,
    pub(crate) side: Option<usize>,
}

impl Label {
    pub(crate) fn of(name: &str) -> Option<Self> {
        let mut parts = split(without_namespace(name));
        if parts.iter().any(|part| NOT_BODY.contains(&part.as_str())) {
            return None;
        }
        let side_of = |part: &String| SIDES.iter().position(|marks| marks.contains(&part.as_str()));
        let side = parts.iter().rev().find_map(side_of);
        parts.retain(|part| side_of(part).is_none());
        // The last word counts, as in `LeftHandIndex1`, and two parts before one, as in `LeftForeArm`.
        (0..parts.len()).rev().find_map(|last| {
            let joined = last.checked_sub(1).map(|before| parts[before..=last].concat());
            let label = joined.iter().chain([&parts[last]]).find_map(|text| Self::of_word(text, side));
            label.or_else(|| Some(Self { word: biped_finger(&parts[last..])?, side }))
        })
    }

    /// Also reads a side that is run into the word, as in `lfemur` and `Lefthand`.
    fn of_word(text: &str, side: Option<usize>) -> Option<Self> {
        let label = |text: &str, side| Some(Self { word: WORDS.iter().find(|(_, all)| all.contains(&text))?.0, side });
        let sided = |side: usize| SIDES[side].iter().find_map(|mark| label(text.strip_prefix(mark)?, Some(side)));
        label(text, side).or_else(|| sided(0)).or_else(|| sided(1))
    }
}

/// 3ds Max numbers the fingers from `Finger0`, the thumb, and their further joints `Finger01` and `Finger02`.
fn biped_finger(parts: &[String]) -> Option<Word> {
    let [finger, number] = parts else { return None };
    let digit = number.bytes().next().filter(|digit| finger == "finger" && (b'0'..=b'4').contains(digit))?;
    Some(Word::Finger(digit - b'0'))
}

/// Drops `mixamorig:`, `Armature|` and the like.
pub(crate) fn without_namespace(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

/// Splits at punctuation, at each end of a number and before a capital that starts a word, into lower case.
fn split(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut parts = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate().filter(|(_, letter)| letter.is_alphanumeric()) {
        let before = index.checked_sub(1).map_or(letter, |before| letters[before]);
        let leads_word = letters.get(index + 1).is_some_and(|after| after.is_lowercase());
        let starts = !before.is_alphanumeric()
            || before.is_numeric() != letter.is_numeric()
            || before.is_ascii() != letter.is_ascii()
            || (letter.is_uppercase() && (before.is_lowercase() || leads_word));
        if starts {
            parts.push(String::new());
        }
        parts.last_mut().into_iter().for_each(|part| part.extend(letter.to_lowercase()));
    }
    parts.retain(|part| !part.is_empty());
    parts
}

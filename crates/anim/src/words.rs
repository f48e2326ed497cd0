//! Splitting a bone's name into words.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Upper,
    Lower,
    Digit,
    /// Japanese left and right, which are words by themselves.
    Side,
    Uncased,
}

fn class(letter: char) -> Option<Class> {
    match letter {
        '左' | '右' => Some(Class::Side),
        _ if letter.is_uppercase() => Some(Class::Upper),
        _ if letter.is_lowercase() => Some(Class::Lower),
        _ if letter.is_numeric() => Some(Class::Digit),
        _ => letter.is_alphabetic().then_some(Class::Uncased),
    }
}

/// Splits at punctuation, around numbers, and before a capital that starts a word: `LHipJoint2` has `L`, `Hip`,
/// `Joint` and `2`.
pub(crate) fn words(name: &str) -> impl Iterator<Item = Range<usize>> {
    let mut letters = name.char_indices().map(|(at, letter)| (at..at + letter.len_utf8(), class(letter))).peekable();
    std::iter::from_fn(move || {
        let (mut word, mut last) = letters.find(|(_, class)| class.is_some())?;
        while let Some((range, class)) =
            letters.next_if(|(range, next)| continues_word(last, *next, &name[range.end..]))
        {
            (word.end, last) = (range.end, class);
        }
        Some(word)
    })
}

/// Returns whether a letter is in the same word as the one before it. `rest` is the text after the letter.
fn continues_word(previous: Option<Class>, letter: Option<Class>, rest: &str) -> bool {
    match (previous, letter) {
        (Some(Class::Upper), Some(Class::Upper)) => !rest.starts_with(char::is_lowercase),
        (Some(Class::Upper), Some(Class::Lower)) => true,
        (Some(Class::Side), _) => false,
        _ => previous == letter,
    }
}

pub(crate) fn lowercase_words(name: &str) -> Vec<String> {
    words(name).map(|word| name[word].to_lowercase()).collect()
}

/// Drops `mixamorig:`, `Armature|` and the like.
pub(crate) fn without_namespace(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

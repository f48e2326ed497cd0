//! Clocks, and the events that they pass.

mod animator;
mod playhead;
#[path = "../playing/mod.rs"]
mod playing;

use bunraku_anim::EventKind;

/// Writes a point as its name, the beginning of a span as `+name` and its end as `-name`.
fn label(kind: EventKind, name: &str) -> String {
    match kind {
        EventKind::Begin => format!("+{name}"),
        EventKind::End => format!("-{name}"),
        _ => name.to_owned(),
    }
}

/// Checks that every span ends as often as it begins, and never before.
#[track_caller]
fn assert_balanced(labels: &[String]) {
    let mut open: Vec<&str> = Vec::new();
    for label in labels {
        if let Some(name) = label.strip_prefix('+') {
            open.push(name);
        } else if let Some(name) = label.strip_prefix('-') {
            let begun = open.iter().position(|open| *open == name);
            open.remove(begun.unwrap_or_else(|| panic!("{name} ends without having begun in {labels:?}")));
        }
    }
    assert!(open.is_empty(), "{open:?} never end in {labels:?}");
}

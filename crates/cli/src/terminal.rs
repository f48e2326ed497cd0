//! What the user sees. Text from a file goes through here, so that it cannot steer the terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use bunraku_anim::{Skeleton, Symmetry};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Writes one line to standard error. If that is closed there is nobody left to tell.
pub(crate) fn report(level: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{level}: {}", printable(message));
}

pub(crate) fn warn(message: impl Display) {
    report("warning", message);
}

pub(crate) fn printable(text: impl Display) -> String {
    escape(&text.to_string(), |letter| letter.escape_default().to_string())
}

/// JSON lets some control characters stand as they are; here they are escaped too.
pub(crate) fn json(value: &serde_json::Value) -> String {
    escape(&value.to_string(), |letter| format!("\\u{:04x}", u32::from(letter)))
}

/// Returns a bone's printable name, or `#` and its index if it has none.
pub(crate) fn bone_label(skeleton: &Skeleton, bone: usize) -> String {
    let name = &skeleton.bones()[bone].name;
    if name.is_empty() { format!("#{bone}") } else { printable(name) }
}

pub(crate) fn bone_list(skeleton: &Skeleton, bones: impl Iterator<Item = usize>) -> String {
    bones.map(|bone| bone_label(skeleton, bone)).collect::<Vec<_>>().join(", ")
}

pub(crate) fn describe_symmetry(symmetry: &Symmetry) -> String {
    let axis = ["x", "y", "z"][symmetry.mirror() as usize];
    format!("left/right pairs: {}, mirrored along {axis}", symmetry.pairs().len())
}

/// Returns the width of a column of labels. One very long label does not widen it.
pub(crate) fn column_width(labels: impl Iterator<Item = String>) -> usize {
    labels.map(|label| label.chars().count()).max().unwrap_or(0).min(48)
}

/// Returns a bar of `steps` steps. It shows only on a terminal, and goes when it is dropped.
pub(crate) fn progress(doing: &'static str, steps: usize) -> ProgressBar {
    start(ProgressBar::new(steps as u64), doing, "{spinner} {msg} {wide_bar} {pos}/{len} {eta}")
}

/// Shows a spinner during work that cannot be counted.
pub(crate) fn busy<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    let _spinner = start(ProgressBar::new_spinner(), doing, "{spinner} {msg} {elapsed}");
    work()
}

fn start(bar: ProgressBar, doing: &'static str, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = bar.with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

/// Replaces control characters, line separators and the marks that reorder text.
fn escape(text: &str, replacement: impl Fn(char) -> String) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            escaped += &replacement(letter);
        } else {
            escaped.push(letter);
        }
    }
    escaped
}

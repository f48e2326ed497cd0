//! Names that a text format can hold.

use std::collections::{HashMap, HashSet};

use crate::warning::Warnings;

/// Returns the runs of allowed characters in `name`, joined by underscores.
pub(crate) fn join_allowed(name: &str, is_allowed: impl Fn(char) -> bool) -> String {
    let runs: Vec<&str> = name.split(|character| !is_allowed(character)).filter(|run| !run.is_empty()).collect();
    runs.join("_")
}

/// Hands out names, none of them twice.
pub(crate) struct Names {
    /// Returns a name in a form that the format can hold, which may be empty.
    clean: fn(&str) -> String,
    /// Each name that is taken, and the last number that was added to it.
    taken: HashMap<String, usize>,
}

impl Names {
    pub(crate) fn new(clean: fn(&str) -> String) -> Self {
        Self { clean, taken: HashMap::new() }
    }

    /// Returns the name that is closest to `wanted`, or to `fallback` if nothing of `wanted` can be kept.
    pub(crate) fn take(&mut self, wanted: &str, fallback: &str) -> String {
        let stem = Some((self.clean)(wanted)).filter(|stem| !stem.is_empty()).unwrap_or_else(|| fallback.to_owned());
        let mut name = stem.clone();
        while self.taken.contains_key(&name) {
            let number = self.taken.entry(stem.clone()).and_modify(|number| *number += 1).or_insert(1);
            name = format!("{stem}_{number}");
        }
        self.taken.insert(name.clone(), 1);
        name
    }

    /// Returns a name for each thing of one kind, such as "Bone". Names that need no change are served first.
    pub(crate) fn take_all(&mut self, kind: &str, wanted: &[&str], warnings: &mut Warnings) -> Vec<String> {
        let mut seen = HashSet::new();
        let mut order: Vec<(bool, usize)> = Vec::new();
        for (index, &name) in wanted.iter().enumerate() {
            let is_valid = !name.is_empty() && (self.clean)(name) == name;
            let can_stay = is_valid && seen.insert(name);
            order.push((!can_stay, index));
        }
        order.sort_unstable();

        let mut names = vec![String::new(); wanted.len()];
        for (_, index) in order {
            names[index] = self.take(wanted[index], kind);
        }
        let mut changed = wanted.iter().zip(&names).filter(|(wanted, name)| wanted != name);
        if let Some((wanted, name)) = changed.next() {
            warnings.add(format_args!(
                "{} names that are missing, repeated or not allowed were changed: {} in all, such as {wanted:?} to {name:?}",
                kind.to_lowercase(),
                changed.count() + 1,
            ));
        }
        names
    }
}

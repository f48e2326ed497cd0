use std::collections::HashMap;

use super::tokens::Label;
use crate::exchange::cursor::Line;
use crate::warning::Warnings;

/// Finds an object by its UUID, or the first with a name, in its own letter case or else in any.
pub(super) struct ByName {
    /// The object, and whether a later one has the name too.
    exact: HashMap<String, (usize, bool)>,
    lower_case: HashMap<String, usize>,
    ids: HashMap<String, usize>,
}

impl ByName {
    pub(super) fn new<'a>(labels: impl Iterator<Item = Label<'a>>) -> Self {
        let (mut exact, mut lower_case, mut ids) = (HashMap::new(), HashMap::new(), HashMap::new());
        for (index, Label { name, id }) in labels.enumerate() {
            if !name.is_empty() {
                exact
                    .entry(name.to_owned())
                    .and_modify(|(_, is_repeated)| *is_repeated = true)
                    .or_insert((index, false));
                lower_case.entry(name.to_lowercase()).or_insert(index);
            }
            if !id.is_empty() {
                ids.entry(id.to_lowercase()).or_insert(index);
            }
        }
        Self { exact, lower_case, ids }
    }

    pub(super) fn find(&self, label: Label, line: Line, warnings: &mut Warnings) -> Option<usize> {
        self.find_exactly(label, line, warnings).or_else(|| self.lower_case.get(&label.name.to_lowercase()).copied())
    }

    pub(super) fn find_exactly(&self, label: Label, line: Line, warnings: &mut Warnings) -> Option<usize> {
        match (self.exact.get(label.name), self.ids.get(&label.id.to_lowercase())) {
            (Some(&(index, false)), _) | (_, Some(&index)) => Some(index),
            (Some(&(index, true)), None) => {
                warnings.add_at(line, format_args!("several objects are named {label}, and the first was taken"));
                Some(index)
            }
            (None, None) => None,
        }
    }
}

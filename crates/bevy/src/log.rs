//! Logging an error once, however many characters and frames meet it.

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

use bevy::log::error;

/// A game that makes up a new wrong name each frame is not told of more than this.
const MAX_MESSAGES: usize = 1000;

/// The errors that have been logged about one file.
#[derive(Debug)]
pub(crate) struct Log {
    file: String,
    logged: Mutex<HashSet<String>>,
}

impl Log {
    pub(crate) fn new(file: &str) -> Self {
        Self { file: file.to_owned(), logged: Mutex::default() }
    }

    pub(crate) fn error(&self, cause: impl Display) {
        let cause = cause.to_string();
        let mut logged = self.logged.lock().unwrap_or_else(PoisonError::into_inner);
        if logged.len() < MAX_MESSAGES && !logged.contains(&cause) {
            error!("{}: {cause}", self.file);
            logged.insert(cause);
        }
    }
}

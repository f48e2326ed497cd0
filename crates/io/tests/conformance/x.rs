//! The corpus's .x files.

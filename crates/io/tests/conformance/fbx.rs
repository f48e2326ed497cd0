//! The corpus's FBX files.

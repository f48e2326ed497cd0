//! The corpus's glTF files.

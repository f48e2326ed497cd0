//! bunraku-editor.

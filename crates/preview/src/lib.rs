//! bunraku-preview.

//! bunraku-layout.

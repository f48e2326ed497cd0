//! bunraku-io.

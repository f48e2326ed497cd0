//! bunraku-scene.

//! Motions moved between rigs.

mod matching;
mod moving;
mod rigs;

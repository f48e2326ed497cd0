//! Motions moved between rigs.

mod exported;
mod matching;
mod moving;
mod parts;
mod planting;
mod rigs;

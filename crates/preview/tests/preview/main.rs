//! The puppet moves as its motions are called, and pictures show what was put in them.

mod footing;
mod pictures;
mod puppet;
mod stairs;
mod textures;

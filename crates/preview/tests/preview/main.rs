//! The puppet moves as its motions are called, and pictures show what was put in them.

mod pictures;
mod puppet;

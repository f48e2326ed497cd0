//! Motions from other rigs.

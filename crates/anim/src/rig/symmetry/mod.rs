//! Left and right.

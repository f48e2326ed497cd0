//! The corpus's BVH files.

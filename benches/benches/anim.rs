//! Benchmarks of anim.

fn main() {}

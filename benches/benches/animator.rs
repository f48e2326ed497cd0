//! Benchmarks of animator.

fn main() {}

//! Benchmarks of edit.

fn main() {}

//! Benchmarks of layout.

fn main() {}

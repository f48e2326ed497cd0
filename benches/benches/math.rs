//! Benchmarks of math.

fn main() {}

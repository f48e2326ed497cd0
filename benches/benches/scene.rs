//! Benchmarks of scene.

fn main() {}

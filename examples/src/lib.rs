//! The programs are in `examples/`; run one with `cargo run --release --example NAME`.

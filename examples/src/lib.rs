//! The programs are in `examples/`; run one with `cargo run --release --example NAME`.
//!
//! This library only has the Rust code in the README and the manual compiled and run as tests.

macro_rules! test_pages {
    ($($name:ident: $path:literal,)*) => {
        $(#[cfg(doctest)] #[doc = include_str!(concat!("../../", $path))] mod $name {})*
    };
}

test_pages! {
    readme: "README.md",
    anim: "docs/anim.md",
    baked: "docs/baked.md",
    editing: "docs/editing.md",
    engines: "docs/engines.md",
    formats: "docs/formats.md",
    graphs: "docs/graphs.md",
    guide: "docs/guide.md",
    hud_files: "docs/hud-files.md",
    ik: "docs/ik.md",
    io: "docs/io.md",
    layout: "docs/layout.md",
    math: "docs/math.md",
    meshes: "docs/meshes.md",
    playback: "docs/playback.md",
    humanoids: "docs/humanoids.md",
    retargeting: "docs/retargeting.md",
    scene: "docs/scene.md",
    text: "docs/text.md",
    widgets: "docs/widgets.md",
}

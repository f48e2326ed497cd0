//! glTF's codes for how a texture is sampled.

use bunraku_anim::Filter::{self, Linear, Nearest};
use bunraku_anim::{Sampler, Wrap};
use serde_json::{Value, json};

const WRAPS: [(u32, Wrap); 3] = [(10497, Wrap::Repeat), (33648, Wrap::Mirror), (33071, Wrap::Clamp)];

/// The filter within a mipmap, and that between them.
const FILTERS: [(u32, (Filter, Option<Filter>)); 6] = [
    (9987, (Linear, Some(Linear))),
    (9728, (Nearest, None)),
    (9729, (Linear, None)),
    (9984, (Nearest, Some(Nearest))),
    (9985, (Linear, Some(Nearest))),
    (9986, (Nearest, Some(Linear))),
];

/// A code that is missing or unknown means the table's first entry.
fn meaning<T: Copy>(table: &[(u32, T)], code: &Value) -> T {
    table.iter().find(|entry| *code == entry.0).unwrap_or(&table[0]).1
}

fn code<T: PartialEq>(table: &[(u32, T)], meaning: T) -> u32 {
    table.iter().find(|entry| entry.1 == meaning).unwrap_or(&table[0]).0
}

pub(super) fn read(json: &Value) -> Sampler {
    let mut sampler = Sampler::default();
    sampler.wrap = ["wrapS", "wrapT"].map(|key| meaning(&WRAPS, &json[key]));
    sampler.mag_filter = meaning(&FILTERS, &json["magFilter"]).0;
    (sampler.min_filter, sampler.mipmap_filter) = meaning(&FILTERS, &json["minFilter"]);
    sampler
}

pub(super) fn write(sampler: Sampler) -> Value {
    json!({
        "wrapS": code(&WRAPS, sampler.wrap[0]),
        "wrapT": code(&WRAPS, sampler.wrap[1]),
        "magFilter": code(&FILTERS, (sampler.mag_filter, None)),
        "minFilter": code(&FILTERS, (sampler.min_filter, sampler.mipmap_filter)),
    })
}

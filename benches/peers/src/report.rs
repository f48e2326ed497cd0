use bunraku_peers_scene::Timing;
use serde_json::{Value, json};

pub struct Row {
    pub work: &'static str,
    pub peer: &'static str,
    /// What the times are for.
    pub unit: &'static str,
    /// Ours, then the peer's.
    pub nanoseconds: [f64; 2],
    /// For a scene, each shape against the configuration of Bevy that suits it best.
    pub shapes: Vec<Timing>,
}

impl Row {
    pub fn new(work: &'static str, peer: &'static str, unit: &'static str, nanoseconds: [f64; 2]) -> Self {
        Self { work, peer, unit, nanoseconds, shapes: Vec::new() }
    }
}

pub fn print_json(rows: &[Row]) {
    let object = |row: &Row| json!({"work": row.work, "peer": row.peer, "ours_ns": row.nanoseconds[0], "peer_ns": row.nanoseconds[1]});
    println!("{:#}", rows.iter().map(object).collect::<Value>());
}

pub fn print_tables(rows: &[Row]) {
    let line = |row: &Row| {
        let [ours, peer] = row.nanoseconds;
        let names = [row.work, row.peer, row.unit].map(String::from);
        [&names[..], &comparison(ours, peer)].concat()
    };
    print_table(&["work", "peer", "for each", "ours", "theirs", "ratio"], rows.iter().map(line));

    let line = |(work, timing): (&str, &Timing)| {
        let [frame, update, mean] = [0, 1, 2].map(|part| comparison(timing.ours[part], timing.bevy[part]));
        [&[work.into(), timing.shape.clone()][..], &frame, &update, &mean, std::slice::from_ref(&timing.configuration)]
            .concat()
    };
    let shapes = rows.iter().flat_map(|row| row.shapes.iter().map(|timing| (row.work, timing)));
    let [frame, update, mean] = ["frame", "update alone", "mean frame"].map(|part| [part, "Bevy's", "ratio"]);
    let heads = [&["work", "shape"][..], &frame, &update, &mean, &["Bevy's best configuration"]].concat();
    print_table(&heads, shapes.map(line));
}

/// Returns both times, and how many times as fast ours is.
pub fn comparison(ours: f64, theirs: f64) -> [String; 3] {
    [duration(ours), duration(theirs), format!("{:.1}x", theirs / ours)]
}

pub fn duration(nanoseconds: f64) -> String {
    let (unit, size) =
        [("s", 1e9), ("ms", 1e6), ("µs", 1e3)].into_iter().find(|unit| nanoseconds >= unit.1).unwrap_or(("ns", 1.0));
    let value = nanoseconds / size;
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

/// Prints Markdown whose columns line up, or nothing if there are no lines.
pub fn print_table(heads: &[&str], lines: impl IntoIterator<Item = Vec<String>>) {
    let mut lines: Vec<_> = lines.into_iter().collect();
    if lines.is_empty() {
        return;
    }
    lines.insert(0, heads.iter().map(|&head| head.into()).collect());
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).fold(3, usize::max);
    let widths: Vec<_> = (0..heads.len()).map(width).collect();
    lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    for line in lines {
        let cells: Vec<_> = line.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        println!("| {} |", cells.join(" | "));
    }
    println!();
}

//! Times bunraku beside other libraries on the same data, and checks that the results agree.

mod bevy_sample;
mod euler;
mod hit_test;
mod real_files;
mod report;
mod sample;
mod scaling;
mod scene;
mod timing;

use std::process::ExitCode;

use bunraku_peers_scene::{NODES, Work};

use report::Row;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
Usage: bunraku-peers [--json] [WORK...]   each workload beside its peer, or those whose names start with a WORK
       bunraku-peers --scaling [TABLE...] how cost grows; the tables are bones, characters, nodes and files

--json prints a list of {work, peer, ours_ns, peer_ns}, with the first four of the scene's rows.
The files table reads the folder named by BUNRAKU_CORPUS.";

fn main() -> ExitCode {
    let (flags, names): (Vec<String>, Vec<String>) = std::env::args().skip(1).partition(|word| word.starts_with('-'));
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|start| name.starts_with(start));
    let result = match flags.join(" ").as_str() {
        "" => compare(&is_wanted, &Work::ALL).map(|rows| report::print_tables(&rows)),
        "--json" => compare(&is_wanted, &Work::ALL[..4]).map(|rows| report::print_json(&rows)),
        "--scaling" => scaling::print_tables(&is_wanted),
        "--help" | "-h" => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    result.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn compare(is_wanted: &dyn Fn(&str) -> bool, scene_works: &[Work]) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut run = |work: &str, measure: &dyn Fn() -> Result<Row>| {
        if is_wanted(work) {
            eprintln!("timing {work}");
            rows.push(measure()?);
        }
        Result::Ok(())
    };
    run("sample", &bevy_sample::measure)?;
    run("sample", &sample::against_scalar)?;
    run("sample-euler", &euler::sample)?;
    run("nearest-euler", &euler::nearest)?;
    for &work in scene_works {
        run(work.name(), &|| scene::measure(work, NODES, 10, 1))?;
    }
    run("hit-test", &hit_test::measure)?;
    if rows.is_empty() { Err("no work has such a name".into()) } else { Ok(rows) }
}

//! Baking and sampling real files, whose keys are irregular and whose bone counts are not multiples of eight.

use std::hint::black_box;
use std::path::Path;

use bunraku_anim::{Clip, Motion, Pose};
use bunraku_benches::{CHARACTERS, LENGTH, humanoid, smooth_motion};

use crate::Result;
use crate::report::{duration, print_table};
use crate::sample::{BONES, crowd};
use crate::timing::{race, time};

const CAPTURE: &str = "bvh/cmu_12_01_walk.bvh";

pub fn print() -> Result<()> {
    let mut lines = vec![line("synthetic", &[&smooth_motion(&humanoid(BONES), 1)])?];
    if let Some(corpus) = std::env::var_os("BUNRAKU_CORPUS") {
        let corpus = Path::new(&corpus);
        for file in ["gltf/Fox.glb", "gltf/robot.glb", CAPTURE] {
            let model = bunraku_io::open(corpus.join(file))?.into_model();
            lines.push(line(file, &model.motions().map(|(_, motion)| motion).collect::<Vec<_>>())?);
        }
        let minute =
            there_and_back(&std::fs::read_to_string(corpus.join(CAPTURE))?, 60.0).ok_or("the capture has no frames")?;
        let model = bunraku_io::Document::from_bytes(minute.as_bytes())?.into_model();
        lines.push(line("that capture, for a minute", &model.motions().map(|(_, motion)| motion).collect::<Vec<_>>())?);
    } else {
        eprintln!("BUNRAKU_CORPUS is not set, so the real files are skipped");
    }
    println!(
        "All the motions of each file. Sampling is for each bone, with {CHARACTERS} characters sharing the motions:\n"
    );
    print_table(&["file", "bones", "motions", "seconds", "key times", "baking", "bytes", "sample", "unbaked"], lines);
    Ok(())
}

fn line(name: &str, motions: &[&Motion]) -> Result<Vec<String>> {
    let skeleton = motions.first().ok_or("the file has no motions")?.skeleton();
    let bake = || motions.iter().map(|motion| Clip::bake(motion)).collect::<std::result::Result<Vec<_>, _>>();
    let clips = bake()?;
    let baking = (0..5).map(|_| time(|| drop(black_box(bake())))).min().unwrap_or_default();

    // A character plays its motion from end to end in the time of the standard one.
    let turn = |character: usize, time: f32| {
        (character % clips.len(), time / LENGTH * clips[character % clips.len()].length())
    };
    let (mut pose, mut exact) = (Pose::new(skeleton), Pose::new(skeleton));
    let mut baked = crowd(CHARACTERS, |character, time| {
        let (index, time) = turn(character, time);
        clips[index].sample(time, black_box(&mut pose)).unwrap();
    });
    let mut unbaked = crowd(CHARACTERS, |character, time| {
        let (index, time) = turn(character, time);
        motions[index].sample(time, black_box(&mut exact)).unwrap();
    });
    let [baked, unbaked] = race(CHARACTERS * skeleton.bones().len(), [&mut baked, &mut unbaked]);

    Ok(vec![
        name.into(),
        skeleton.bones().len().to_string(),
        clips.len().to_string(),
        format!("{:.1}", clips.iter().map(Clip::length).sum::<f32>()),
        clips.iter().map(|clip| clip.key_times().len()).sum::<usize>().to_string(),
        duration(baking.as_nanos() as f64),
        clips.iter().map(Clip::size_bytes).sum::<usize>().to_string(),
        duration(baked),
        duration(unbaked),
    ])
}

/// Returns a BVH file that plays the frames of this one forwards and backwards in turn for so many seconds.
fn there_and_back(bvh: &str, seconds: f32) -> Option<String> {
    let (hierarchy, motion) = bvh.split_once("Frames:")?;
    let mut lines = motion.split_once("Frame Time:")?.1.lines().filter(|line| !line.trim().is_empty());
    let step: f32 = lines.next()?.trim().parse().ok()?;
    let lines: Vec<_> = lines.collect();
    let frames: Vec<_> =
        lines.iter().chain(lines.iter().rev()).cycle().take((seconds / step) as usize + 1).copied().collect();
    Some(format!("{hierarchy}Frames: {}\nFrame Time: {step}\n{}\n", frames.len(), frames.join("\n")))
}

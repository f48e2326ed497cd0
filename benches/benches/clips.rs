//! The two storages side by side, and loading a baked file beside opening and baking its sources.
//!
//! `cargo bench -p bunraku-benches --bench clips -- FILE...` takes every motion of files that have one skeleton.
//! Without them it takes the puppet's.

use std::hint::black_box;
use std::time::Instant;

use bunraku_anim::*;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Side<'a> = &'a mut dyn FnMut() -> Result;

const CHARACTERS: usize = 1000;
const STEP: f32 = 1.0 / 60.0;

/// Characters that each blend two clips into matrices of their own.
struct Crowd {
    clips: Vec<Clip>,
    times: Vec<f32>,
    poses: [Pose; 2],
    matrices: Vec<Matrices>,
}

impl Crowd {
    /// With `are_distinct`, each clip in play has its own copy of the frames, as if all were different.
    fn new(set: &ClipSet, are_distinct: bool) -> Result<Self> {
        let mut set = ClipSet::new(set.skeleton(), set.clips().iter().cycle().take(2 * CHARACTERS).cloned())?;
        if are_distinct {
            set = ClipSet::from_bytes(&set.to_bytes()?)?;
        }
        let start = |(index, clip): (usize, &Clip)| (index as f32 * 0.618).fract() * clip.length();
        Ok(Self {
            clips: set.clips().to_vec(),
            times: set.clips().iter().enumerate().map(start).collect(),
            poses: [Pose::new(set.skeleton()), Pose::new(set.skeleton())],
            matrices: vec![Matrices::new(set.skeleton().bones().len()); CHARACTERS],
        })
    }

    fn frame(&mut self) -> Result {
        for (character, matrices) in self.matrices.iter_mut().enumerate() {
            for (pose, index) in self.poses.iter_mut().zip([2 * character, 2 * character + 1]) {
                let (clip, time) = (&self.clips[index], &mut self.times[index]);
                *time = if *time < clip.length() { *time + STEP } else { 0.0 };
                clip.sample(*time, pose)?;
            }
            let [pose, other] = &mut self.poses;
            pose.blend(other, 0.3)?;
            pose.write_model_matrices(matrices)?;
        }
        Ok(())
    }

    fn agrees_with(&self, other: &Self, distance: f32) -> bool {
        let mut pairs =
            self.matrices.iter().zip(&other.matrices).flat_map(|(ours, theirs)| ours.iter().zip(theirs.iter()));
        pairs.all(|(ours, theirs)| ours.w_axis.distance(theirs.w_axis) <= distance)
    }
}

/// Returns the seconds of each side's fastest run, as they take turns. The first of a turn warms the cache.
fn race(turns: usize, mut sides: [Side<'_>; 2]) -> Result<[f64; 2]> {
    let mut least = [f64::INFINITY; 2];
    for _ in 0..turns {
        for (least, side) in least.iter_mut().zip(&mut sides) {
            for _ in 0..3 {
                let start = Instant::now();
                side()?;
                *least = least.min(start.elapsed().as_secs_f64());
            }
        }
    }
    Ok(least)
}

fn open(paths: &[String]) -> Result<Vec<Model>> {
    if paths.is_empty() {
        return Ok(vec![bunraku_preview::puppet()]);
    }
    paths.iter().map(|path| Ok(bunraku_io::open(path)?.into_model())).collect()
}

fn bake(models: &[Model], options: &BakeOptions) -> Result<ClipSet> {
    let (skeleton, mut clips) = (models[0].skeleton(), Vec::new());
    for (_, motion) in models.iter().flat_map(Model::motions).filter(|(_, motion)| motion.key_count() > 0) {
        let clip = if motion.skeleton().matches(skeleton) {
            Clip::bake_with(motion, options)?
        } else {
            Clip::bake_with(&BoneMap::by_name(motion.skeleton(), skeleton).bind(motion)?, options)?
        };
        clips.push(clip);
    }
    Ok(ClipSet::new(skeleton, clips)?)
}

fn main() -> Result {
    let paths: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let (models, options) = (open(&paths)?, [BakeOptions::default(), BakeOptions::compact()]);
    let sets = [bake(&models, &options[0])?, bake(&models, &options[1])?];
    let (_, first) = models[0].motions().next().ok_or("the first file has no motion")?;
    let (size, bones) = (Clip::bake(first)?.deviation(first, &options[0])?.size, first.skeleton().bones().len());

    println!("{} clips of {bones} bones\n{:44}{:>10}{:>10}", sets[0].clips().len(), "", "fast", "compact");
    let print = |name: &str, [fast, compact]: [f64; 2]| println!("{name:44}{fast:10.1}{compact:10.1}");
    print("kB", sets.each_ref().map(|set| set.clips().iter().map(Clip::size_bytes).sum::<usize>() as f64 / 1e3));
    let [mut fast, mut compact] = options.each_ref().map(|options| || bake(&models, options).map(drop));
    print("baking, ms", race(1, [&mut fast, &mut compact])?.map(|seconds| seconds * 1e3));

    for (name, are_distinct) in [("a frame, shared clips", false), ("a frame, 2,000 distinct clips", true)] {
        let (mut fast, mut compact) = (Crowd::new(&sets[0], are_distinct)?, Crowd::new(&sets[1], are_distinct)?);
        let seconds = race(30, [&mut || fast.frame(), &mut || compact.frame()])?;
        assert!(fast.agrees_with(&compact, 0.02 * size), "the storages differ");
        print(&format!("{name}, ns a bone"), seconds.map(|seconds| seconds * 1e9 / (CHARACTERS * bones) as f64));
    }

    let bytes = sets[1].to_bytes()?;
    let mut from_sources = || bake(&open(&paths)?, &options[0]).map(drop);
    let mut from_bytes = || Ok(ClipSet::from_bytes(black_box(&bytes)).map(drop)?);
    let [baking, loading] = race(5, [&mut from_sources, &mut from_bytes])?.map(|seconds| seconds * 1e3);
    println!("opening and baking: {baking:.2} ms; loading the baked file: {loading:.3} ms; {:.0}x", baking / loading);
    Ok(())
}

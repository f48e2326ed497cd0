//! 500 characters that blend a walk and a run, through the easy calls, as multiples of the bare stages.
//!
//! `cargo bench -p bunraku-benches --bench character -- WALK RUN` takes the longest motion of each of two files of one
//! rig. Without them it takes the puppet's.

use std::hint::black_box;
use std::time::Instant;

use bunraku_anim::glam::Vec3;
use bunraku_anim::*;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const CHARACTERS: usize = 500;
const STEP: f64 = 1.0 / 60.0;
const WEIGHT: f32 = 0.4;

struct Assets {
    clips: [Clip; 2],
    space: BlendSpace,
    root: RootMotion,
    graph: Graph,
    feet: FootPlanter,
}

/// A crowd, and what a frame does to one of it. That returns a point of the result, or `None` on an error.
struct Side {
    name: &'static str,
    frame: Box<dyn FnMut(usize) -> Option<Vec3>>,
}

fn side<T: 'static>(
    name: &'static str,
    make: impl Fn(f64) -> Result<T>,
    mut frame: impl FnMut(&mut T) -> Option<Vec3> + 'static,
) -> Result<Side> {
    let starts = (0..CHARACTERS).map(|index| index as f64 * 0.618 % 1.0);
    let mut crowd: Vec<T> = starts.map(make).collect::<Result<_>>()?;
    Ok(Side { name, frame: Box::new(move |index| frame(&mut crowd[index])) })
}

fn last_joint(matrices: &Matrices) -> Option<Vec3> {
    Some(matrices.last()?.w_axis.truncate())
}

impl Assets {
    fn new(motions: [Motion; 2]) -> Result<Self> {
        let skeleton = motions[0].skeleton().clone();
        let bake = |name: &str, motion: &Motion| -> Result<Clip> {
            let mut motion = BoneMap::by_name(motion.skeleton(), &skeleton).bind(motion)?;
            motion.set_name(name);
            Ok(Clip::bake(&motion)?)
        };
        let clips = [bake("walk", &motions[0])?, bake("run", &motions[1])?];

        let puppet = bunraku_preview::puppet();
        let map = BoneMap::detect(puppet.skeleton(), &skeleton)?;
        let like = |name: &str| -> Result<usize> {
            let bone = puppet.skeleton().bone_named(name)?;
            Ok(map.pairs().find(|pair| pair.0 == bone).ok_or("the rig is no humanoid")?.1)
        };
        let leg = |side: &str| -> Result<_> {
            Ok([like(&format!("Thigh{side}"))?, like(&format!("Shin{side}"))?, like(&format!("Foot{side}"))?])
        };
        let hips = like("Hips")?;
        let (root, feet) =
            (RootMotion::new(&skeleton, hips)?, FootPlanter::new(&skeleton, hips, &[leg("[L]")?, leg("[R]")?])?);

        let gait = StateSpec::blend(["speed"], [([0.0], "walk"), ([1.0], "run")]);
        let mut spec = GraphSpec::new("move").parameter("speed", Parameter::Number(WEIGHT)).state("move", gait);
        spec.root_motion = Some(RootMotionSpec::default());
        for name in (1..10).map(|number| format!("move {number}")) {
            spec = (spec.parameter(&name, Parameter::Trigger).state(&name, StateSpec::clip("run").once()))
                .transition(TransitionSpec::new("*", &name, [name.as_str(), "speed < 2"], 0.2))
                .transition(TransitionSpec::new(&name, "move", ["finished"], 0.2));
        }
        let (space, graph) = (BlendSpace::new([(0.0, &clips[0]), (1.0, &clips[1])])?, Graph::new(&spec, &clips)?);
        Ok(Self { clips, space, root, graph, feet })
    }

    /// Two samples, a blend and model matrices, in two poses that all share.
    fn bare(&self) -> Result<Side> {
        let ([walk, run], skeleton) = (self.clips.clone(), self.space.skeleton());
        let (mut pose, mut other, length) =
            (Pose::new(skeleton), Pose::new(skeleton), f64::from(self.space.length(WEIGHT)?));
        let make = |start: f64| Ok(((start / length).fract(), Matrices::new(skeleton.bones().len())));
        side("the bare stages", make, move |(phase, matrices)| {
            *phase += STEP / length;
            *phase -= f64::from(*phase >= 1.0);
            walk.sample(*phase as f32 * walk.length(), &mut pose).ok()?;
            run.sample(*phase as f32 * run.length(), &mut other).ok()?;
            pose.blend(&other, WEIGHT).ok()?;
            pose.write_model_matrices(matrices).ok()?;
            last_joint(matrices)
        })
    }

    fn animator(&self, start: f64, travels: bool) -> Result<Animator> {
        let mut animator = Animator::new(self.space.skeleton());
        animator.set_root_motion(travels.then(|| self.root.clone()))?;
        animator.set_blend_point(WEIGHT)?;
        animator.play_blend(&self.space, Fade::NONE)?;
        animator.update(start)?;
        Ok(animator)
    }

    fn character(&self, start: f64) -> Result<GraphAnimator> {
        let mut character = GraphAnimator::new(&self.graph);
        character.update(start)?;
        Ok(character)
    }

    fn sides(&self) -> Result<Vec<Side>> {
        let update = |animator: &mut Animator| {
            black_box((animator.update(STEP).ok()?, animator.events().count()));
            last_joint(animator.model_matrices())
        };
        let run = |character: &mut GraphAnimator| {
            black_box((character.update(STEP).ok()?, character.events().count()));
            last_joint(character.model_matrices())
        };
        let walker = |start| Ok((self.animator(start, true)?, self.feet.clone(), Transform::IDENTITY));
        Ok(vec![
            self.bare()?,
            side("an animator with a blend space", |start| self.animator(start, false), update)?,
            side("with root motion", |start| self.animator(start, true), update)?,
            side("with root motion and two planted feet", walker, |(animator, feet, place)| {
                let plant = |pose: &mut Pose, travel| {
                    *place = *place * travel;
                    // Far from the origin the work would no longer be that of a game.
                    if place.translation.length_squared() > 100.0 * 100.0 {
                        place.translation = Vec3::ZERO;
                    }
                    feet.plant(pose, *place, STEP, |point| Some(Ground::new(0.001 * point.z, Vec3::Y)))
                };
                animator.update_with(STEP, plant).ok()?;
                last_joint(animator.model_matrices())
            })?,
            side("a graph of ten states, with root motion", |start| self.character(start), run)?,
            side(
                "with its speed changed every frame",
                |start| Ok((self.character(start)?, 0.0)),
                move |(character, wave)| {
                    *wave = if *wave < 0.1 { *wave + 0.01 } else { 0.0 };
                    character.set_number("speed", WEIGHT + *wave).ok()?;
                    run(character)
                },
            )?,
            side(
                "advancing that graph without a pose",
                |start| self.character(start),
                |character| {
                    black_box(character.events().count());
                    Some(character.advance(STEP).ok()?.translation)
                },
            )?,
        ])
    }
}

/// Returns the nanoseconds a character of each side's fastest frame, as they take turns.
fn race(sides: &mut [Side]) -> Vec<f64> {
    let mut least = vec![f64::INFINITY; sides.len()];
    for _ in 0..30 {
        for (least, side) in least.iter_mut().zip(&mut *sides) {
            for _ in 0..8 {
                let start = Instant::now();
                assert!((0..CHARACTERS).all(|index| (side.frame)(index).is_some()), "{} failed", side.name);
                *least = least.min(start.elapsed().as_secs_f64() * 1e9 / CHARACTERS as f64);
            }
        }
    }
    least
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Result {
    let longest = |path: &String| -> Result<Motion> {
        let model = bunraku_io::open(path)?.into_model();
        let motions = model.motions().map(|(_, motion)| motion);
        Ok(motions.max_by(|a, b| a.length().total_cmp(&b.length())).ok_or("the file has no motion")?.clone())
    };
    let paths: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let puppet = bunraku_preview::puppet();
    let assets = Assets::new(match paths.as_slice() {
        [walk, run] => [longest(walk)?, longest(run)?],
        _ => [puppet.motion_named("walk")?.clone(), puppet.motion_named("run")?.clone()],
    })?;

    let mut sides = assets.sides()?;
    for index in 0..CHARACTERS {
        let [bare, animator] = [0, 1].map(|side| (sides[side].frame)(index).unwrap_or(Vec3::NAN));
        assert!(bare.distance(animator) < 1e-3 * bare.length(), "the animator and its stages differ");
    }
    let runs: Vec<Vec<f64>> = (0..5).map(|_| race(&mut sides)).collect();
    println!("{CHARACTERS} characters of {} bones; the median of five runs", assets.space.skeleton().bones().len());
    for (index, side) in sides.iter().enumerate() {
        let time = median(runs.iter().map(|run| run[index]).collect());
        let ratio = median(runs.iter().map(|run| run[index] / run[0]).collect());
        println!("{time:6.0} ns  {ratio:5.2}  {}", side.name);
    }
    Ok(())
}

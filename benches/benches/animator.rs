//! An animator's whole frame beside the bare stages that it runs, for 1,000 characters of 64 bones.
//!
//! Before criterion's timings it prints the ratios, from short runs of the two sides in turn.

use std::hint::black_box;
use std::ops::Range;
use std::time::Instant;

use bunraku_anim::glam::Vec3;
use bunraku_anim::*;
use bunraku_benches::{CHARACTERS, LENGTH, Phases, humanoid, smooth_motion};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const BONES: usize = 64;
const STEP: f64 = 1.0 / 60.0;
const WEIGHT: f32 = 0.4;
const CHEST: usize = 4;
const LEG: [usize; 3] = [52, 54, 56];
const TARGET: Vec3 = Vec3::new(0.2, 0.4, 0.2);

#[derive(Clone, Copy, PartialEq)]
enum Work {
    /// Two samples, a blend and local-to-model, with footsteps, from a blend space.
    Blend,
    /// The same from a cross-fade.
    Fade,
    /// The blend space, with root motion, a masked layer and a leg's IK.
    Everything,
}

/// What all characters share.
struct Assets {
    work: Work,
    clips: [Clip; 3],
    root: RootMotion,
    mask: Mask,
    leg: TwoBoneIk,
}

impl Assets {
    fn new(work: Work) -> Result<Self, Error> {
        let rig = humanoid(BONES);
        let clip = |seed| {
            let mut motion = smooth_motion(&rig, seed);
            motion.add_event(Event::point("left", 0.0))?;
            motion.add_event(Event::point("right", LENGTH / 2.0))?;
            Clip::bake(&motion)
        };
        let (root, mask) = (RootMotion::new(&rig, 0)?, Mask::from_branch(&rig, CHEST)?);
        Ok(Self { work, clips: [clip(1)?, clip(2)?, clip(3)?], root, mask, leg: TwoBoneIk::new(&rig, LEG)? })
    }

    fn animator(&self, space: &BlendSpace, time: f32) -> Result<Animator, Error> {
        let mut animator = Animator::new(space.skeleton());
        if self.work == Work::Fade {
            animator.play(&self.clips[0], Fade::NONE)?.seek(time)?;
            // So long that the weight stays where the first step leaves it.
            animator.play(&self.clips[1], Fade::seconds(1e8).with_ease(Ease::Linear))?.seek(time)?;
            animator.update(0.4e8)?;
            return Ok(animator);
        }
        animator.set_blend_point(WEIGHT)?;
        animator.play_blend(space, Fade::NONE)?.seek(time)?;
        if self.work == Work::Everything {
            animator.set_root_motion(Some(self.root.clone()))?;
            let layer = animator.add_layer(LayerMode::Override, Some(self.mask.clone()))?;
            animator.layer_mut(layer)?.play(&self.clips[2], Fade::NONE)?.seek(time)?;
        }
        Ok(animator)
    }

    fn animator_frame(&self, animator: &mut Animator) -> Result<(), Error> {
        black_box(match self.work {
            Work::Everything => animator.update_with(STEP, |pose, _| self.leg.solve(pose, TARGET, None, 1.0))?,
            _ => animator.update(STEP)?,
        });
        black_box(animator.events().count());
        Ok(())
    }

    /// The caller keeps the time, and there are no events.
    fn bare_frame(&self, time: f32, [pose, other]: [&mut Pose; 2], bare: &mut Bare) -> Result<(), Error> {
        let [first, second, upper] = &self.clips;
        first.sample(time, pose)?;
        second.sample(time, other)?;
        if self.work != Work::Everything {
            pose.blend(other, WEIGHT)?;
            return pose.write_model_matrices(&mut bare.matrices);
        }
        let step = bare.playhead.advance(STEP)?;
        black_box(self.root.travel(first, &step)?.lerp(self.root.travel(second, &step)?, WEIGHT));
        self.root.remove(first, pose)?;
        self.root.remove(second, other)?;
        pose.blend(other, WEIGHT)?;
        upper.sample(time, other)?;
        pose.blend_masked(other, 1.0, &self.mask)?;
        self.leg.solve(pose, TARGET, None, 1.0)?;
        pose.write_model_matrices(&mut bare.matrices)
    }
}

#[derive(Clone)]
struct Bare {
    playhead: Playhead,
    matrices: Matrices,
}

/// One crowd, played each way.
struct Crowd {
    assets: Assets,
    animators: Vec<Animator>,
    phases: Phases,
    times: [f32; CHARACTERS],
    poses: [Pose; 2],
    /// Characters that end a frame with matrices alone.
    sharing: Vec<Bare>,
    /// Those that have their pose too, as an animator does.
    keeping: Vec<(Pose, Bare)>,
}

impl Crowd {
    fn new(work: Work) -> Result<Self, Error> {
        let (assets, mut phases) = (Assets::new(work)?, Phases::new(CHARACTERS));
        let space = BlendSpace::new([(0.0, &assets.clips[0]), (1.0, &assets.clips[1])])?;
        let starts = phases.advance();
        let bare = |&time: &f32| {
            let mut playhead = Playhead::from_clip(&assets.clips[0]);
            playhead.seek(time).map(|()| Bare { playhead, matrices: Matrices::new(BONES) })
        };
        let pose = || Pose::new(space.skeleton());
        // Each side is allocated in one go, as a game's would be.
        let animators = starts.iter().map(|&time| assets.animator(&space, time)).collect::<Result<_, _>>()?;
        let sharing = starts.iter().map(bare).collect::<Result<_, _>>()?;
        let keeping = starts.iter().map(|time| Ok((pose(), bare(time)?))).collect::<Result<_, Error>>()?;
        Ok(Self { assets, animators, phases, times: [0.0; CHARACTERS], poses: [pose(), pose()], sharing, keeping })
    }

    fn animator_part(&mut self, part: Range<usize>) {
        self.animators[part].iter_mut().for_each(|animator| self.assets.animator_frame(animator).unwrap());
    }

    fn sharing_part(&mut self, part: Range<usize>) {
        self.tick(&part);
        for (&time, bare) in self.times[part.clone()].iter().zip(&mut self.sharing[part]) {
            self.assets.bare_frame(time, self.poses.each_mut(), bare).unwrap();
        }
    }

    fn keeping_part(&mut self, part: Range<usize>) {
        self.tick(&part);
        for (&time, (pose, bare)) in self.times[part.clone()].iter().zip(&mut self.keeping[part]) {
            self.assets.bare_frame(time, [pose, &mut self.poses[1]], bare).unwrap();
        }
    }

    fn tick(&mut self, part: &Range<usize>) {
        if part.start == 0 {
            self.times.copy_from_slice(self.phases.advance());
        }
    }

    fn check_that_the_sides_agree(&mut self) {
        self.animator_part(0..CHARACTERS);
        self.sharing_part(0..CHARACTERS);
        for (animator, bare) in self.animators.iter().zip(&self.sharing) {
            let mut pairs = animator.model_matrices().iter().zip(bare.matrices.iter());
            assert!(pairs.all(|(a, b)| a.abs_diff_eq(*b, 1e-4)), "the animator and its stages differ");
        }
    }

    /// Returns the nanoseconds a character of each side. A frame is timed in parts, each at its best, since on a busy
    /// machine a whole one seldom runs undisturbed.
    fn race(&mut self) -> [f64; 3] {
        const PART: usize = 100;
        let mut least = [[f64::INFINITY; CHARACTERS / PART]; 3];
        for _ in 0..40 {
            for (least, play) in least.iter_mut().zip([Self::animator_part, Self::sharing_part, Self::keeping_part]) {
                for part in (0..least.len()).cycle().take(4 * least.len()) {
                    let start = Instant::now();
                    play(self, part * PART..(part + 1) * PART);
                    least[part] = least[part].min(start.elapsed().as_secs_f64());
                }
            }
        }
        least.map(|parts| parts.iter().sum::<f64>() * 1e9 / CHARACTERS as f64)
    }
}

fn frames(criterion: &mut Criterion) {
    for (name, work) in [("blend", Work::Blend), ("fade", Work::Fade), ("everything", Work::Everything)] {
        let mut crowd = Crowd::new(work).unwrap();
        crowd.check_that_the_sides_agree();
        let [animator, sharing, keeping] = crowd.race();
        println!("{name}: the animator takes {animator:.0} ns a character");
        println!("  {:.2} times the bare stages in two shared poses ({sharing:.0} ns)", animator / sharing);
        println!("  {:.2} times the bare stages that keep each pose ({keeping:.0} ns)", animator / keeping);

        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements((CHARACTERS * BONES) as u64));
        group.bench_function("animator", |bencher| bencher.iter(|| crowd.animator_part(0..CHARACTERS)));
        group.bench_function("bare-stages", |bencher| bencher.iter(|| crowd.sharing_part(0..CHARACTERS)));
    }
}

criterion_group!(benches, frames);
criterion_main!(benches);

//! Updates a crowd on all cores with rayon, and checks it against the same crowd updated in series.
//!
//! `cargo run --release --example crowd`

use std::time::{Duration, Instant};

use bunraku_anim::{Animator, BlendSpace, Clip, Error, Fade, RootMotion, Transform};
use rayon::prelude::*;

const CHARACTERS: usize = 2000;
const FRAMES: u32 = 120;

#[derive(Clone)]
struct Character {
    animator: Animator,
    place: Transform,
    footsteps: usize,
}

impl Character {
    fn update(&mut self) -> Result<(), Error> {
        self.place = self.place * self.animator.update(1.0 / 60.0)?;
        self.footsteps += self.animator.events().count();
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let model = bunraku_preview::puppet();
    let (walk, run) = (Clip::bake(model.motion_named("walk")?)?, Clip::bake(model.motion_named("run")?)?);
    // Everyone shares the two clips.
    let gait = BlendSpace::with_markers([(0.0, &walk), (1.0, &run)], &["step[L]", "step[R]"])?;
    let root = RootMotion::new(model.skeleton(), model.skeleton().bone_named("Root")?)?;

    let character = |index: usize| {
        let mut animator = Animator::new(model.skeleton());
        animator.set_root_motion(Some(root.clone()))?;
        animator.set_blend_point(index as f32 / CHARACTERS as f32)?;
        animator.play_blend(&gait, Fade::NONE)?.seek((index % 7) as f32 / 10.0)?;
        Ok(Character { animator, place: Transform::IDENTITY, footsteps: 0 })
    };
    let mut serial = (0..CHARACTERS).map(character).collect::<Result<Vec<_>, Error>>()?;
    let mut parallel = serial.clone();

    let in_series = time_frames(|| serial.iter_mut().try_for_each(Character::update))?;
    let in_parallel = time_frames(|| parallel.par_iter_mut().try_for_each(Character::update))?;
    for (a, b) in serial.iter().zip(&parallel) {
        assert_eq!(a.animator.model_matrices().as_bytes(), b.animator.model_matrices().as_bytes());
        assert_eq!((a.place, a.footsteps), (b.place, b.footsteps));
    }

    let footsteps: usize = parallel.iter().map(|character| character.footsteps).sum();
    println!("{CHARACTERS} characters took {footsteps} steps, with the same results both ways");
    println!("a frame: {in_series:.2?} in series, {in_parallel:.2?} on {} threads", rayon::current_num_threads());
    Ok(())
}

fn time_frames(mut frame: impl FnMut() -> Result<(), Error>) -> Result<Duration, Error> {
    let start = Instant::now();
    (0..FRAMES).try_for_each(|_| frame())?;
    Ok(start.elapsed() / FRAMES)
}

//! How cost grows with bones, characters, nodes and threads.

use std::hint::black_box;

use bunraku_anim::{Clip, Matrices, Pose, Transform};
use bunraku_benches::{humanoid, scalar, smooth_motion};
use bunraku_peers_scene::{SceneSide, Shape, Work};

use crate::report::{comparison, duration, print_table};
use crate::sample::{BONES, crowd};
use crate::timing::{on_threads, race};
use crate::{Result, real_files, scene};

pub fn print_tables(is_wanted: &dyn Fn(&str) -> bool) -> Result<()> {
    type Print = fn() -> Result<()>;
    let tables: [(&str, Print); 4] =
        [("bones", bones), ("characters", characters), ("nodes", nodes), ("files", real_files::print)];
    let wanted: Vec<_> = tables.into_iter().filter(|table| is_wanted(table.0)).collect();
    if wanted.is_empty() {
        Err("no table has such a name".into())
    } else {
        wanted.iter().try_for_each(|table| table.1())
    }
}

/// Returns a frame of a crowd: two samples, a blend, and model matrices for each character.
fn frame(clips: &[Clip; 2], characters: usize) -> impl FnMut() {
    let [mut pose, mut other] = clips.each_ref().map(|clip| Pose::new(clip.skeleton()));
    let mut matrices = vec![Matrices::new(pose.locals().len()); characters];
    crowd(characters, move |character, time| {
        clips[0].sample(time, &mut pose).unwrap();
        clips[1].sample(time, &mut other).unwrap();
        pose.blend(&other, 0.4).unwrap();
        pose.write_model_matrices(black_box(&mut matrices[character])).unwrap();
    })
}

fn bones() -> Result<()> {
    const CHARACTERS: usize = 100;
    let mut lines = Vec::new();
    for bones in [16, 27, 64, 256, 1024] {
        let rig = humanoid(bones);
        let motions = [1, 2].map(|seed| smooth_motion(&rig, seed));
        let (clips, plain_clips) =
            ([Clip::bake(&motions[0])?, Clip::bake(&motions[1])?], motions.each_ref().map(scalar::Clip::new));
        let (mut pose, mut matrices) = (Pose::new(&rig), vec![Matrices::new(bones); CHARACTERS]);
        let [mut plain, mut first, mut second] = [(); 3].map(|()| vec![Transform::IDENTITY; bones]);
        let mut sample = crowd(CHARACTERS, |_, time| clips[0].sample(time, black_box(&mut pose)).unwrap());
        let mut plain_sample = crowd(CHARACTERS, |_, time| plain_clips[0].sample(time, black_box(&mut plain)));
        let mut plain_frame = crowd(CHARACTERS, |character, time| {
            plain_clips[0].sample(time, &mut first);
            plain_clips[1].sample(time, &mut second);
            scalar::blend(&mut first, &second, 0.4);
            scalar::local_to_model(&rig, &first, black_box(&mut matrices[character]));
        });
        let times = race(
            CHARACTERS * bones,
            [&mut sample, &mut plain_sample, &mut frame(&clips, CHARACTERS), &mut plain_frame],
        );
        lines.push(
            [&[bones.to_string()][..], &comparison(times[0], times[1]), &comparison(times[2], times[3])].concat(),
        );
    }
    println!("For each bone, with {CHARACTERS} characters:\n");
    print_table(&["bones", "sample", "scalar", "ratio", "frame", "scalar", "ratio"], lines);
    Ok(())
}

fn characters() -> Result<()> {
    let rig = humanoid(BONES);
    let clips = [Clip::bake(&smooth_motion(&rig, 1))?, Clip::bake(&smooth_motion(&rig, 2))?];
    let line = |characters: usize| {
        let on = |threads: usize| on_threads(threads, || frame(&clips, characters / threads));
        let (one, two) = (on(1), (characters > 1).then(|| on(2)));
        let each = duration(one / (characters * BONES) as f64);
        vec![characters.to_string(), duration(one), each, two.map_or_else(String::new, duration)]
    };
    println!("A frame of {BONES} bones:\n");
    print_table(&["characters", "one thread", "for each bone", "two threads"], [1, 10, 100, 1000, 10_000].map(line));
    Ok(())
}

fn nodes() -> Result<()> {
    let mut lines = Vec::new();
    for nodes in [10_000, 100_000, 1_000_000] {
        for work in &Work::ALL[..4] {
            let row = scene::measure(*work, nodes, (1_000_000 / nodes).clamp(1, 20), 2)?;
            let [ours, bevy] = row.nanoseconds;
            lines.push([&[nodes.to_string(), row.work.into()][..], &comparison(ours, bevy)].concat());
        }
    }
    println!("A frame of the worst shape. We have one thread, and Bevy has two where they help:\n");
    print_table(&["nodes", "work", "ours", "Bevy's", "ratio"], lines);

    let line = |nodes: usize| {
        let on = |threads: usize| {
            on_threads(threads, || {
                let mut side = SceneSide::default();
                let (mut trees, mut frames) =
                    (Work::All.prepare(Shape::Humanoids, nodes / threads, &mut [&mut side]), 1..);
                move || _ = Work::All.frame(&mut trees, frames.next().unwrap_or(1)).play(&trees, &mut side)
            })
        };
        let one = on(1);
        vec![nodes.to_string(), duration(one), duration(one / nodes as f64), duration(on(2))]
    };
    println!("A frame that writes every local of the humanoids. Two threads have a scene each, of half the nodes:\n");
    print_table(&["nodes", "one thread", "for each node", "two threads"], [10_000, 100_000, 1_000_000].map(line));
    Ok(())
}

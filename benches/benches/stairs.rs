//! How well feet take stairs of 17 by 30 cm at 60 Hz. This measures distances, not time.
//!
//! `cargo bench -p bunraku-benches --bench stairs -- FILE...` takes the longest motion of each file, which must be a
//! humanoid's, in metres, and travel along +z. Without files it takes the puppet's walk and run.

use bunraku_anim::glam::Vec3;
use bunraku_anim::*;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const STEP: f64 = 1.0 / 60.0;
const FRAMES: usize = 600;
const RISE: f32 = 0.17;
const TREAD: f32 = 0.3;
/// Each flight is taken from this many starts, so that feet meet the edges at every phase.
const STARTS: usize = 10;

#[derive(Default)]
struct Record {
    /// Counts of feet in frames: all, those with heel or toe over 2 cm inside a step, and the same while planted.
    feet: [usize; 2],
    planted: [usize; 2],
    /// Planted, with all of the sole over 3 cm above the step.
    hovering: usize,
    /// The longest move of the pelvis, of a knee and of an ankle in a frame.
    pelvis: f32,
    knee: f32,
    ankle: f32,
    /// The least way from a hip to its ankle.
    span: f32,
}

struct Rig {
    hips: usize,
    /// Hip, knee, ankle and toe.
    legs: [[usize; 4]; 2],
}

impl Rig {
    fn new(skeleton: &Skeleton) -> Result<Self> {
        let puppet = bunraku_preview::puppet();
        let map = BoneMap::detect(puppet.skeleton(), skeleton)?;
        let like = |name: &str| -> Result<usize> {
            let bone = puppet.skeleton().bone_named(name)?;
            Ok(map.pairs().find(|pair| pair.0 == bone).ok_or("the rig is no humanoid")?.1)
        };
        let leg = |side: &str| -> Result<_> {
            let part = |name: &str| like(&format!("{name}[{side}]"));
            Ok([part("Thigh")?, part("Shin")?, part("Foot")?, part("Toe")?])
        };
        Ok(Self { hips: like("Hips")?, legs: [leg("L")?, leg("R")?] })
    }

    /// Walks from level ground onto an endless flight. The character is placed on the step under it.
    fn climb(&self, clip: &Clip, rise: f32, first_edge: f32, record: &mut Record) -> Result {
        let height = |point: Vec3| rise * ((point.z - first_edge) / TREAD).ceil().max(0.0);
        let (skeleton, mut hero) = (clip.skeleton(), Animator::new(clip.skeleton()));
        hero.set_root_motion(Some(RootMotion::new(skeleton, self.hips)?))?;
        hero.play(clip, Fade::NONE)?;
        let mut feet =
            FootPlanter::new(skeleton, self.hips, &self.legs.map(|[hip, knee, ankle, _]| [hip, knee, ankle]))?;
        let rest = Pose::new(skeleton).to_model_matrices();
        // The points of the sole that are under a joint at rest.
        let sole = |bone: usize| rest[bone].inverse().transform_point3(rest[bone].w_axis.truncate().with_y(0.0));

        let (mut place, mut last) = (Transform::IDENTITY, None::<(Vec3, [[Vec3; 4]; 2])>);
        for _ in 0..FRAMES {
            hero.update_with(STEP, |pose, travel| {
                place = place * travel;
                place.translation.y = height(place.translation);
                feet.plant(pose, place, STEP, |point| Some(Ground::new(height(point), Vec3::Y)))
            })?;
            let at = |bone: usize, point| place.transform_point(hero.model_matrices()[bone].transform_point3(point));
            for (leg, &[_, _, ankle, toe]) in self.legs.iter().enumerate() {
                let above = [ankle, toe].map(|bone| at(bone, sole(bone))).map(|point| point.y - height(point));
                let (lowest, is_planted) = (above[0].min(above[1]), feet.is_planted(leg));
                for counts in [Some(&mut record.feet), is_planted.then_some(&mut record.planted)].into_iter().flatten()
                {
                    counts[0] += 1;
                    counts[1] += usize::from(lowest < -0.02);
                }
                record.hovering += usize::from(is_planted && lowest > 0.03);
            }
            let now = (at(self.hips, Vec3::ZERO), self.legs.map(|leg| leg.map(|bone| at(bone, Vec3::ZERO))));
            if let Some(last) = last.replace(now) {
                record.pelvis = record.pelvis.max(now.0.distance(last.0));
                for ([hip, knee, ankle, _], last) in now.1.into_iter().zip(last.1) {
                    record.knee = record.knee.max(knee.distance(last[1]));
                    record.ankle = record.ankle.max(ankle.distance(last[2]));
                    record.span = record.span.min(hip.distance(ankle));
                }
            }
        }
        Ok(())
    }
}

fn main() -> Result {
    let mut motions = Vec::new();
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        let model = bunraku_io::open(&path)?.into_model();
        let longest = model.motions().map(|(_, motion)| motion).max_by(|a, b| a.length().total_cmp(&b.length()));
        motions.push((path, longest.ok_or("the file has no motion")?.clone()));
    }
    if motions.is_empty() {
        let puppet = bunraku_preview::puppet();
        for name in ["walk", "run"] {
            motions.push((format!("the puppet's {name}"), puppet.motion_named(name)?.clone()));
        }
    }

    for (name, motion) in motions {
        let (rig, clip) = (Rig::new(motion.skeleton())?, Clip::bake(&motion)?);
        println!("{name}\n       planted  inside  hovering  inside at any time  pelvis cm  knee cm  ankle cm  span cm");
        for (way, rise) in [("level", 0.0), ("up", RISE), ("down", -RISE)] {
            let mut record = Record { span: f32::INFINITY, ..Record::default() };
            for start in 0..STARTS {
                rig.climb(&clip, rise, 2.0 + 0.17 * start as f32, &mut record)?;
            }
            let percent = |part: usize, whole: usize| 100.0 * part as f32 / whole as f32;
            let Record { feet, planted, hovering, pelvis, knee, ankle, span } = record;
            println!(
                "{way:5} {:7.1}% {:6.1}% {:8.1}% {:18.1}% {:10.1} {:8.1} {:9.1} {:8.1}",
                percent(planted[0], feet[0]),
                percent(planted[1], planted[0]),
                percent(hovering, planted[0]),
                percent(feet[1], feet[0]),
                100.0 * pelvis,
                100.0 * knee,
                100.0 * ankle,
                100.0 * span,
            );
        }
    }
    Ok(())
}

//! A HUD of 10,000 objects: hit tests beside a scan, updates, and the draw list.

use std::hint::black_box;
use std::time::Duration;

use bunraku_layout::glam::Vec2;
use bunraku_layout::{Hud, Input, Object, ObjectId, Param, Pointer, Region, Viewport};
use criterion::{BenchmarkId, Criterion};

const OBJECTS: usize = 10_000;
const SCREEN: Vec2 = Vec2::new(3840.0, 2160.0);
const FRAME: f64 = 1.0 / 60.0;
const POINTS_A_FRAME: usize = 100;

/// Points of the screen that never repeat (a linear congruential generator, with Knuth's constants).
struct Scatter(u64);

impl Scatter {
    fn fraction(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    fn point(&mut self) -> Vec2 {
        Vec2::new(self.fraction(), self.fraction()) * SCREEN
    }

    fn param(&mut self) -> Param {
        Param::from_translation(self.point()).with_rotation_degrees(360.0 * self.fraction())
    }
}

fn objects(count: usize) -> Vec<Object> {
    let mut scatter = Scatter(1);
    (0..count).map(|_| Object::new(Region::rect(0.0, 0.0, 32.0, 16.0)).with_param(scatter.param())).collect()
}

trait Finder {
    fn set_param(&mut self, index: usize, param: Param);
    fn update(&mut self) {}
    fn hits(&mut self, point: Vec2) -> Option<ObjectId>;

    /// Moves 1% of the objects, updates, and tests 100 points.
    fn frame(&mut self, scatter: &mut Scatter) -> [Option<ObjectId>; POINTS_A_FRAME] {
        for _ in 0..OBJECTS / 100 {
            self.set_param((scatter.fraction() * OBJECTS as f32) as usize, scatter.param());
        }
        self.update();
        std::array::from_fn(|_| self.hits(scatter.point()))
    }
}

struct Indexed {
    hud: Hud,
    ids: Vec<ObjectId>,
}

impl Indexed {
    fn new(count: usize) -> Self {
        let mut hud = Hud::new(Viewport::new(SCREEN)).unwrap();
        let ids = objects(count).into_iter().map(|object| hud.add(None, object).unwrap()).collect();
        Self { hud, ids }
    }

    fn move_all(&mut self, scatter: &mut Scatter) {
        (0..self.ids.len()).for_each(|index| self.set_param(index, scatter.param()));
        self.update();
    }
}

impl Finder for Indexed {
    fn set_param(&mut self, index: usize, param: Param) {
        self.hud.set_param(self.ids[index], param).unwrap();
    }

    fn update(&mut self) {
        black_box(self.hud.update(FRAME, &Input::from(Pointer::at(SCREEN / 2.0))));
    }

    fn hits(&mut self, point: Vec2) -> Option<ObjectId> {
        self.hud.hit_test(point)
    }
}

/// Undoes each object's transform in turn, from the top. The sine and cosine are kept, and the data is packed.
struct Scan {
    /// Where each pivot is, and the rotation that undoes the object's.
    placed: Vec<(Vec2, Vec2)>,
    ids: Vec<ObjectId>,
}

const HALF_SIZE: Vec2 = Vec2::new(16.0, 8.0);

fn undoing(param: Param) -> (Vec2, Vec2) {
    (param.translation + HALF_SIZE, Vec2::from_angle(-param.rotation_degrees.to_radians()))
}

impl Finder for Scan {
    fn set_param(&mut self, index: usize, param: Param) {
        self.placed[index] = undoing(param);
    }

    fn hits(&mut self, point: Vec2) -> Option<ObjectId> {
        let holds = |&(pivot, back): &(Vec2, Vec2)| back.rotate(point - pivot).abs().cmplt(HALF_SIZE).all();
        self.placed.iter().rposition(holds).map(|index| self.ids[index])
    }
}

fn main() {
    let mut ours = Indexed::new(OBJECTS);
    let placed = objects(OBJECTS).iter().map(|object| undoing(object.param)).collect();
    let mut scan = Scan { placed, ids: ours.ids.clone() };
    let hits = ours.frame(&mut Scatter(2));
    assert!(hits == scan.frame(&mut Scatter(2)) && hits.iter().any(Option::is_some), "the two sides disagree");

    let criterion = Criterion::default().warm_up_time(Duration::from_millis(300));
    let mut criterion = criterion.measurement_time(Duration::from_secs(1)).configure_from_args();
    let mut scatter = Scatter(3);

    let mut group = criterion.benchmark_group("hit-test");
    group.bench_function("hud", |bencher| bencher.iter(|| ours.frame(&mut scatter)));
    group.bench_function("scan", |bencher| bencher.iter(|| scan.frame(&mut scatter)));
    group.finish();

    let mut group = criterion.benchmark_group("hud-update");
    for count in [100, 1000, OBJECTS] {
        let mut still = Indexed::new(count);
        group.bench_function(BenchmarkId::new("idle", count), |bencher| {
            bencher.iter(|| {
                still.update();
                black_box(still.hud.draw_list());
            });
        });
    }
    group.bench_function("all-move", |bencher| bencher.iter(|| ours.move_all(&mut scatter)));
    group.bench_function("all-move-and-draw", |bencher| {
        bencher.iter(|| {
            ours.move_all(&mut scatter);
            black_box(ours.hud.draw_list());
        });
    });
    group.finish();
    criterion.final_summary();
}

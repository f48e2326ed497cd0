//! The machines are noisy, so sides take turns and the fastest run counts.

use std::sync::Barrier;
use std::time::{Duration, Instant};

const TURNS: usize = 30;

/// The first run of a turn warms the cache for the others.
const RUNS_A_TURN: usize = 3;

/// Runs each side the same number of times, and returns the nanoseconds of its fastest run for each of `items`.
pub fn race<const SIDES: usize>(items: usize, mut sides: [&mut dyn FnMut(); SIDES]) -> [f64; SIDES] {
    let mut fastest = [Duration::MAX; SIDES];
    for _ in 0..TURNS {
        for (side, fastest) in sides.iter_mut().zip(&mut fastest) {
            *fastest = (0..RUNS_A_TURN).map(|_| time(&mut *side)).fold(*fastest, Duration::min);
        }
    }
    fastest.map(|time| time.as_nanos() as f64 / items as f64)
}

pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Gives each thread a job from `make_job`, and returns the fewest nanoseconds in which they all ran once.
///
/// Short jobs are repeated for a few milliseconds at a go, so that waking the threads does not count.
pub fn on_threads<Job: FnMut()>(threads: usize, make_job: impl Fn() -> Job + Sync) -> f64 {
    let repeats = {
        let mut job = make_job();
        job();
        (5e-3 / time(job).as_secs_f64()).clamp(1.0, 1e4) as usize
    };
    let barrier = Barrier::new(threads);
    let spans = || {
        let mut job = make_job();
        [(); TURNS].map(|()| {
            barrier.wait();
            let start = Instant::now();
            (0..repeats).for_each(|_| job());
            (start, Instant::now())
        })
    };
    let spans: Vec<_> = std::thread::scope(|scope| {
        let handles: Vec<_> = (0..threads).map(|_| scope.spawn(spans)).collect();
        handles.into_iter().map(|handle| handle.join().expect("a job panicked")).collect()
    });
    let whole = |turn: usize| {
        let (start, end) = spans.iter().map(|thread| thread[turn]).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(end - start)
    };
    (0..TURNS).filter_map(whole).min().unwrap_or_default().as_nanos() as f64 / repeats as f64
}

use proptest::prelude::*;

use crate::playing::*;
use crate::{chain, *};

/// Returns how deep the deepest tail is in a collider on the body.
fn depth(points: &[Vec3], collider: &Collider) -> f32 {
    let [from, to] = collider.ends;
    let depth = |point: &Vec3| {
        let along = ((point - from).dot(to - from) / from.distance_squared(to).max(1e-20)).clamp(0.0, 1.0);
        collider.radius + hair().radius - point.distance(from.lerp(to, along))
    };
    points[1..].iter().map(depth).fold(f32::MIN, f32::max)
}

/// A sphere or a capsule under the rope, which leaves its first joint free.
fn collider() -> impl Strategy<Value = Collider> {
    (vectors(0.15), prop_oneof![Just(Vec3::ZERO), vectors(0.3)], 0.04..0.15f32)
        .prop_map(|(shift, span, radius)| {
            let center = vec3(0.15, -0.25, 0.0) + shift;
            Collider::capsule(0, center - span, center + span, radius)
        })
        .prop_filter("it holds the first joint", |collider| depth(&[Vec3::ZERO; 2], collider) < 0.0)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_shaken_chain_stays_out_of_overlapping_spheres_and_capsules(
        colliders in prop::collection::vec(collider(), 1..4), rate in prop::sample::select(&[30.0, 60.0, 144.0f32][..]),
    ) {
        let mut springs = springs(hair(), &colliders);
        for step in 0..200 {
            let points = frame(&mut springs, dash(step as f32 / rate), f64::from(1.0 / rate));
            let deepest = colliders.iter().map(|collider| depth(&points, collider)).fold(f32::MIN, f32::max);
            prop_assert!(deepest < 1e-3, "{deepest} deep in frame {step}");
        }
    }
}

#[test]
fn a_chain_comes_to_rest_on_a_capsule_and_falls_through_one_that_it_does_not_list() {
    let bar = Collider::capsule(0, vec3(0.15, -0.15, -1.0), vec3(0.15, -0.15, 1.0), 0.12);
    let mut lying = springs(hair(), &[bar]);
    let rested = wait(&mut lying, Transform::IDENTITY, 5);
    assert!(depth(&rested, &bar).abs() < 1e-3);
    assert!(distance(&rested, &frame(&mut lying, Transform::IDENTITY, FRAME)) < 1e-5);

    let mut unlisted = chain(hair());
    unlisted.colliders = Some(Vec::new());
    let mut falling = SpringBones::new(&rope(), &SpringSettings::new([unlisted], [bar])).unwrap();
    assert!(depth(&wait(&mut falling, Transform::IDENTITY, 5), &bar) > 0.03);
}

#[test]
fn colliders_and_tails_grow_with_the_character() {
    let bar = Collider::capsule(0, vec3(0.15, -0.15, -1.0), vec3(0.15, -0.15, 1.0), 0.12);
    let mut springs = springs(hair().with_gravity(GRAVITY * 3.0), &[bar]);
    assert!(depth(&wait(&mut springs, Transform::from_scale(Vec3::splat(3.0)), 5), &bar).abs() < 1e-3);
}

#[test]
fn a_chain_lies_still_on_a_floor_that_is_a_vast_sphere() {
    for (radius, rate) in [(1000.0, 60), (10_000.0, 60), (10_000.0, 144)] {
        let mut springs = springs(hair(), &[Collider::sphere(0, Vec3::NEG_Y * (radius + 0.125), radius)]);
        let mut next = || frame(&mut springs, Transform::IDENTITY, 1.0 / f64::from(rate));
        let rested = (0..6 * rate).map(|_| next()).last().unwrap();
        let center = (Vec3::NEG_Y * (radius + 0.125)).as_dvec3();
        let height = rested[JOINTS].as_dvec3().distance(center) - f64::from(radius);
        assert!((height as f32 - hair().radius).abs() < 1e-4, "{radius}: {rested:?}");
        assert!((0..20).all(|_| distance(&rested, &next()) < 1e-4), "{radius}");
    }
}

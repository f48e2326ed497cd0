//! Reads a double somersault back from quaternions: the principal angles jump, the nearest ones do not.
//!
//! `cargo run -p bunraku-examples --example euler`

use bunraku_math::glam::Quat;
use bunraku_math::{Ease, Euler, EulerOrder, Mirror};

fn main() {
    let heading = Quat::from_rotation_y(30_f32.to_radians());
    let mut nearest = Euler::IDENTITY;
    println!("{:>4}  {:>17}   {:>17}   {:>17}", "time", "principal", "nearest", "mirrored");
    for step in 0..=20 {
        let time = step as f32 / 20.0;
        let rotation = heading * Quat::from_rotation_x((720.0 * Ease::SineInOut.apply(time)).to_radians());
        nearest = nearest.nearest(rotation);
        let columns = [Euler::from_quat(rotation, EulerOrder::Zxy), nearest, Mirror::X.euler(nearest)];
        // Adding zero turns -0 into 0.
        let columns = columns.map(|angles| angles.degrees.round() + 0.0);
        let columns = columns.map(|degrees| format!("{:5} {:5} {:5}", degrees.x, degrees.y, degrees.z));
        println!("{time:4.2}  {}", columns.join("   "));
    }
}

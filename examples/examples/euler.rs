//! Reads a double somersault back from quaternions: the principal angles jump, the nearest ones do not.
//!
//! `cargo run -p bunraku-examples --example euler`

use bunraku_math::glam::Quat;
use bunraku_math::{Ease, Euler, EulerOrder, Mirror};

fn main() {
    let heading = Quat::from_rotation_y(30_f32.to_radians());
    let mut nearest = Euler::IDENTITY;
    println!("{:>4}  {:26}{:26}mirrored", "time", "principal", "nearest");
    for step in 0..=20 {
        let time = step as f32 / 20.0;
        let rotation = heading * Quat::from_rotation_x((720.0 * Ease::SineInOut.apply(time)).to_radians());
        nearest = nearest.nearest(rotation);
        let columns = [Euler::from_quat(rotation, EulerOrder::Zxy), nearest, Mirror::X.euler(nearest)];
        let columns =
            columns.map(|Euler { degrees, .. }| format!("{:7.1} {:7.1} {:7.1}", degrees.x, degrees.y, degrees.z));
        println!("{time:4.2}  {}", columns.join("   "));
    }
}

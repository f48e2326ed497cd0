//! Smooth skinned shapes from a few cross-sections.

use std::f32::consts::TAU;

use bunraku_anim::{Influence, Mesh, Skin};
use bunraku_math::Ease;
use bunraku_math::glam::{Mat4, Vec3, Vec4};

use super::rig::{ROOT, Side};

const SIDES: u32 = 16;

/// An ellipse: its place along y, its radii along x and z, and its centre along z.
pub(super) type Ring = [f32; 4];

/// Where a shape passes on to the next bone: that bone, the place along y, and half the width of the blend.
pub(super) type Handover = (usize, f32, f32);

/// A closed shape round the y axis of `frame`, on the left side or in the middle.
pub(super) struct Shape<'a> {
    pub(super) frame: Mat4,
    /// From the top down. The first and the last have no radius.
    pub(super) rings: &'a [Ring],
    /// The bone that moves the top.
    pub(super) bone: usize,
    pub(super) handovers: &'a [Handover],
}

impl Shape<'_> {
    fn influences(&self, side: Side, y: f32) -> [Influence; 2] {
        let (mut above, mut below, mut weight) = (self.bone, self.bone, 0.0);
        for &(bone, place, blend) in self.handovers.iter().filter(|(_, place, blend)| y < place + blend) {
            (above, below, weight) = (below, bone, Ease::SmoothStep.apply((place + blend - y) / (2.0 * blend)));
        }
        [(above, 1.0 - weight), (below, weight)]
            .map(|(bone, weight)| Influence { joint: side.bone(bone) as u32, weight })
    }
}

/// The shapes of one colour.
#[derive(Default)]
pub(super) struct Loft {
    positions: Vec<Vec3>,
    influences: Vec<Influence>,
    triangles: Vec<[u32; 3]>,
}

impl Loft {
    pub(super) fn with(self, shape: &Shape<'_>) -> Self {
        self.with_side(Side::Left, shape)
    }

    pub(super) fn with_pair(self, shape: &Shape<'_>) -> Self {
        self.with_side(Side::Left, shape).with_side(Side::Right, shape)
    }

    fn with_side(mut self, side: Side, shape: &Shape<'_>) -> Self {
        let (first, rings) = (self.positions.len() as u32, round_off(shape.rings));
        let last_row = rings.len() as u32 - 1;
        for (row, ring) in (0..).zip(&rings) {
            let [y, x_radius, z_radius, z] = ring.to_array();
            for step in 0..if row == 0 || row == last_row { 1 } else { SIDES } {
                let (sin, cos) = (step as f32 / SIDES as f32 * TAU).sin_cos();
                let point = shape.frame.transform_point3(Vec3::new(x_radius * sin, y, z + z_radius * cos));
                // Cutting shapes off at the ground gives the feet flat soles.
                self.positions.push(side.point(point.with_y(point.y.max(0.0))));
                self.influences.extend(shape.influences(side, y));
            }
        }
        let vertex = |row: u32, step: u32| match row {
            0 => first,
            _ => first + 1 + (row - 1) * SIDES + if row == last_row { 0 } else { step % SIDES },
        };
        for (row, step) in (0..last_row).flat_map(|row| (0..SIDES).map(move |step| (row, step))) {
            let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(down, on)| vertex(row + down, step + on));
            let halves = [[a, b, c], [a, c, d]].into_iter().filter(|[a, b, c]| a != c && b != c);
            self.triangles.extend(halves.map(|[a, b, c]| if side == Side::Left { [a, b, c] } else { [a, c, b] }));
        }
        self
    }

    /// The skin must have one joint for each bone, in order.
    pub(super) fn into_mesh(self, name: &str, srgb: [u8; 3], skin: &Skin) -> Mesh {
        let mut normals = vec![Vec3::ZERO; self.positions.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize]);
            for &vertex in triangle.iter() {
                normals[vertex as usize] += (b - a).cross(c - a);
            }
        }
        let mut mesh = Mesh::new(ROOT, self.positions, self.triangles);
        mesh.name = name.to_owned();
        mesh.normals = normals.into_iter().map(|normal| normal.normalize_or(Vec3::NEG_Y)).collect();
        mesh.skin = Some(skin.clone());
        mesh.influences = self.influences.into();
        mesh.color = (Vec3::from(srgb.map(f32::from)) / 255.0).powf(2.2).extend(1.0).to_array();
        mesh
    }
}

/// Chaikin's corner cutting, with the ends kept.
fn round_off(rings: &[Ring]) -> Vec<Vec4> {
    let cuts =
        rings.windows(2).flat_map(|pair| [0.25, 0.75].map(|part| Vec4::from(pair[0]).lerp(pair[1].into(), part)));
    [rings[0].into()].into_iter().chain(cuts).chain([rings[rings.len() - 1].into()]).collect()
}

//! What a vertex shader needs, and a file may not hold.

use bunraku_math::glam::{Vec3, Vec4};

use super::{Influence, Mesh};

impl Mesh {
    /// Returns the four heaviest influences on a vertex, heaviest first, with weights that add up to 1.
    ///
    /// Zero weights on joint 0 fill up. All four are zero for a vertex that no joint moves, which follows the mesh's
    /// [`bone`](Self::bone).
    pub fn heaviest_influences(&self, vertex: usize) -> [Influence; 4] {
        let mut heaviest = [Influence::default(); 4];
        for &influence in self.influences_on(vertex) {
            if let Some(place) = heaviest.iter().position(|other| influence.weight > other.weight) {
                heaviest[place..].rotate_right(1);
                heaviest[place] = influence;
            }
        }
        let total: f64 = heaviest.iter().map(|influence| f64::from(influence.weight)).sum();
        if total > 0.0 {
            for influence in heaviest.iter_mut() {
                influence.weight = (f64::from(influence.weight) / total) as f32;
            }
        }
        heaviest
    }

    /// Returns the mesh's own [`tangents`](Self::tangents), or else makes them from the coordinates of its normal
    /// texture. There are none without normals and coordinates.
    ///
    /// Those that are made are the mean of the triangles at each vertex, weighted by angle. Unlike MikkTSpace, this
    /// splits no vertex.
    #[doc(alias = "generate_tangents")]
    pub fn to_tangents(&self) -> Vec<Vec4> {
        let uvs = self.uv_set(self.material.normal_texture.as_ref().map_or(0, |texture| texture.uv_set));
        let count = self.positions.len();
        if !self.tangents.is_empty() || uvs.len() != count || self.normals.len() != count {
            return self.tangents.to_vec();
        }
        // Each vertex sums tangents, to the right of the image, and bitangents, to its top.
        let mut sums = vec![[Vec3::ZERO; 2]; count];
        let triangles = self.triangles.iter().map(|triangle| triangle.map(|vertex| vertex as usize));
        for [a, b, c] in triangles.filter(|triangle| triangle.iter().all(|&vertex| vertex < count)) {
            for [at, next, last] in [[a, b, c], [b, c, a], [c, a, b]] {
                let edges = [next, last].map(|to| (self.positions[to] - self.positions[at], uvs[to] - uvs[at]));
                let [(first, first_uv), (second, second_uv)] = edges;
                let angle = first.cross(second).length().atan2(first.dot(second));
                let weight = angle * first_uv.perp_dot(second_uv).signum();
                sums[at][0] += (first * second_uv.y - second * first_uv.y).normalize_or_zero() * weight;
                sums[at][1] += (first * second_uv.x - second * first_uv.x).normalize_or_zero() * weight;
            }
        }
        let tangent = |(normal, [right, up]): (&Vec3, [Vec3; 2])| {
            let normal = normal.normalize_or(Vec3::Y);
            let right = right.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
            right.extend(if normal.cross(right).dot(up) < 0.0 { -1.0 } else { 1.0 })
        };
        self.normals.iter().zip(sums).map(tangent).collect()
    }
}

//! Draws a HUD's triangles as a GPU would, with four samples to a pixel.

use bunraku_layout::{Atlas, Command, DrawList, Vertex};
use bunraku_math::glam::{DVec2, DVec3, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::Picture;

/// The standard pattern of 4x multisampling, within a pixel.
const SAMPLES: [DVec2; 4] =
    [DVec2::new(0.375, 0.125), DVec2::new(0.875, 0.375), DVec2::new(0.125, 0.625), DVec2::new(0.625, 0.875)];

impl Picture {
    /// Draws a HUD's triangles over the picture. `texel` gives the colour of a texture, by its id, at a UV. Text
    /// comes from the list's own atlas, and custom content is left out.
    ///
    /// ```
    /// use bunraku_layout::{Color, DrawList, Object, Region};
    ///
    /// let mut list = DrawList::new();
    /// list.push(&Object::new(Region::ellipse(0.0, 0.0, 16.0, 16.0)).with_paint(Color::hex(0xff0000)));
    /// let mut picture = bunraku_preview::Picture::new(16, 16, [0, 0, 0])?;
    /// picture.draw_hud(&list, |_texture, _uv| [255; 4]);
    /// assert_eq!(picture.pixel(8, 8), Some([255, 0, 0]));
    /// # Ok::<(), bunraku_preview::Error>(())
    /// ```
    pub fn draw_hud(&mut self, list: &DrawList, texel: impl Fn(u64, [f32; 2]) -> [u8; 4]) {
        let size = [self.width(), self.height()];
        let pixels = self.pixmap.data_mut().as_chunks_mut::<4>().0;
        let mut samples: Vec<Samples> = pixels.iter().map(|&[red, green, blue, _]| [[red, green, blue]; 4]).collect();
        for command in list.commands() {
            let Command::Triangles(batch) = command else { continue };
            let atlas = list.atlas().filter(|_| batch.texture == Some(Atlas::TEXTURE));
            for indices in list.indices()[batch.indices].as_chunks::<3>().0 {
                let corners = indices.map(|index| list.vertices()[index as usize]);
                let (points, uvs) = (positions(corners), corners.map(|corner| Vec2::from(corner.uv)));
                let uv_at = |point| {
                    let weights = weights(points, point);
                    uvs[0] * weights.x + uvs[1] * weights.y + uvs[2] * weights.z
                };
                match (atlas, batch.texture) {
                    (Some(atlas), _) if uvs == [uvs[0]; 3] => {
                        let plain = filter(atlas, uvs[0]);
                        fill(&mut samples, size, corners, |_| plain);
                    }
                    // Glyphs are read at the middle of a pixel, where they were rasterised for.
                    (Some(atlas), _) => fill(&mut samples, size, corners, |at| filter(atlas, uv_at(at.floor() + 0.5))),
                    (None, Some(id)) => {
                        fill(&mut samples, size, corners, |at| to_fractions(texel(id, uv_at(at).into())))
                    }
                    (None, None) => fill(&mut samples, size, corners, |_| Vec4::ONE),
                }
            }
        }
        for (pixel, samples) in pixels.iter_mut().zip(samples) {
            let sum: Vec3 = samples.into_iter().map(|sample| Vec3::from(sample.map(f32::from))).sum();
            pixel[..3].copy_from_slice(&to_bytes(sum / SAMPLES.len() as f32));
        }
    }
}

type Samples = [[u8; 3]; SAMPLES.len()];

fn positions(corners: [Vertex; 3]) -> [DVec2; 3] {
    corners.map(|corner| Vec2::from(corner.position).as_dvec2())
}

/// `shade` gives the texture's colour at a point of the screen.
fn fill(samples: &mut [Samples], [width, height]: [u32; 2], corners: [Vertex; 3], shade: impl Fn(DVec2) -> Vec4) {
    let [a, b, c] = positions(corners);
    // A draw list gives all corners of a triangle one colour.
    let tint = to_fractions(corners[0].color);
    let (min, max) = (a.min(b).min(c), a.max(b).max(c).ceil());
    let (columns, rows) = (min.x as u32..width.min(max.x as u32), min.y as u32..height.min(max.y as u32));
    for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
        for (sample, offset) in samples[(y * width + x) as usize].iter_mut().zip(SAMPLES) {
            let point = DVec2::new(x.into(), y.into()) + offset;
            if contains([a, b, c], point) {
                let color = tint * shade(point);
                *sample = to_bytes(Vec3::from(sample.map(f32::from)).lerp(color.xyz() * 255.0, color.w));
            }
        }
    }
}

/// Returns whether a point is inside a clockwise triangle. By the fill rule, a point on an edge belongs to one of the
/// two triangles there, so translucent shapes have no seams.
fn contains([a, b, c]: [DVec2; 3], point: DVec2) -> bool {
    let is_inside = |from: DVec2, to: DVec2| {
        let edge = (from - point).perp_dot(to - point);
        edge > 0.0 || (edge == 0.0 && (from.y, to.x) > (to.y, from.x))
    };
    is_inside(b, c) && is_inside(c, a) && is_inside(a, b)
}

/// Returns the barycentric weights of a point.
fn weights(corners: [DVec2; 3], point: DVec2) -> Vec3 {
    let [a, b, c] = corners.map(|corner| corner - point);
    let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    (areas / areas.element_sum()).as_vec3()
}

/// Reads the atlas with a bilinear filter.
fn filter(atlas: &Atlas, uv: Vec2) -> Vec4 {
    let at = uv * atlas.side() as f32 - 0.5;
    let (corner, within) = (at.floor(), at - at.floor());
    let pixel = |right: f32, down: f32| to_fractions(atlas.pixel((corner.x + right) as u32, (corner.y + down) as u32));
    let [upper, lower] = [0.0, 1.0].map(|down| pixel(0.0, down).lerp(pixel(1.0, down), within.x));
    upper.lerp(lower, within.y)
}

fn to_fractions(color: [u8; 4]) -> Vec4 {
    Vec4::from(color.map(f32::from)) / 255.0
}

fn to_bytes(color: Vec3) -> [u8; 3] {
    color.to_array().map(|channel| (channel + 0.5) as u8)
}

#[cfg(test)]
mod tests {
    use bunraku_layout::{Color, Object, Paint, Rect, Region};

    use super::*;

    fn drawn(object: &Object) -> Picture {
        let mut list = DrawList::new();
        list.push(object);
        let mut picture = Picture::new(16, 16, [0, 0, 0]).unwrap();
        picture.draw_hud(&list, |id, [u, _]| [if u < 0.5 { id as u8 } else { 0 }, 255, 0, 255]);
        picture
    }

    #[test]
    fn a_translucent_shape_has_no_seams_even_where_its_edges_meet_samples() {
        let panel = Region::nine_slice(Rect::new(-8.0, -8.0, 32.0, 32.0), 12.375, 0.25);
        let picture = drawn(&Object::new(panel).with_paint(Color::WHITE.with_alpha(0.5)));
        assert!(picture.as_rgba().as_chunks::<4>().0.iter().all(|pixel| *pixel == [128, 128, 128, 255]));
    }

    #[test]
    fn textures_are_sampled_and_edges_are_smoothed() {
        let picture = drawn(&Object::new(Region::rect(0.0, 0.0, 12.5, 16.0)).with_paint(Paint::Texture(9)));
        assert_eq!(
            [2, 10, 12, 13].map(|x| picture.pixel(x, 5).unwrap()),
            [[9, 255, 0], [0, 255, 0], [0, 128, 0], [0; 3]]
        );
    }
}

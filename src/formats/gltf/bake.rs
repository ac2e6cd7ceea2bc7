//! Makes one image from several of the file's, by a rule.

use super::chart::{Chart, Coverage};
use super::texel_rules::{MAX_INPUTS, Rule};
use crate::formats::srgb::Texel;
use crate::scene::{Image, Texture, Wrap};
use glam::{I64Vec2, UVec2, Vec2, Vec4};
use rayon::prelude::*;
use std::sync::Arc;

const WHITE: Texel = [255; 4];

/// A rule and the textures that it reads.
#[derive(Clone, Copy, Debug)]
pub struct Bake {
    pub rule: Rule,
    /// Here, a texture's `image` is the number of one of the model's image files.
    pub inputs: [Option<Texture>; MAX_INPUTS],
}

impl Bake {
    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        self.inputs.iter().flatten()
    }

    /// Whether all inputs lie on the surface in the same way.
    pub fn is_aligned(&self) -> bool {
        let placement = |texture: &Texture| (texture.uv_set, texture.transform, texture.wrap);
        let first = self.textures().next().map(placement);
        self.textures().all(|texture| Some(placement(texture)) == first)
    }

    /// The width of the widest input and the height of the highest.
    pub fn largest_size(&self, size_of: impl Fn(&Texture) -> UVec2) -> UVec2 {
        self.textures().map(size_of).fold(UVec2::ONE, UVec2::max)
    }

    /// An image of `size` from aligned inputs, each stretched over all of it.
    pub fn aligned(&self, size: UVec2, files: &[Arc<Image>]) -> Image {
        fill(size, |texel| {
            let read = |texture: Texture| {
                let image = &files[texture.image as usize];
                let source = texel * UVec2::from(image.dimensions()) / size;
                image[(source.x, source.y)].0
            };
            self.rule.texel(self.inputs.map(|input| input.map_or(WHITE, read)))
        })
    }

    /// The image of a chart. Each input is read through its own UV set and transform.
    pub fn charted(&self, chart: &Chart, files: &[Arc<Image>]) -> Image {
        let coverage = Coverage::new(chart);
        fill(chart.size, |texel| {
            let uvs = coverage.uvs_at(texel);
            let read = |texture: Texture| {
                sample(&files[texture.image as usize], &texture, uvs[texture.uv_set as usize])
            };
            self.rule.texel(self.inputs.map(|input| input.map_or(WHITE, read)))
        })
    }
}

fn fill(size: UVec2, texel_at: impl Fn(UVec2) -> Texel + Sync) -> Image {
    let mut image = Image::new(size.x, size.y);
    let (texels, _) = image.as_chunks_mut();
    texels.par_chunks_exact_mut(size.x as usize).enumerate().for_each(|(y, row)| {
        for (x, texel) in row.iter_mut().enumerate() {
            *texel = texel_at(UVec2::new(x as u32, y as u32));
        }
    });
    image
}

/// Reads `image` as a GPU magnifies it.
fn sample(image: &Image, texture: &Texture, uv: Vec2) -> Texel {
    let fetch = |texel: I64Vec2| {
        let [wrap_u, wrap_v] = texture.wrap;
        image[(wrap(texel.x, image.width(), wrap_u), wrap(texel.y, image.height(), wrap_v))].0
    };
    let position = texture.transform.transform_point2(uv) * UVec2::from(image.dimensions()).as_vec2();
    // A transform that overflows has no meaning, so any texel will do.
    let position = if position.is_finite() { position } else { Vec2::ZERO };
    if texture.nearest {
        return fetch(position.floor().as_i64vec2());
    }
    let from_centers = position - 0.5;
    let corner = from_centers.floor().as_i64vec2();
    let weight = from_centers - from_centers.floor();
    let value = |x, y| Vec4::from(fetch(corner.saturating_add(I64Vec2::new(x, y))).map(f32::from));
    let top = value(0, 0).lerp(value(1, 0), weight.x);
    let bottom = value(0, 1).lerp(value(1, 1), weight.x);
    top.lerp(bottom, weight.y).to_array().map(|channel| channel.round() as u8)
}

/// The texel that stands at `index` of an endless row of copies of `length` texels.
fn wrap(index: i64, length: u32, mode: Wrap) -> u32 {
    let length = i64::from(length);
    let wrapped = match mode {
        Wrap::Repeat => index.rem_euclid(length),
        Wrap::Clamp => index.clamp(0, length - 1),
        Wrap::Mirror => {
            let within_pair = index.rem_euclid(2 * length);
            within_pair.min(2 * length - 1 - within_pair)
        }
    };
    wrapped as u32
}

//! Reads materials on the CPU, so that simplification and impostors know what a surface looks like.

use super::triangle::TriangleFlags;
use super::vertex::Vertex;
use crate::locks::lock;
use crate::scene::{AlphaMode, Image, Material, Primitive, Scene, Texture, Wrap};
use glam::Vec4;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

/// From this alpha up, a blended surface hides what is behind it.
const MIN_OPAQUE_ALPHA: f32 = 0.99;

/// It costs nothing to make, but remembers the images that it has searched: share one among many meshes.
pub(crate) struct MaterialSampler<'a> {
    scene: &'a Scene,
    min_alpha_of_image: Mutex<HashMap<u32, Arc<OnceLock<f32>>>>,
}

impl<'a> MaterialSampler<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, min_alpha_of_image: Mutex::default() }
    }

    pub fn material(&self, flags: TriangleFlags) -> &'a Material {
        &self.scene.materials[flags.material() as usize]
    }

    pub fn material_of(&self, primitive: &Primitive) -> &'a Material {
        &self.scene.materials[primitive.material as usize]
    }

    /// Whether alpha really hides any of it. Exporters often mark solid materials as masked or blended.
    pub fn is_see_through(&self, primitive: &Primitive) -> bool {
        let material = self.material_of(primitive);
        let min_solid_alpha = match material.alpha {
            AlphaMode::Opaque => return false,
            AlphaMode::Mask(cutoff) => cutoff,
            AlphaMode::Blend => MIN_OPAQUE_ALPHA,
        };
        let min_vertex_alpha = primitive.colors.iter().map(|color| color.w).fold(1.0, f32::min);
        let min_texture_alpha =
            material.base_color_texture.map_or(1.0, |texture| self.min_alpha(texture.image));
        material.base_color.w * min_texture_alpha * min_vertex_alpha < min_solid_alpha
    }

    fn min_alpha(&self, image: u32) -> f32 {
        // The lock is released before the search, so threads wait only for an image that they need too.
        let mut cache = lock(&self.min_alpha_of_image);
        let cell = Arc::clone(cache.entry(image).or_default());
        drop(cache);
        *cell.get_or_init(|| find_min_alpha(&self.scene.images[image as usize]))
    }

    /// The base colour in a roughly perceptual scale, and its alpha.
    pub fn color(&self, flags: TriangleFlags, vertex: &Vertex) -> Vec4 {
        let material = self.material(flags);
        let tint = (material.base_color * vertex.rgba()).max(Vec4::ZERO);
        let perceptual_tint = tint.truncate().map(f32::sqrt).extend(tint.w);
        let texel = material.base_color_texture.map_or(Vec4::ONE, |texture| self.texel(&texture, vertex));
        perceptual_tint * texel
    }

    /// Whether a ray stops here. It stops at blended surfaces as often as `chance`, from 0 to 1, is below their alpha.
    pub fn stops_ray(&self, flags: TriangleFlags, vertex: &Vertex, chance: f32) -> bool {
        match self.material(flags).alpha {
            AlphaMode::Opaque => true,
            AlphaMode::Mask(cutoff) => self.color(flags, vertex).w >= cutoff,
            AlphaMode::Blend => self.color(flags, vertex).w > chance,
        }
    }

    fn texel(&self, texture: &Texture, vertex: &Vertex) -> Vec4 {
        let image = &self.scene.images[texture.image as usize];
        let uv = if texture.uv_set == 0 { vertex.uv0 } else { vertex.uv1 };
        let uv = texture.transform.transform_point2(uv);
        let x = nearest_texel(uv.x, texture.wrap[0], image.width());
        let y = nearest_texel(uv.y, texture.wrap[1], image.height());
        Vec4::from(image.get_pixel(x, y).0.map(f32::from)) / 255.0
    }
}

fn nearest_texel(coordinate: f32, wrap: Wrap, size: u32) -> u32 {
    let wrapped = match wrap {
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::Clamp => coordinate,
        Wrap::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
    };
    ((wrapped * size as f32) as u32).min(size - 1)
}

fn find_min_alpha(image: &Image) -> f32 {
    let mut min_alpha = u8::MAX;
    for row in image.rows() {
        min_alpha = row.map(|pixel| pixel[3]).fold(min_alpha, u8::min);
        if min_alpha == 0 {
            break;
        }
    }
    f32::from(min_alpha) / 255.0
}

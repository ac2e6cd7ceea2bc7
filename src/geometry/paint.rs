//! Reads materials on the CPU, so that simplification and impostors know what a surface looks like.

use super::{Surface, Vertex};
use crate::scene::{AlphaMode, Material, Primitive, Scene, Texture, Wrap};
use glam::Vec4;
use std::sync::OnceLock;

pub(crate) struct Paints<'a> {
    scene: &'a Scene,
    least_alpha_of_image: Vec<OnceLock<f32>>,
}

impl<'a> Paints<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, least_alpha_of_image: vec![OnceLock::new(); scene.images.len()] }
    }

    pub fn material(&self, surface: Surface) -> &'a Material {
        &self.scene.materials[(surface.0 & Surface::MATERIAL) as usize]
    }

    /// Whether alpha really hides any of it. Exporters often mark solid materials as masked or blended.
    pub fn is_see_through(&self, primitive: &Primitive) -> bool {
        let material = self.material(Surface(primitive.material));
        let solid_from = match material.alpha {
            AlphaMode::Opaque => return false,
            AlphaMode::Mask(cutoff) => cutoff,
            AlphaMode::Blend => 0.99,
        };
        let of_texture = material.base_color_texture.map_or(1.0, |Texture { image, .. }| {
            *self.least_alpha_of_image[image as usize].get_or_init(|| {
                f32::from(
                    self.scene.images[image as usize].pixels().map(|pixel| pixel[3]).min().unwrap_or(255),
                ) / 255.0
            })
        });
        let of_vertices = primitive.colors.iter().map(|color| color.w).fold(1.0, f32::min);
        material.base_color.w * of_texture * of_vertices < solid_from
    }

    /// The base colour in a roughly perceptual scale, and its alpha.
    pub fn color(&self, surface: Surface, vertex: &Vertex) -> Vec4 {
        let material = self.material(surface);
        let tint = (material.base_color * vertex.rgba()).max(Vec4::ZERO);
        let texel = material.base_color_texture.map_or(Vec4::ONE, |texture| self.texel(&texture, vertex));
        tint.truncate().map(f32::sqrt).extend(tint.w) * texel
    }

    /// Whether a ray stops here. It stops at blended surfaces as often as `chance`, from 0 to 1, is below their alpha.
    pub fn stops_ray(&self, surface: Surface, vertex: &Vertex, chance: f32) -> bool {
        match self.material(surface).alpha {
            AlphaMode::Opaque => true,
            AlphaMode::Mask(cutoff) => self.color(surface, vertex).w >= cutoff,
            AlphaMode::Blend => self.color(surface, vertex).w > chance,
        }
    }

    fn texel(&self, texture: &Texture, vertex: &Vertex) -> Vec4 {
        let image = &self.scene.images[texture.image as usize];
        let uv =
            texture.transform.transform_point2(if texture.uv_set == 0 { vertex.uv0 } else { vertex.uv1 });
        let place = |along: f32, wrap, size: u32| {
            let inside = match wrap {
                Wrap::Repeat => along - along.floor(),
                Wrap::Clamp => along,
                Wrap::Mirror => 1.0 - (along.rem_euclid(2.0) - 1.0).abs(),
            };
            ((inside * size as f32) as u32).min(size - 1)
        };
        let (x, y) =
            (place(uv.x, texture.wrap[0], image.width()), place(uv.y, texture.wrap[1], image.height()));
        Vec4::from(image.get_pixel(x, y).0.map(f32::from)) / 255.0
    }
}

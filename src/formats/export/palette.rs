//! Turns flat vertex colours into a palette texture, because many programs ignore `COLOR_0`.

use crate::formats::srgb::{Texel, to_texel};
use crate::scene::{Image, Primitive, Scene, Texture};
use glam::{UVec2, Vec2};
use std::collections::BTreeSet;

/// The palette is a square of this many texels.
const SIDE: u32 = 64;
const MAX_COLORS: usize = (SIDE * SIDE) as usize;
const UNUSED: Texel = [255; 4];

#[derive(Default)]
pub struct Palette {
    /// Whether each material reads the palette.
    materials: Vec<bool>,
    /// Sorted.
    colors: Vec<Texel>,
}

impl Palette {
    /// Takes in each material that has no textures, if its triangles have one colour each and no UVs.
    pub fn new(scene: &Scene) -> Self {
        let mut users: Vec<Vec<&Primitive>> = vec![Vec::new(); scene.materials.len()];
        for primitive in scene.meshes.iter().flat_map(|mesh| &mesh.primitives) {
            if let Some(users) =
                users.get_mut(primitive.material as usize).filter(|_| primitive.indices.len() >= 3)
            {
                users.push(primitive);
            }
        }
        let mut materials = Vec::new();
        let mut colors = BTreeSet::new();
        for (material, users) in scene.materials.iter().zip(users) {
            let is_untextured = material.textures().next().is_none();
            let is_served = is_untextured && !users.is_empty() && users.iter().copied().all(has_flat_colors);
            if is_served {
                colors.extend(users.iter().flat_map(|primitive| &primitive.colors).copied().map(to_texel));
            }
            materials.push(is_served);
        }
        if colors.len() > MAX_COLORS {
            Self::default()
        } else {
            Self { materials, colors: Vec::from_iter(colors) }
        }
    }

    fn serves(&self, material: u32) -> bool {
        self.materials.get(material as usize) == Some(&true)
    }

    /// The image, if any material reads it.
    pub fn image(&self) -> Option<Image> {
        let texel =
            |x: u32, y: u32| self.colors.get((y * SIDE + x) as usize).copied().unwrap_or(UNUSED).into();
        (!self.colors.is_empty()).then(|| Image::from_fn(SIDE, SIDE, texel))
    }

    /// The base colour texture of a material that reads the palette, which is image number `image`.
    pub fn texture(&self, material: u32, image: u32) -> Option<Texture> {
        self.serves(material).then(|| Texture { image, nearest: true, ..Texture::default() })
    }

    /// The UVs that replace a primitive's colours.
    pub fn uvs(&self, primitive: &Primitive) -> Option<Vec<Vec2>> {
        let uv = |&color| {
            let cell = self.colors.binary_search(&to_texel(color)).unwrap_or_default() as u32;
            let center = UVec2::new(cell % SIDE, cell / SIDE).as_vec2() + 0.5;
            center / SIDE as f32
        };
        self.serves(primitive.material).then(|| primitive.colors.iter().map(uv).collect())
    }
}

fn has_flat_colors(primitive: &Primitive) -> bool {
    let flat = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| primitive.colors.get(index as usize));
        a.is_some() && a == b && b == c
    };
    let triangles = primitive.indices.as_chunks().0;
    primitive.uv0.is_empty() && primitive.uv1.is_empty() && triangles.iter().all(flat)
}
